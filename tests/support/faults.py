"""Ill-treating a server, and checking that nothing was lost or done twice."""

import contextlib
import itertools
import json
import os
import random
import re
import shutil
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from support import fault_readers
from support.family import server_of, until
from support.person import Person
from support.releases import Installation

WITNESS = Path(__file__).with_name("witness.py")
PANES = 10
KINDS = {
    "kill": 55,
    "stop and kill": 12,
    "stop and continue": 8,
    "restart": 8,
    "reinstall": 8,
    "switch": 8,
    "stop": 0.5,
}
"""With their weights. `switch` is to another installation, and `stop` leaves the server for the keeper to notice."""

_LIVE_SESSIONS = 12


class Bursts:
    """Lets the callers work flat out just before each fault. Calls far from any fault would only cost time."""

    def __init__(self):
        self.on, self.over = threading.Event(), threading.Event()

    def __iter__(self):
        return itertools.takewhile(lambda _: self.on.wait() and not self.over.is_set(), itertools.count())

    def end(self):
        self.over.set()
        self.on.set()


def run(box, faults, seed, wheel, keeper_wheel=None, progress=lambda done: None):
    """Ill-treats a server of `wheel` at random moments under load. Returns counts of what was done.

    With `keeper_wheel`, the keeper is of that release. `progress` gets the number of faults so far, and
    returns true to make that the last.
    """
    installations = [Installation(box.root / "one", keeper_wheel or wheel), Installation(box.root / "two", wheel)]
    installations[0].put_on_path(box)
    names = [f"w{number}" for number in range(PANES)]
    for name in names:
        box.shimux("run", "-d", "-n", name, "--", sys.executable, "-IS", WITNESS, box.work / name, "0.02")
        box.shimux("wait", name, "line 1")
    if keeper_wheel:
        installations[0].install(wheel)
    pids = {session["name"]: session["pid"] for session in box.json("ls")}
    panes = {session["name"]: session["pane"] for session in box.json("ls")}
    fault_readers.prepare(box)
    box.tmux("set-hook", "-g", "session-created", "run-shell -b 'echo new #{hook_session_name} >> ~/hooks'")
    box.tmux("set-hook", "-g", "session-closed", "run-shell -b 'echo closed #{hook_session_name} >> ~/hooks'")
    box.tmux("set-hook", "-g", "pane-exited", "run-shell -b 'echo exit #{hook_pane} >> ~/hooks'")
    keeper = psutil.Process(box.json("status")["keeper_pid"])

    kinds = KINDS | ({"stop": 0} if keeper_wheel else {})

    bursts, counts, done = Bursts(), {}, Counter()
    with fault_readers.stream_readers(box, counts), Person(box, "tmux", "attach", "-t", "=typed") as person:
        person.sees("ready")
        with ThreadPoolExecutor(7) as pool:
            work = [
                pool.submit(_type, box, panes, random.Random(seed), bursts),
                pool.submit(_build, box, bursts),
                pool.submit(fault_readers.run_scripts, box, bursts.over),
                pool.submit(fault_readers.wait_for_ticks, box, bursts.over),
                pool.submit(fault_readers.type_attached, box, person, bursts.over),
                *(pool.submit(fault_readers.read_pages, box, names[0], bursts) for _ in range(2)),
            ]
            try:
                chance = random.Random(seed)
                for kind in chance.choices(list(kinds), list(kinds.values()), k=faults):
                    if any(one.done() for one in work):
                        break
                    _ill_treat(box, keeper, installations, kind, chance, bursts)
                    done[kind] += 1
                    if progress(done.total()):
                        break
            finally:
                bursts.end()
        typed, built, counts["scripts"], counts["waits"], counts["keys"], *pages = (one.result() for one in work)

    lines = sum(_check_witness(box, name, pids[name], typed[name]) for name in names)
    counts["pages"] = fault_readers.check_pages(box, names[0], itertools.chain(*pages))
    _check_changes(box, built)
    fired = _check_hooks(box, built)
    assert "Traceback" not in (log := box.shimux("server", "log")) and "Error" not in log, log
    calls = [*built.values(), *(acknowledged for words in typed.values() for acknowledged in words.values())]
    counts["faults"] = done.total()
    return {**done, **counts, "lines": lines, "calls": len(calls), "acknowledged": sum(calls), "hooks": fired}


def print_random_bytes(box, megabytes, seed):
    (box.work / "random").write_bytes(random.Random(seed).randbytes(megabytes * 1_000_000))
    box.shimux("run", "-d", "-n", "random", "--", "sh", "-c", "stty raw -echo; cat random")
    server = box.json("status")["server_pid"]
    assert box.json("wait", "random", "--exit", "--timeout", "10m")["exit_code"] == 0
    assert (box.json("status")["server_pid"], box.shimux("server", "log")) == (server, "")


