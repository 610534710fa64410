"""One pane's rows as a client shows them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from shimux.state.pane_mode import cursor_of, mode_of
from shimux.tmux_lang.colors import rgb_of, themed
from shimux.tty.lines import Line, fit
from shimux_core.model import Pane
from shimux_core.screen.protocol import PLAIN, Attr, Color, Cursor, Run, Style
from shimux_core.screen.sgr import parse_runs

SYNCHRONIZED_SECONDS = 1.0
"""How long a program may keep its half-drawn frame from being shown."""

_UNTINTED = Attr(1 << 20)
"""No terminal's attribute: see `untinted`."""


def untinted(style: Style) -> Style:
    """For what a mode draws in the terminal's own default colours and palette, not the pane's."""
    return style._replace(attrs=style.attrs | _UNTINTED)


class Dimming(NamedTuple):
    """The style `dim=N` on one client, whose own colours and theme it needs."""

    percent: int
    own: Style
    theme: tuple[Color, ...]

    def apply(self, style: Style) -> Style:
        return style._replace(fg=self._darken(style.fg, self.own.fg), bg=self._darken(style.bg, self.own.bg))

    def _darken(self, color: Color, own: Color) -> Color:
        color = themed(color, self.theme)
        if (color := own if color is None else color) is None:
            return None
        red, green, blue = (part * (100 - self.percent) // 100 for part in rgb_of(color))
        return red, green, blue


class Tint(NamedTuple):
    """A pane's default colors and palette, from `window-style` and `pane-colours`."""

    default: Style = PLAIN
    palette: Mapping[int, Color] = {}
    dimming: Dimming | None = None

    def apply(self, style: Style) -> Style:
        if style.attrs >= _UNTINTED:
            return self.dimming.apply(style) if self.dimming else style
        fg = self._color(style.fg, self.default.fg)
        if isinstance(style.fg, int) and style.fg < 8 and style.attrs & Attr.BOLD:
            # Bold takes the bright colour's entry.
            fg = self.palette.get(style.fg + 8, style.fg)
        style = style._replace(fg=fg, bg=self._color(style.bg, self.default.bg))
        return self.dimming.apply(style) if self.dimming else style

    def _color(self, color: Color, default: Color) -> Color:
        return default if color is None else self.palette.get(color, color) if isinstance(color, int) else color


_NO_TINT = Tint()


class FrameHold:
    """Says whether a pane is in the middle of a synchronized update that is still worth waiting for."""

    def __init__(self) -> None:
        self._since: float | None = None

    def holds(self, pane: Pane) -> bool:
        if pane.modes or pane.dead or not pane.terminal.screen.modes.synchronized:
            self._since = None
            return False
        now = time.monotonic()
        self._since = self._since or now
        return now - self._since < SYNCHRONIZED_SECONDS


class PaneView:
    """The cached rows of one pane, for one client."""

    def __init__(self, pane: Pane, tint: Tint, notice: Line = ()) -> None:
        """`notice` is shown for the row with its text: that of a dead pane, whose screen holds no theme colours."""
        self.pane, self.tint, self.notice, self.size = pane, tint, notice, (pane.cols, pane.rows)
        self.lines: list[Line] = [self._finish(())] * pane.rows
        """Each exactly as wide as the pane."""
        self.cursor = Cursor(0, 0, visible=False)
        self.held = False
        self.scroll: tuple[int, int] | None = None
        """Its mode's, when the scrollbar was last drawn."""
        self._hold = FrameHold()
        self._seen: tuple[object, int] | None = None
        self._parsed: dict[str, Line] = {}

    def update(self, frozen: bool) -> list[int]:
        """Returns the rows that changed. `frozen` holds back the program's output, but not what a mode shows."""
        pane = self.pane
        if frozen and self._seen and not pane.modes:
            return []
        self.held = self._hold.holds(pane)
        if self.held:
            return []
        self.cursor = cursor_of(pane)
        screen = pane.terminal.screen
        if mode := mode_of(pane):
            self._seen = None
            lines = [self._finish(self._with_own_links(line)) for line in mode.lines()[: pane.rows]]
        elif self._seen == (screen, screen.version):
            return []
        else:
            self._seen, known = (screen, screen.version), self._parsed
            rows = screen.sgr_rows()[: pane.rows]
            self._parsed = {row: known.get(row) or self._parse(row) for row in rows}
            lines = [self._parsed[row] for row in rows]
        if len(lines) < pane.rows:
            lines += [self._finish(())] * (pane.rows - len(lines))
        before, self.lines = self.lines, lines
        return [y for y, (old, new) in enumerate(zip(before, lines, strict=True)) if old is not new and old != new]

    def _parse(self, row: str) -> Line:
        runs = parse_runs(row)
        return self._finish(self._with_own_links(runs) if "\x1b]" in row else runs)

    def _with_own_links(self, line: Iterable[Run]) -> Line:
        """Links in different panes are different links, whatever their ids."""
        return tuple(
            Run(run.text, run.style._replace(link_id=f"{self.pane.id}.{run.style.link_id}")) if run.style.link else run
            for run in line
        )

    def _finish(self, line: Line) -> Line:
        line = fit(line, self.size[0])
        if self.notice and "".join(run.text for run in line) == "".join(run.text for run in self.notice):
            line = self.notice
        if self.tint == _NO_TINT:
            return line
        return tuple(Run(run.text, self.tint.apply(run.style)) for run in line)
