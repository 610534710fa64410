"""Output whose screens are recorded from the real tmux by tests/core/screen/record.py. The screen is 20 by 5."""

from pathlib import Path

RECORDINGS = Path(__file__).parents[1] / "core" / "screen" / "recordings"
PROGRAMS = ("vim", "less", "nano", "htop")
PROGRAM_SIZE, CASE_SIZE = (80, 24), (20, 5)
FORMAT = "#{history_size} #{cursor_x},#{cursor_y} #{alternate_on} #{scroll_region_upper}-#{scroll_region_lower}"

FULL = "12345678901234567890"
SEVEN = "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7"
LONG = "1\r\n2\r\n" + "abcdefghij" * 3 + "\r\n4\r\n5\r\n6\r\n$ "

CASES = {
    "trailing spaces": "ab  \r\n\x1b[1;31mred  \r\nmore\x1b[m\x1b[3Cx\r\n\x1b[42m  \x1b[32;49m\r\nabcdefghijk",
    "background erase": "\x1b[44m\x1b[K\r\nq\x1b[K\x1b[m\r\nplain",
    "wrapped spaces": "123456789012345678   ab",
    "wide character at the margin": "1234567890123456789日本",
    "attributes": "\x1b[1ma\x1b[3mb\x1b[22mc\x1b[31;42md\x1b[23me\x1b[39mf\x1b[4;53;91;104mh\x1b[0;2;5;7;8;9mj\x1b[mz",
    "colours": "\x1b[38;5;200;48;2;1;2;3mi\x1b[38:2::4:5:6mj\x1b[48:5:99mk\x1b[mz",
    "underlines": "\x1b[4:3;58;5;1ma\x1b[4:2mb\x1b[58;2;1;2;3mc\x1b[59md\x1b[24me",
    "hyperlinks": "\x1b]8;;http://x\x1b\\a\x1b]8;;http://y\x07\x1b[1mb\x1b]8;;\x1b\\\x1b[m c",
    "tabs": "\t\ta\r\n1234567\tb\r\nx \t  y\t\r\n12345678901234567\tx\r\n1234567890123456789\tx\r\n\x1b[41ma\tb\x1b[m",
    "a tab over text": "abcdefghijk\rx\ty",
    "line drawing": "\x1b(0lqk\x1b(Bq\x1b)0\x0emqj\x0fq\x1b(0x\x1b7\x1b(Bx\x1b8x\x1b(B.",
    "clearing fills the history": "a\r\nb\x1b[2Jc",
    "clearing from the top fills the history": "a\r\nb\x1b[H\x1b[Jc",
    "clearing skips blank rows": "a\r\n\r\n\r\n\x1b[H\x1b[2Jc",
    "clearing in colour": "\x1b[44m\x1b[2J\x1b[2J\x1b[mc",
    "clearing the history": SEVEN + "\x1b[H\x1b[2J\x1b[3Jc",
    "reset": SEVEN + "\x1b[2;3r\x1b[1m\x1bcx",
    "alternate screen": SEVEN + "\x1b[?1049halt",
    "back from the alternate screen": SEVEN + "\x1b[?1049h\x1b[Halt\r\n\n\n\n\n\n\x1b[?1049lx",
    "old alternate screen": "main\x1b[?47halt\x1b[?47l\x1b[?1047hx",
    "history cleared from the alternate screen": SEVEN + "\x1b[?1049h\x1b[3J\x1b[?1049lx",
    "scroll region at the top": "1\r\n2\r\n3\x1b[1;4r\x1b[4;1H\n\nx",
    "reverse index": "1\r\n2\r\n3\x1b[2;4r\x1b[2;1H\x1bMx",
    "scroll up": "1\r\n2\r\n3\x1b[2Sx",
    "scroll down": "1\r\n2\r\n3\x1b[2Tx",
    "insert and delete lines": "1\r\n2\r\n3\x1b[H\x1b[2Mx\r\x1b[Ly",
    "insert mode": FULL + "\r\x1b[4hX\x1b[4lY",
    "repeat": "a\x1b[5bb",
    "a huge repeat": "a\x1b[65535b",
    "origin mode": "\x1b[2;4r\x1b[?6h\x1b[1;1Ha\x1b[9;1Hb",
    "saved cursor": "a\x1b[31m\x1b7\x1b[m\x1b[3;3Hb\x1b8c\x1b[m",
    "a full row": FULL,
    "backspace in a full row": FULL + "\bx",
    "backspace into a wrapped row": FULL + "a\r\bx",
    "colour change in a full row": FULL + "\x1b[m\x1b[Kab",
    "colour changes in later rows": f"a\r\n{FULL}\x1b[01;31m\x1b[Kb\x1b[m\x1b[K\r\n{FULL}\x1b[m\x1b[K\r\nc\x1b[m\x1b[K",
    "window name": "a\x1bkname\x1b\\b",
    "strings": "a\x1bP1$xjunk\x1b\\b\x1b_Gjunk\x1b\\c\x1b^junk\x1b\\d\x1b]1337;junk\x07e",
    "keyboard protocols": "a\x1b[>1ub\x1b[<uc\x1b[=3;1ud\x1b[>4;1me\x1b[>4mf",
    "odd parameters": "a\x1b[?4mb\x1b[?1001rc\x1b[1;2Ad\x1b[4Je\x1b[3Kf",
    "shell marks": "a\x1b]133;A\x07b\x1b]133;B\x07c\x1b]133;C\x07d\x1b]133;D;0\x07e",
    "invalid UTF-8": "a\udcffb\udce6\udc97c",
    "emoji": "a❤️b👩‍💻c e\u0301d",
    "progress bar": "10%\r50%\r100%\r\ndone",
}

PADDED = ("trailing spaces", "background erase", "wide character at the margin", "tabs", "a full row")
"""Also recorded with -N, whose padding tells how tmux happened to allocate a row."""


def flags_of(name):
    """The flags of `capture-pane -S -` with which it is recorded. In redrawn rows, tmux's -J shows leftovers."""
    if name in PROGRAMS:
        return ("", "e")
    return ("", "e", "J", "NT", "eT", *(("N", "eN") if name in PADDED else ()))


RESIZES = {
    "lower": (LONG, [(20, 3)]),
    "higher": (LONG, [(20, 8)]),
    "narrower": (LONG, [(10, 5)]),
    "wider": (LONG, [(40, 5)]),
    "there and back": (LONG, [(10, 3), (20, 5)]),
    "lower with rows below the cursor": (LONG + "\x1b[2A", [(20, 3)]),
    "higher after clearing": (LONG + "\x1b[H\x1b[2J$ ", [(20, 8)]),
}
