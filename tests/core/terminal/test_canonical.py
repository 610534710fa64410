import pytest

from shimux_core.base.errors import ShimuxError
from shimux_core.terminal.canonical import LINE_BYTES, line_after


def test_lines_up_to_the_limit_pass():
    assert line_after(0, b"x" * LINE_BYTES + b"\r" + b"y" * LINE_BYTES + b"\nzz") == 2


@pytest.mark.parametrize(("begun", "data"), [(0, b"x" * (LINE_BYTES + 1)), (LINE_BYTES, b"x\n")], ids=["one", "two"])
def test_a_longer_one_is_refused_in_one_piece_or_two(begun, data):
    with pytest.raises(ShimuxError, match=f"{LINE_BYTES + 1} bytes"):
        line_after(begun, data)


def test_a_full_line_can_still_be_ended_or_discarded():
    assert [line_after(LINE_BYTES, key) for key in (b"\r", b"\x15", b"\x03")] == [0, 0, 0]
