"""Scripts written for tmux print the same here as they did on tmux 3.6a. See record.py for recording them again."""

from contextlib import closing

import pytest

from support.conformance import CASES, recording_of, run_case, script_of
from support.reference import needs_reference, reference_sandbox


@pytest.mark.parametrize("case", CASES)
def test_shimux_prints_what_tmux_printed(box, case):
    assert run_case(box, case) == recording_of(case).read_bytes().decode()

    sockets = [path for path in box.root.rglob("*") if path.is_socket()]
    ours = [path for path in sockets if box.run("shimux", "--socket", path, "ping").returncode == 0]
    assert ours or "kill-server" in script_of(case).read_text(), "no shimux server answered this case"


@needs_reference
@pytest.mark.parametrize("case", CASES)
def test_real_tmux_still_prints_the_recording(case):
    with closing(reference_sandbox()) as box:
        assert run_case(box, case) == recording_of(case).read_bytes().decode()
