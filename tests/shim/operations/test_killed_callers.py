"""A caller that is killed with output on its way loses none of it."""

import signal

import psutil
import pytest

from support.family import until


@pytest.mark.parametrize("form", ["exec", "follow", "named", "timed"])
def test_what_a_killed_caller_never_printed_goes_to_the_next(box, form):
    script = "echo 0; tmux wait go; seq -f %099.0f 1500; tmux wait -S printed"
    if form == "exec":
        box.shimux("new", "-n", "s", "--clean")
        first, second = ["exec", "s", script], ["exec", "s", "--resume"]
    else:
        box.shimux("run", "-d", "-n", "s", "--", "sh", "-c", f"{script}; exec cat")
        second = ["read", "s", *{"follow": [], "named": ["--reader=r"], "timed": ["--reader=r", "--timestamps"]}[form]]
        first = [*second, "--follow"]
    killed = box.start("shimux", *first)
    assert killed.stdout.readline().split()[-1] == "0"
    until(lambda: psutil.Process(killed.pid).status() == psutil.STATUS_SLEEPING)
    killed.send_signal(signal.SIGSTOP)
    box.tmux("wait", "-S", "go", ";", "wait", "printed")
    box.shimux("wait", "s", "1500", "--screen")
    killed.kill()
    killed.wait()
    numbers = [int(line.split()[-1]) for line in box.shimux(*second).splitlines()]
    # The first line comes again if the caller was stopped before it could say that it had printed it.
    assert numbers in (list(range(1, 1501)), list(range(1501)))
