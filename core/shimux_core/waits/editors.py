"""The bytes by which a line editor begins to read a line, and hands it over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux_core.transcript.converters import redrawn_text

if TYPE_CHECKING:
    from shimux_core.activity import Activity

PASTE_ON, PASTE_OFF = b"\x1b[?2004h", b"\x1b[?2004l"
EDITOR_BYTES = 64 * 1024
"""The most that an editor is taken to print in drawing a submitted line."""
TAIL = 12
"""By so many of its last letters the end of a typed text is known."""


def drawn_text(activity: Activity, data: bytes) -> str:
    plain = redrawn_text(activity.terminal.screen.cols, activity.terminal.screen.rows)
    return plain.feed(data) + plain.rest()


def letters(text: str) -> str:
    return "".join(text.split())
