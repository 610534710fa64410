"""Stand-in agents, declared in the sandbox's config file."""

import json
import sys
import time
from pathlib import Path

from support.panes import Pane

STANDIN = [sys.executable, "-IS", str(Path(__file__).with_name("standin.py"))]
CONFIG = f"""
[agents.standin]
command = {json.dumps(STANDIN)}
model_args = ["--model={{model}}"]
ready = 'agent>'
working = '^\\(working\\)'
"""


def configure(box, text=CONFIG):
    path = box.home / ".config" / "shimux" / "config.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def eventually(look):
    """For what no verb can wait for, such as a file."""
    deadline = time.monotonic() + 30
    while not (value := look()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def env_in(box, name):
    """What a caller needs to be in that session."""
    [session] = box.json("status", name)["sessions"]
    return {"SHIMUX_SESSION": session["id"], "SHIMUX_PANE": session["pane"]}


class Agent(Pane):
    def __init__(self, box, name):
        super().__init__(box, name)
        self.env = env_in(box, name)

    def heard(self, what="prompt"):
        path = self.box.home / f"{self.env['SHIMUX_SESSION']}.heard"
        return [value for kind, value in map(json.loads, path.read_text().splitlines()) if kind == what]

    def tell(self, text, *options):
        return self.box.shimux("agent", "type", self.name, text, *options)

    def settle(self):
        """Returns once it has taken all that was typed before, and has been idle for long enough to be typed to."""
        self.out("wait", "--idle", "--idle-time", "900ms")

    @property
    def state(self):
        return next(one["activity"] for one in self.box.json("agent", "ls") if one["name"] == self.name)


def spawn(box, name, *argv, until="agent>", env=None):
    if not (box.home / ".config" / "shimux").exists():
        configure(box)
    box.shimux("agent", "spawn", "standin", "-n", name, "--wait-for", until, "--screen", *argv, env=env)
    return Agent(box, name)
