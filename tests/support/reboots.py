"""Losing every process of a sandbox, as in a reboot, and reading the records that are left."""

import contextlib
import json
import shutil
import signal

import psutil

from support.family import keeper_of, until, wait_gone


def records(box):
    return sorted(box.home.glob(".local/state/shimux/restore/*/*.json"))


def recorded(box):
    """The text of all records."""
    texts = []
    for path in records(box):
        with contextlib.suppress(FileNotFoundError):
            texts.append(path.read_text())
    return "\n".join(texts)


def recorded_names(box):
    return sorted(one["name"] for line in recorded(box).splitlines() for one in json.loads(line)["sessions"])


def await_record(box, *texts):
    until(lambda: all(text in recorded(box) for text in texts))


def _signal(processes, *numbers):
    for number in numbers:
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.send_signal(number)


def reboot(box, how="power cut"):
    """`how` may also be "keeper first" or "programs first", for the two orders of a shutdown."""
    keeper, server = keeper_of(box), psutil.Process(box.json("status")["server_pid"])
    programs = [one for one in keeper.children(recursive=True) if one != server]
    if how == "power cut":
        _signal([keeper, server, *programs], signal.SIGSTOP, signal.SIGKILL)
    elif how == "programs first":
        _signal(programs, signal.SIGTERM, signal.SIGHUP)
        wait_gone(*programs)
        until(lambda: box.run("tmux", "list-sessions").returncode)
    _signal([keeper], signal.SIGTERM)
    wait_gone(keeper, server)
    _signal(programs, signal.SIGKILL)
    shutil.rmtree(box.socket.parent)
