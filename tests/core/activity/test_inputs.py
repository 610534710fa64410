import pytest

from shimux_core.activity.inputs import Draft, LastInput


@pytest.mark.parametrize(
    ("keys", "has_draft"),
    [
        ("git sta", True),
        ("ls\r", False),
        ("ls\rc", True),
        ("ab\x7f\x7f", False),
        ("ab\x7f", True),
        ("ab\x03", False),
        ("ab\x15", False),
        ("ab\x17", False),
        ("ab\x1b[D\x15", True),
        ("a\t\x7f", True),
        ("\x1b[A", True),
        ("\x1b[I\x1b[<0;3;4M\x0c\x1b", False),
        ("\x1b[200~a\rb\r\x1b[201~", True),
        ("a\x1b[13u", False),
        ("a\x1b[13;2u", True),
        ("a\x1b[99;5u", False),
        ("a\x1b[27;5;99~", False),
    ],
)
def test_whether_keys_leave_a_draft(keys, has_draft):
    draft = Draft()
    draft.feed(keys)
    assert bool(draft) is has_draft


@pytest.mark.parametrize(
    ("inputs", "line"),
    [
        (["ls\r", "a"], "plain"),
        (["a", "\x01", "b"], "edited"),
        (["\x1b[200~a\rb\x1b[201~"], "edited"),
        (["a\x01", "\x03"], "interrupted"),
        (["a\x03", "b"], "plain"),
        (["a\x01\r", "\x04", "\x03"], "entered"),
    ],
)
def test_what_is_left_on_the_line_does_not_depend_on_an_echo(inputs, line):
    last = LastInput()
    for typed in inputs:
        last.note(typed, 7, 0, "nobody")
    assert last.line == line
