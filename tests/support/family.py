"""The processes of a sandbox's server."""

import contextlib
import time

import psutil


def until(condition):
    """For facts about other processes and files, which send a test no event. The test's timeout bounds it."""
    while not (value := condition()):
        time.sleep(0.005)
    return value


def keeper_of(box):
    return psutil.Process(box.json("status")["keeper_pid"])


def server_of(keeper):
    """Asks the system, not the server, so it also finds one that is still starting."""

    def find():
        assert is_alive(keeper)
        for child in keeper.children():
            with contextlib.suppress(psutil.Error):
                if "shimux.daemon" in child.cmdline() or child.name() == "shimux: server":
                    return child
        return None

    return until(find)


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_gone(*processes):
    until(lambda: not any(map(is_alive, processes)))


def keepers_for(box):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.name() in ("tmux: server", "shimux: keeper") and process.environ().get("HOME") == str(box.home):
                found.append(process)
    return found
