"""Scripts written for tmux print the same here as they did on tmux 3.6a or 3.8. See record.py for recording them."""

from contextlib import closing

import pytest

from support.additions import without_additions
from support.conformance import CASES, recording_of, run_case, script_of, version_of
from support.reference import REFERENCES, reference_sandbox


@pytest.mark.parametrize("case", CASES)
def test_shimux_prints_what_tmux_printed(box, case):
    compared = without_additions if version_of(case) == "3.6a" else str
    assert compared(run_case(box, case)) == compared(recording_of(case).read_bytes().decode())

    sockets = [path for path in box.root.rglob("*") if path.is_socket()]
    ours = [path for path in sockets if box.run("shimux", "--socket", path, "ping").returncode == 0]
    assert ours or "kill-server" in script_of(case).read_text(), "no shimux server answered this case"


@pytest.mark.parametrize("case", CASES)
def test_real_tmux_still_prints_the_recording(case):
    if not REFERENCES[version_of(case)]:
        pytest.skip(f"no tmux {version_of(case)} to compare with")
    with closing(reference_sandbox(version_of(case))) as box:
        assert run_case(box, case) == recording_of(case).read_bytes().decode()
