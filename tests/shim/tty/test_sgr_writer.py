"""Styled text as an attached terminal gets it."""

import re

from support.person import Person


def test_the_rows_of_a_link_share_an_id(box):
    links = r"printf '\033]8;;file:///a\007one\ntwo\033]8;;file:///b\007three\033]8;;\007 end'; cat"
    box.tmux("new", "-d", links)
    with Person(box, "tmux", "-T", "hyperlinks", "attach") as someone:
        someone.sees("three end")
        opened = re.findall(rb"\x1b\]8;([^;]*);file:///(.)", someone.raw)
    assert len(opened) >= 3
    assert all(name.startswith(b"id=") for name, _ in opened)
    assert len(set(opened)) == len(dict(opened)) == 2