def _ill_treat(box, keeper, installations, kind, chance, bursts):
    if chance.random() < 0.75:  # The other faults mostly fall in the server's recovery.
        box.shimux("ping")
    bursts.on.set()
    # Now and then a server lives long enough to load all that the callers need.
    time.sleep(chance.uniform(0, chance.choice([0.15] * 9 + [1.5])))
    if kind == "restart":
        _call(box, "shimux", "server", "restart")
    elif kind == "switch":
        _call(box, chance.choice(installations).executable, "server", "restart")
    elif kind == "reinstall":
        for installation in installations:
            (module,) = installation.home.glob("lib/*/site-packages/shimux_core/__init__.py")
            os.replace(shutil.copy(module, module.with_suffix(".new")), module)
    else:
        with contextlib.suppress(psutil.NoSuchProcess):
            _signal(server_of(keeper), kind, chance)
    bursts.on.clear()


def _signal(server, kind, chance):
    if kind.startswith("stop"):
        server.suspend()
        time.sleep(chance.uniform(0, 0.3))
    if kind.endswith("continue"):
        server.resume()
        return
    if kind.endswith("kill"):
        server.kill()
    server.wait(60)


def _call(box, *argv):
    """Whether it was acknowledged. The only other right answer is that the outcome is unknown."""
    done = box.run(*argv)
    assert done.returncode == 0 or re.search("outcome is unknown|server exited unexpectedly", done.stderr), done
    return done.returncode == 0


def _type(box, panes, chance, bursts):
    typed = {name: {} for name in panes}
    names = list(panes)
    for number in bursts:
        name, word = chance.choice(names), f"<{number}>"
        command = ("shimux", "send", name) if number % 2 else ("tmux", "send-keys", "-t", panes[name])
        typed[name][word] = _call(box, *command, word)
    return typed


def _build(box, bursts):
    built = {}
    for number in bursts:
        name = f"s{number}"
        built["new", name] = _call(box, "tmux", "new-session", "-d", "-s", name, "cat")
        built["append", name] = _call(box, "tmux", "set-option", "-ga", "@appended", f"{name},")
        brief = f"brief{number}"
        built["brief", brief] = _call(box, "tmux", "new-session", "-d", "-s", brief, "true")
        old = f"s{number - _LIVE_SESSIONS}"
        if built.get(("new", old)):
            os.kill(int(box.tmux("list-panes", "-t", f"={old}:", "-F", "#{pane_pid}")), 0)
            built["kill", old] = _call(box, "tmux", "kill-session", "-t", f"={old}")
    return built


def _check_witness(box, name, pid, typed):
    box.shimux("send", name, "!", "--wait-for", "finished")
    report = json.loads((box.work / name).read_text())
    assert report["pid"] == pid
    assert report["received"].count("\x1b[0n") == report["queries"]
    words = re.findall(r"<\d+>", report["received"])
    assert words == [word for word, acknowledged in typed.items() if acknowledged or word in words]

    expected = [f"line {number}" for number in range(1, report["lines"] + 1)] + ["finished"]
    assert box.shimux("read", name, "--all").splitlines() == expected
    shown = box.shimux("capture", name, "--all").splitlines()
    assert shown == expected[-len(shown) :] and len(shown) >= min(len(expected), 10_000)
    return report["lines"]


def _check_hooks(box, built):
    """Each session that was made has fired one hook, and so has each that ended, and each program's exit."""

    def fired():
        return Counter((box.home / "hooks").read_text().splitlines())

    made = [name for (change, name), acknowledged in built.items() if acknowledged and change in ("new", "brief")]
    ended = [name for (change, name), acknowledged in built.items() if acknowledged and change in ("brief", "kill")]
    due = {f"new {name}" for name in made} | {f"closed {name}" for name in ended}
    deadline = time.monotonic() + 30
    until(lambda: due <= fired().keys() or time.monotonic() > deadline)
    assert not due - fired().keys(), due - fired().keys()
    assert [hook for hook, count in fired().items() if count > 1] == []
    exits = sum(hook.startswith("exit") for hook in fired())
    assert exits >= sum(name.startswith("brief") for name in made)
    assert "cut short" not in box.shimux("server", "log")
    return len(fired())


def _check_changes(box, built):
    sessions = box.tmux("list-sessions", "-F", "#{session_name}").split()
    appended = box.tmux("show-options", "-gqv", "@appended").strip().split(",")
    for (change, name), acknowledged in built.items():
        if change == "append":
            assert appended.count(name) in ((1,) if acknowledged else (0, 1)), name
        elif change == "kill" and acknowledged:
            assert name not in sessions
        elif change == "new" and acknowledged and ("kill", name) not in built:
            assert name in sessions
    for line in box.tmux("list-panes", "-a", "-F", "#{session_name} #{pane_pid}").splitlines():
        name, pid = line.split()
        assert name.startswith("brief") or psutil.pid_exists(int(pid)), name
