"""Panes' history on disk, for `output = true`."""

import os
from collections.abc import Iterator

from shimux.restore import places
from shimux_core.screen.protocol import Screen

MAX_ROWS = 10_000


def path_of(record: str, pane_id: int) -> str:
    return os.path.join(places.output_directory(record), str(pane_id))


def slices(screen: Screen) -> Iterator[bytes]:
    """The history and the main screen, as styled lines."""
    start = -min(screen.history_size, MAX_ROWS)
    if not screen.modes.alternate_screen:
        return screen.capture_slices(start, join=True, styles=True)
    behind = screen.capture(join=True, styles=True, saved=True)
    above = screen.capture_slices(start, -1, join=True, styles=True) if start else ()
    return (part for parts in (above, [behind]) for part in parts)


def as_output(record: str, pane_id: int) -> bytes:
    """What to print to show a pane's saved history, ending on a new line; nothing if none was kept."""
    try:
        with open(path_of(record, pane_id), "rb") as file:
            lines = file.read().rstrip()
    except OSError:
        return b""
    return lines and lines.replace(b"\n", b"\r\n") + b"\x0f\x1b]8;;\x1b\\\x1b[m\r\n"
