"""Measuring and cutting text for the modifiers `w`, `p` and `=`, which count code points one by one, as tmux does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shimux.tmux_lang.styles import style_end
from shimux_core.screen.tmux_widths import width_of

_HASHES = re.compile("#+")


class _Piece(NamedTuple):
    text: str
    width: int
    """For a run of `#`, how many of them show."""


_UNCLOSED = _Piece("", -1)


def _width_of(char: str) -> int:
    return char.isprintable() if char.isascii() else width_of(char)


def _is_simple(text: str) -> bool:
    return text.isascii() and text.isprintable() and "#" not in text


def _pieces(text: str) -> Iterator[_Piece]:
    """Characters, runs of `#`, and styles. Control characters are left out."""
    at = 0
    while at < len(text):
        if run := _HASHES.match(text, at):
            count, at = len(run[0]), run.end()
            opens_style = count % 2 == 1 and text.startswith("[", at)
            if count > opens_style:
                yield _Piece(run[0], (count - opens_style + 1) // 2)
            if opens_style:
                if (end := style_end(text, at + 1)) < 0:
                    yield _UNCLOSED
                    return
                yield _Piece("#" + text[at : end + 1], 0)
                at = end + 1
        else:
            char, at = text[at], at + 1
            if char.isprintable() or not (char.isascii() or "\ud800" <= char <= "\udfff"):
                yield _Piece(char, _width_of(char))


def _is_run(piece: _Piece) -> bool:
    return piece.text.startswith("#") and piece.width > 0


def _part_of_run(piece: _Piece, width: int) -> str:
    return "#" if piece.text == "#" and width else "##" * width


def plain_width(text: str) -> int:
    """Styles and `##` count as they are written."""
    return len(text) if _is_simple(text) else sum(map(_width_of, text))


def shown_width(text: str) -> int:
    """0 if a style is never closed."""
    if _is_simple(text):
        return len(text)
    total = 0
    for piece in _pieces(text):
        if piece is _UNCLOSED:
            return 0
        total += piece.width
    return total


def keep_start(text: str, limit: int) -> str:
    """The first `limit` columns, with the styles among them."""
    if _is_simple(text):
        return text[:limit]
    kept, room, after_run = [], limit, False
    for piece in _pieces(text):
        # A style that ends a run of `#` goes with the run.
        if room <= 0 and not (after_run and piece.text.startswith("#[")):
            break
        if _is_run(piece):
            kept.append(_part_of_run(piece, min(piece.width, room)))
        elif piece.width <= room:
            kept.append(piece.text)
        room, after_run = max(room - piece.width, 0), _is_run(piece)
    return "".join(kept)


def keep_end(text: str, limit: int) -> str:
    """The last `limit` columns, with all the styles."""
    excess = shown_width(text) - limit
    if excess <= 0:
        return text
    if _is_simple(text):
        return text[excess:]
    kept = []
    for piece in _pieces(text):
        if _is_run(piece):
            kept.append(_part_of_run(piece, max(piece.width - max(excess, 0), 0)))
        elif excess <= 0 or piece.text.startswith("#["):
            kept.append(piece.text)
        excess -= piece.width
    return "".join(kept)
