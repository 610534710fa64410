"""What is quiet and yet not idle."""

import json
import sys

import pytest

from shimux_core.base import platform
from support.agents import configure
from support.panes import program


def test_hidden_input_that_asks_nothing_is_idle_for_a_patient_wait(box):
    pane = program(box, "sh", "-c", "stty -echo; echo ready; cat", options=("--wait-for", "ready"))
    assert pane.json("wait", "--idle", "--keep-waiting")["outcome"] == "idle"


@pytest.mark.parametrize("ask", ["printf 'PIN '", "echo Password:"])
def test_a_patient_wait_outlasts_a_password_prompt(box, ask):
    script = f"stty -echo; {ask}; read word; stty echo; echo over; cat"
    pane = program(box, "sh", "-c", script, options=("--wait-for", "P"))
    patient = pane.start("wait", "--idle", "--keep-waiting")
    assert pane.run("wait", "--idle", "--keep-waiting", "--timeout", "800ms").returncode == 124
    pane.out("press", "enter")
    assert "over" in json.load(patient.stdout)["screen"]


@pytest.mark.skipif(not platform.HAS_PROC, reason="only Linux tells what a process is blocked on")
def test_an_agent_that_works_in_silence_is_not_idle(box):
    source = "import time\nwhile True: input('bot> '); time.sleep(1.5); print('answered')"
    configure(box, f"[agents.bot]\ncommand = {json.dumps([sys.executable, '-ISc', source])}\nready = 'bot>'\n")
    box.shimux("agent", "spawn", "bot", "-n", "a", "--wait-for", "bot>")
    assert "answered" in box.shimux("agent", "type", "a", "go", "--wait-idle")
