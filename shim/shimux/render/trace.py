"""A pane's past as one HTML page that loads nothing else."""

import hashlib
import json
from base64 import b64encode
from html import escape
from importlib.resources import files

from shimux.render.frame import css_color
from shimux.render.html import FONT_FAMILY, html_lines
from shimux_core.activity.events import PaneEvent
from shimux_core.screen.palette import BACKGROUND, FOREGROUND
from shimux_core.screen.protocol import Attr, Run, Screen
from shimux_core.screen.sgr import parse_runs
from shimux_core.screen.widths import unmarked


class TracePage:
    """Collects screens and events. Each distinct row is kept once, and a screen as the rows that differ."""

    def __init__(self, title: str, note: str) -> None:
        self._title, self._note = title, note
        self._numbers: dict[str, int] = {}
        self._rows: list[str] = []
        self._frames: list[list[object]] = []
        self._events: list[list[object]] = []
        self._shown: list[int] = []
        self._state: tuple[int, ...] = ()
        self.size = 0
        """About the bytes that the screens take."""

    def add_screen(self, screen: Screen, at: float, offset: int) -> None:
        shown = [self._number(row) for row in screen.sgr_rows()]
        cursor = screen.cursor
        state = (screen.cols, screen.rows, cursor.x if cursor.visible else -1, cursor.y)
        if (shown, state) != (self._shown, self._state):
            changed = [[y, row] for y, row in enumerate(shown) if self._shown[y : y + 1] != [row]]
            self._frames.append([round(at, 3), offset, *state, changed])
            self._shown, self._state = shown, state
            self.size += 10 * len(changed)

    def add_event(self, event: PaneEvent) -> None:
        """It belongs to the screen that was added last."""
        frame = max(len(self._frames) - 1, 0)
        self._events.append(
            [round(event.at, 3), frame, event.kind, event.text, event.outcome, event.failed, round(event.seconds, 3)]
        )

    def render(self) -> bytes:
        data = {"rows": self._rows, "frames": self._frames, "events": self._events}
        script = _resource("trace.js")
        colors = f"--text:{css_color(FOREGROUND)};--screen:{css_color(BACKGROUND)};--mono:{FONT_FAMILY}"
        page = _resource("trace.html").format(
            digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            title=escape(self._title),
            note=escape(self._note),
            style=f":root{{{colors}}}\n{_resource('trace.css')}",
            # Without a `<`, no text can end the element that holds it.
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script=script,
        )
        return page.encode(errors="replace")

    def _number(self, row: str) -> int:
        if row not in self._numbers:
            self._numbers[row] = len(self._rows)
            self._rows.append(html_lines([[_without_hidden(run) for run in parse_runs(unmarked(row))]]))
            self.size += len(self._rows[-1])
        return self._numbers[row]


def _without_hidden(run: Run) -> Run:
    return run._replace(text=" " * len(run.text)) if run.style.attrs & Attr.HIDDEN else run


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
