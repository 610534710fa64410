"""Running out of descriptors, processes, ptys and disk."""

import shutil
import subprocess
import sys

import pytest

from shimux_core.base import platform
from support.family import keeper_of


def private_mounts():
    return shutil.which("unshare") and not subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode


def fill_up(box):
    for number in range(100):
        answer = box.json("run", "-d", "-n", f"more{number}", "--", "cat")
        if "error" in answer:
            return answer["error"]
    raise AssertionError("nothing ran out")


def check_recovery(box):
    """The sessions still work, also after a crash, and ending one makes room for another."""
    keeper = keeper_of(box)
    before = keeper.num_fds()
    assert "error" in box.json("run", "-d", "-n", "again", "--", "cat")
    box.kill_server()
    box.shimux("send", "first", "hello", "Enter", "--wait-for", "HELLO")
    assert keeper.num_fds() == before
    box.shimux("kill", "more0")
    box.shimux("run", "-d", "-n", "again", "--", "cat")


FIRST = "shimux run -d -n first -- sh -c 'while read line; do echo $line | tr a-z A-Z; done'"


def test_no_descriptors_left(box):
    box.env["SHIMUX_SHARED_SERVER"] = "1"
    box.run("sh", "-c", f"ulimit -n 56 && {FIRST}", check=True)
    error = fill_up(box)
    assert error["code"] == "no_descriptors" and "ulimit" in error["message"]
    check_recovery(box)


def test_no_processes_left(box):
    # Not in a whole keeper: the limit does not bind root, and another user may be unable to read this installation.
    program = """if True:
        import os, resource
        from shimux_core.keeper import descriptors, keeper, programs
        starter = programs.Programs()
        os.getuid() or os.setuid(65534)
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
        free = descriptors.next_free(8)
        try:
            starter.start(b"/bin/sh", [b"sh"], b"/", {}, (80, 24))
        except OSError as error:
            print(keeper._error_reply(error)[0], descriptors.next_free(8) == free)
    """
    assert box.run(sys.executable, "-c", program, check=True).stdout == "no_processes True\n"


@pytest.mark.skipif(not private_mounts(), reason="needs a mount namespace of its own")
def test_no_ptys_left(box):
    mounts = "mount -t devpts -o newinstance,max=3,ptmxmode=666 devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx"
    start_with_mounts(box, mounts)
    assert fill_up(box)["code"] == "no_ptys"
    check_recovery(box)


@pytest.mark.skipif(not private_mounts(), reason="needs a mount namespace of its own")
@pytest.mark.skipif(not platform.HAS_MEMORY_FILES, reason="needs files in memory")
def test_a_full_disk_loses_no_output_and_ends_no_session(box):
    (box.root / "small").mkdir()
    start_with_mounts(box, f"mount -t tmpfs -o size=64k tmpfs {box.root}/small && export TMPDIR={box.root}/small")
    program = "for n in range(400): print(n, 'x' * 500)"
    for name in ("fills", "finds-it-full"):
        box.shimux("run", "-d", "-n", name, "--wait-exit", "--", sys.executable, "-c", program)
    box.kill_server()
    for name in ("fills", "finds-it-full"):
        assert box.shimux("read", name, "--all").splitlines() == [f"{n} {'x' * 500}" for n in range(400)]
    box.shimux("send", "first", "hello", "Enter", "--wait-for", "HELLO")
    assert "moved to memory: No space left on device" in box.shimux("server", "log")


def start_with_mounts(box, mounts):
    # In there we are root, whose default socket is another.
    box.env |= {"SHIMUX_SOCKET": str(box.root / "socket"), "SHIMUX_SHARED_SERVER": "1"}
    box.run("unshare", "-rm", "sh", "-c", f"{mounts} && {FIRST}", check=True)
