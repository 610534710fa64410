"""`capture-pane -L`, `-I`, `-F` and `-H`: rows with their numbers, times and flags, or only their hyperlinks."""

from collections.abc import Iterator
from contextlib import closing

from shimux.state.scroll_times import time_of
from shimux.tmux_engine.call import CommandCall
from shimux_core.screen.protocol import Attr, Mark, Row, Screen, Style

_SLICE_ROWS = 500
_LEAVE_ALTERNATE_SCREEN = b"\x18\x1b\\\x1b[?1049l"


def labelled_rows(call: CommandCall, live: Screen, start: int, end: int) -> Iterator[bytes]:
    """In parts that each take little time."""
    saved = call.has("a")
    least = 0 if saved else -live.history_size
    start, end = sorted(max(least, min(row, live.rows - 1)) for row in (start, end))
    times = call.server.clients.scroll_times.of(call.pane)
    with closing(live.copy()) as screen:
        if saved:
            screen.set_options(alternate_screen=True, scroll_on_clear=False)
            screen.feed(_LEAVE_ALTERNATE_SCREEN)
        texts = [b""]
        join = call.has("J")
        flags = {"styles": call.has("e"), "keep_spaces": join or call.has("N"), "written_only": join or call.has("T")}
        for part in screen.capture_slices(start, end, **flags):
            texts[-1:] = (texts[-1] + part).split(b"\n")
            yield b""
        seen = set[str]()
        for first in range(start, end + 1, _SLICE_ROWS):
            lines = []
            for y, row in enumerate(screen.styled_rows(first, min(end, first + _SLICE_ROWS - 1)), first):
                text = _new_links(row, seen) if call.has("H") else texts[y - start]
                if text or not call.has("H"):
                    labels = {"L": y, "I": time_of(times, screen, y), "F": _flags(row)}
                    lines += [f"{label} ".encode() for flag, label in labels.items() if call.has(flag)]
                    lines += [text, b"" if join and row.wrapped else b"\n"]
            yield b"".join(lines)


def _new_links(row: Row, seen: set[str]) -> bytes:
    links = dict.fromkeys(run.style.link for run in row.runs if run.style.link and run.style.link not in seen)
    seen.update(links)
    return " ".join(links).encode(errors="surrogateescape")


def _flags(row: Row) -> str:
    holds = {
        "H": any(run.style.link for run in row.runs),
        "O": row.mark == Mark.OUTPUT,
        "P": row.mark == Mark.PROMPT,
        "W": row.wrapped,
        "X": bool(row.tabs) or any(not run.text.isascii() or _is_extended(run.style) for run in row.runs),
    }
    return "".join(flag for flag, held in holds.items() if held) or "-"


def _is_extended(style: Style) -> bool:
    true_color = isinstance(style.fg, tuple) or isinstance(style.bg, tuple)
    return true_color or bool(style.link) or style.underline_color is not None or style.attrs >= Attr.STRIKE
