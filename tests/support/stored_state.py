"""Samples of stored state, and what the code of today says that it stores."""

import ast
import asyncio
import importlib
import json
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import shimux
import shimux_core
from shimux_core.base.statelog import StateLog
from shimux_core.base.store import Entity
from shimux_core.model import entities


@contextmanager
def state_files(sample):
    with tempfile.TemporaryFile(buffering=0) as copy, tempfile.TemporaryFile() as spare:
        copy.write(sample.read_bytes())
        yield copy.fileno(), spare.fileno()


def entries_of(sample):
    """The last JSON value under each (kind, key)."""
    entries = {}
    with state_files(sample) as files:
        for record in StateLog(files).read():
            for kind, key, *value in json.loads(record):
                entries[kind, key] = value
    return {place: value[0] for place, value in entries.items() if value}


def declared_kinds():
    """The type of each kind of entity, and of the values of each table that some module opens."""
    kinds = {cls.entity_kind: cls for cls in Entity.__subclasses__() if cls.__module__ == entities.__name__}
    for root in (Path(package.__file__).parent for package in (shimux, shimux_core)):
        for path in root.rglob("*.py"):
            if "store.table(" not in (source := path.read_text()):
                continue
            name = ".".join(path.relative_to(root.parent).with_suffix("").parts)
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("store.table"):
                    table, hint = (eval(ast.unparse(part), vars(importlib.import_module(name))) for part in node.args)
                    kinds[f"table:{table}"] = hint
    return kinds


async def _announce(link):
    link.ready()


def _hand_over(sample):
    """As a keeper's first server: leaves what the sample's server would have, and makes way for a real one."""
    from shimux.client.connection import server_command
    from shimux_core.terminal import KeeperLink

    link = KeeperLink.inherit()
    with open(link.state_files[0], "wb", closefd=False) as file:
        file.write(sample.read_bytes())
    last = max(value["terminal_id"] for (kind, _), value in entries_of(sample).items() if kind == "pane")
    for _ in range(last):
        terminal = link.request("create", 80, 24, {"first_screen": (80, 24, 100), "history_limit": 100})
        link.request("start", terminal, b"/bin/cat", [b"cat"], b"/", {})
    output = sample.with_suffix(".output").read_bytes()
    link.request("inject", 1, output)
    link.send("fed", 1, len(output), 4096, b"")
    asyncio.run(_announce(link))
    link.restart_server(server_command())


def start_server_on(box, sample):
    box.socket.parent.mkdir(mode=0o700)
    start = "import sys; from shimux_core.keeper.start import ensure_running; ensure_running(sys.argv[1], sys.argv[2:])"
    box.run(sys.executable, "-c", start, box.socket, sys.executable, "-P", __file__, sample, check=True)


if __name__ == "__main__":
    _hand_over(Path(sys.argv[1]))
