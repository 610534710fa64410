import pytest

from shimux_core.activity.inputs import Draft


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
