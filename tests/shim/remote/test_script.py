import pytest

from shimux.remote.script import Answer, command
from shimux_core.base.errors import ShimuxError


@pytest.mark.parametrize("size", [1, 2, 3, 5, 100])
@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        (b"hi\0to\0tok+a\0\0t\0\0tokbye", (b"a\0\0t\0", b"hi\0tobye", True, True)),
        (b"\0tok+cut\0t", (b"cut\0t", b"", True, False)),
        (b"\0tok-", (b"", b"", False, False)),
        (b"not allowed\0", (b"", b"not allowed\0", None, False)),
    ],
)
def test_marks_are_found_however_the_output_is_cut(stream, expected, size):
    answer = Answer("tok")
    pieces = [answer.feed(stream[at : at + size]) for at in range(0, len(stream) + size, size)]
    output, other = map(b"".join, zip(*pieces, strict=True))
    assert (output, other, answer.found, answer.finished) == expected


def test_arguments_that_no_login_shell_could_take_are_refused():
    with pytest.raises(ShimuxError, match="--stdin"):
        command(["é" * 20_000], {}, "tok", lifeline=True)
