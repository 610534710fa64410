"""Finds the offset in a journal that belongs to a place in its plain text. No I/O."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shimux_core.transcript.converters import Converter


def bytes_up_to(plain: Converter, data: bytes, unwanted: int, *, with_open_line: bool) -> int:
    """How many bytes of `data` make all of its text but the last `unwanted` characters.

    `plain` is the converter as it was before `data`, and is left so.
    """
    whole = plain.copy()
    text = whole.feed(data) + (whole.open_line if with_open_line else "")
    wanted = text[: max(len(text) - unwanted, 0)]
    if plain.open_line.startswith(wanted):
        return 0
    too_few, enough = 0, len(data)
    while enough - too_few > 1:
        middle, trial = (too_few + enough) // 2, plain.copy()
        finished = trial.feed(data[too_few:middle])
        if (finished + trial.open_line).startswith(wanted) or len(finished) >= len(wanted):
            enough = middle
        else:
            too_few, plain, wanted = middle, trial, wanted[len(finished) :]
    return enough
