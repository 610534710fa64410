"""Placeholder characters, stored in cells for what tmux remembers and the engines do not: tabs and DEC line drawing.

`capture-pane` gives a tab back as a tab and a line as the letter that drew it, so both are stored as code points from
the very end of the private use planes. Everything else sees blanks and box-drawing characters in their place.
"""

import re
from functools import cache

from shimux_core.screen.protocol import Row, Run
from shimux_core.screen.widths import text_width

_BASE = 0x10FF00
TAB_START, TAB_END = chr(_BASE + 1), chr(_BASE + 2)
"""In the first and the last cell that a tab passed over; a tab of one cell has only the second."""
LEAD_BYTE = b"\xf4"
"""Begins every placeholder in UTF-8, and hardly anything else."""

_LETTERS = "+,-.0`abcdefghijklmnopqrstuvwxyz{|}~"
_DRAWINGS = "→←↑↓▮◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·"
DRAWN = f"[{chr(_BASE + 0x20)}-{chr(_BASE + 0x7F)}]"


def from_letters(text: bytes) -> bytes:
    """Text that was written in the line-drawing character set."""
    table = {ord(letter): _BASE + ord(letter) for letter in _LETTERS}
    return text.decode(errors="surrogateescape").translate(table).encode(errors="surrogateescape")


def as_seen(text: str) -> str:
    if text.isascii() or max(text) < TAB_START:
        return text
    text = text.replace(TAB_START, " ").replace(TAB_END, " ")
    return re.sub(f"{DRAWN}+", lambda match: match[0].translate(_drawings()), text)


def row_as_seen(row: Row) -> Row:
    text = row.text
    if text.isascii() or max(text) < TAB_START:
        return row
    tabs, x, position = [], 0, 0
    for tab in re.finditer(f"(?:{TAB_START} *)?{TAB_END}", text):
        x += text_width(as_seen(text[position : tab.start()]))
        tabs.append((x, len(tab[0])))
        position = tab.start()
    return row._replace(runs=tuple([Run(as_seen(text), style) for text, style in row.runs]), tabs=tuple(tabs))


def as_captured(text: str, shift: bool = False) -> str:
    """With `shift`, line drawing stands between SO and SI."""

    def letters(match: re.Match[str]) -> str:
        drawn = "".join([chr(ord(character) - _BASE) for character in match[0]])
        return f"\x0e{drawn}\x0f" if shift else drawn

    text = re.sub(f"{TAB_START} *{TAB_END}", "\t", text).replace(TAB_END, "\t").replace(TAB_START, " ")
    return re.sub(f"{DRAWN}+", letters, text)


@cache
def _drawings() -> dict[int, str]:
    return {_BASE + ord(letter): drawing for letter, drawing in zip(_LETTERS, _DRAWINGS, strict=True)}
