"""What the kernel is taken to say of a process."""

import pytest

from shimux_core.activity import blocking
from shimux_core.base import platform


@pytest.mark.skipif(not platform.HAS_PROC, reason="only Linux tells what a process is blocked on")
def test_a_shell_that_keeps_starting_programs_is_never_taken_to_wait_for_keys(box):
    pid = box.start("sh", "-c", "while :; do x=$(sleep 0); done").pid
    assert not {blocking._doing(pid, str(pid), "") for _ in range(5000)} & {"unknown", "polling"}
