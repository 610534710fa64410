"""Runs the examples of docs/scripting.md and docs/exec.md, taken from the pages."""

import json
import re
import socket
from pathlib import Path

import pytest

from support.installed import installed

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "scripting.md").read_text()
EXAMPLES = dict(re.findall(r"(?ms)^### ([^\n]+)\n\n```sh\n(.*?)^```", PAGE))


@pytest.fixture
def run_example(box):
    def run(title, port=8123):
        return box.run("sh", "-ec", EXAMPLES[title].replace("8123", str(port)), check=True).stdout

    return run


def test_each_example_is_run_and_none_sleeps():
    assert list(EXAMPLES) == ["A web server", "A test watcher", "A REPL", "A debugger", "An editor"]
    assert not any("sleep" in script for script in EXAMPLES.values())


def test_web_server(run_example):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    output = run_example("A web server", port)
    assert "\n200\n" in output
    socket.create_server(("127.0.0.1", port)).close()


def test_debugger(run_example):
    assert "\n(Pdb)\n42\n" in run_example("A debugger")


def test_editor(run_example):
    installed("vim")
    assert run_example("An editor").endswith("first line\nsecond line\n")


def test_test_watcher(run_example):
    installed("node")
    result = json.loads(run_example("A test watcher").splitlines()[-1])
    assert result["index"] == 1
    assert "pass 1" in result["before"]


def test_repl(run_example):
    pytest.importorskip("IPython")
    assert run_example("A REPL") == "42\n"


def test_exec(box):
    [script] = re.findall(r"(?ms)^```sh\n(.*?)^```", (DOCS / "exec.md").read_text())
    assert box.run("sh", "-ec", script, check=True).stdout == "work\n/usr\n/usr\n"
