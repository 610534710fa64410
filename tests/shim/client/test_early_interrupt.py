"""Ctrl-C while the launcher's Python is still starting."""

import shutil
import signal

import pytest

from shimux_core.base.platform import HAS_PROC


def catches_interrupt(pid):
    with open(f"/proc/{pid}/status") as status:
        caught = next(line for line in status if line.startswith("SigCgt:"))
    return int(caught.split()[1], 16) >> (signal.SIGINT - 1) & 1


@pytest.mark.skipif(not HAS_PROC, reason="only /proc tells when Python has set its handler")
def test_ctrl_c_at_once_ends_the_first_call_without_a_traceback(box):
    with open(shutil.which("shimux", path=box.env["PATH"]), "rb") as executable:
        if executable.read(2) == b"#!":
            pytest.skip("no launcher was built")
    call = box.start(
        "shimux",
        "run",
        "--wait-exit",
        "--",
        "sleep",
        "99",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while call.poll() is None and not catches_interrupt(call.pid):
        pass
    call.send_signal(signal.SIGINT)
    assert call.wait() == -signal.SIGINT
    assert "KeyboardInterrupt" not in call.stderr.read()
