"""Runs the scripts of tests/conformance/cases and says what they printed."""

import os
import re
import subprocess
from pathlib import Path

from support.additions import ADDED_LINE
from support.installed import installed

DIRECTORY = Path(__file__).parent.parent / "conformance"
CASES = sorted(path.stem for path in (DIRECTORY / "cases").glob("*.sh"))


def script_of(case):
    return DIRECTORY / "cases" / f"{case}.sh"


def recording_of(case):
    return DIRECTORY / "cases" / f"{case}.out"


def version_of(case):
    """The tmux that it is recorded from."""
    return "3.8" if case.startswith("v38_") else "3.6a"


def run_case(box, case):
    """Its output and errors, in order, with the sandbox's paths made general."""
    for program in re.findall(r"(?m)^# Needs (\S+)\.$", script_of(case).read_text()):
        installed(program)
    # A file rather than a pipe, which a server that the script starts could hold open.
    with (box.root / "output").open("w+b") as output:
        argv = ["sh", "-c", '. "$0"; . "$1"', DIRECTORY / "prelude.sh", script_of(case)]
        env = {"ADDED_LINE": ADDED_LINE} if version_of(case) == "3.6a" else {}
        status = box.start(*argv, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output).wait()
        output.seek(0)
        text = output.read().decode(errors="backslashreplace")
    uid = os.getuid()
    text = (
        text.replace(str(box.root), "$ROOT").replace(f"shimux-{uid}/", "tmux-UID/").replace(f"tmux-{uid}/", "tmux-UID/")
    )
    return text + (f"[script ended with status {status}]\n" if status else "")
