"""Reads stretches of a journal, in slices so that other clients are served meanwhile."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux_core.transcript.converters import plain_text, redrawn_text

if TYPE_CHECKING:
    from shimux_core.activity import Activity
    from shimux_core.transcript.converters import Converter

SLICE = 16 * 1024
_LOOK_BACK = 4096


@dataclass
class TranscriptPage:
    """A stretch of a pane's output as plain text, with the offset to continue from."""

    text: str
    next_cursor: int
    dropped_bytes: int
    more: bool = False


async def read_plain(
    activity: Activity,
    cursor: int,
    end: int,
    *,
    lines: int | None = None,
    size: int | None = None,
    continues: bool = True,
) -> TranscriptPage:
    """The text between two offsets, or its first so many lines, or about so many bytes of it.

    If it `continues` earlier pages, they all add up to the whole text: a line that was given out unfinished goes on
    where it stopped, or, if it was redrawn since, comes again as a new line. Otherwise redrawn rows come once.
    """
    screen = activity.terminal.screen
    plain = plain_text(screen.cols) if continues else redrawn_text(screen.cols, screen.rows)
    shown = _catch_line(activity, plain, cursor) if continues else ""
    text, dropped, taken, counted = "", 0, 0, 0
    while cursor < end and (lines is None or counted < lines):
        if size is not None and taken >= size and taken > plain.pending_bytes:
            break
        journal = activity.journal
        if cursor < journal.start:
            # A gap in the middle would not show, so it is left for the next page to begin with.
            if taken and continues:
                break
            dropped += min(journal.start, end) - cursor
            cursor = min(journal.start, end)
            continue
        room = SLICE if size is None or taken >= size else min(size - taken, SLICE)
        if not (data := journal.read(cursor, min(room, end - cursor))):
            break
        if lines is not None:
            data = _first_lines(data, lines - counted)
        elif size is not None and taken + len(data) >= size and cursor + len(data) < end and b"\n" in data:
            data, size = data[: data.rfind(b"\n") + 1], 0
        part = plain.feed(data)
        text += part  # It grows in place; one `join` at the end would hold up the loop.
        counted += part.count("\n")
        cursor, taken = cursor + len(data), taken + len(data)
        if cursor < end:
            await asyncio.sleep(0)
    text += plain.rest()
    text = _beyond(shown, text)
    return TranscriptPage(text, cursor - min(plain.pending_bytes, taken), dropped, cursor < end)


async def read_raw(activity: Activity, cursor: int, end: int, *, lines: int | None, size: int | None) -> TranscriptPage:
    journal = activity.journal
    start = min(max(cursor, journal.start), end)
    data = journal.read(start, end - start if size is None else min(size, end - start)) if start < end else b""
    if lines is not None:
        data = _first_lines(data, lines)
    return TranscriptPage(
        data.decode(errors="surrogateescape"), start + len(data), start - cursor, start + len(data) < end
    )


def line_start(activity: Activity, cursor: int) -> int:
    """Where the line that is open at the cursor began, or a few thousand bytes back if it is longer."""
    journal = activity.journal
    start = max(cursor - _LOOK_BACK, journal.start)
    return start + journal.read(start, cursor - start).rfind(b"\n") + 1 if start < cursor else cursor


def _catch_line(activity: Activity, plain: Converter, cursor: int) -> str:
    if (start := line_start(activity, cursor)) < cursor:
        plain.feed(activity.journal.read(start, cursor - start))
    return plain.open_line


def _beyond(shown: str, text: str) -> str:
    if text.startswith(shown):
        return text[len(shown) :]
    first, newline, rest = text.partition("\n")
    if first.rstrip(" ") == shown.rstrip(" "):
        return newline + rest
    return "\n" + text if first or not newline else text


def _first_lines(data: bytes, count: int) -> bytes:
    position = 0
    for _ in range(count):
        if not (position := data.find(b"\n", position) + 1):
            return data
    return data[:position]
