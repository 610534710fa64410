"""The built-in patterns, against the last rows of real screens.

screens.json is from Claude Code 2.1.358, Codex 0.177.4 and Gemini CLI 0.72.0, each talking to a mock of its API.
"""

import json
from pathlib import Path

import pytest

SCREENS = json.loads(Path(__file__).with_name("screens.json").read_text(encoding="utf-8"))
STATES = {"idle": "idle", "draft": "idle", "working": "working", "asking": "needs_input", "trust": "needs_input"}


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini"])
def test_each_screen_is_understood_and_only_the_idle_one_typed_to(box, kind):
    (box.bin / kind).write_text('#!/bin/sh\nstty raw -echo; cat "$SCREEN"; exec cat >"$SCREEN.typed"\n')
    (box.bin / kind).chmod(0o755)
    for name in STATES:
        screen = SCREENS[f"{kind} {name}"]
        x, y = screen["cursor"]
        (box.work / name).write_text("\r\n".join(screen["rows"]) + f"\x1b[{y + 1};{x + 1}H", encoding="utf-8")
        box.shimux("agent", "spawn", kind, "-n", name, "--env", f"SCREEN={name}", "--wait-for", r"\w", "--regex")
    for name in STATES:
        waited = box.json("wait", name, "--idle", "--timeout", "1s" if name == "working" else "30s")
        assert waited["met"] == (name != "working")
    assert {one["name"]: one["activity"] for one in box.json("agent", "ls")} == STATES
    assert [name for name in STATES if box.json("agent", "send", name, "hi")["status"] == "delivered"] == ["idle"]
    assert [name for name in STATES if (box.work / f"{name}.typed").read_text()] == ["idle"]
