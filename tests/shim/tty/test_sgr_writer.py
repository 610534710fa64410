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


def test_links_to_one_address_have_their_own_ids_unless_the_program_gave_them_one(box):
    pieces = (("", "A"), ("", "B"), ("id=1", "C"), ("", "D"), ("id=1", "E"), ("id=2", "F"))
    links = "".join(rf"\033]8;{name};file:///a\007{text}" for name, text in pieces) + r"\033]8;;\007"
    recolor = r"\033]4;1;#123456\007"
    box.tmux("new", "-d", f"printf '{links} one'; cat", ";", "splitw", f"printf '{recolor}{links} two'; cat")
    with Person(box, "tmux", "-T", "hyperlinks", "attach") as someone:
        someone.sees("ABCDEF one")
        someone.sees("ABCDEF two")
        box.tmux("copy-mode")
        someone.sees("[0/0]")
        drawn = set(re.findall(rb"\x1b\]8;(id=[^;]+);file:///a\x1b\\([A-F]+)", someone.raw))
    letters = {name: b"".join(sorted(text for other, text in drawn if other == name)) for name, _ in drawn}
    assert sorted(letters.values()) == sorted([b"A", b"B", b"CE", b"D", b"F"] * 2)
