"""Panes mode: a picture of a window, scaled to the pane, with the number of each of its panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from typing import NamedTuple

from shimux.state.client import Client
from shimux.state.mouse_event import MouseEvent
from shimux.state.overlay import Patch
from shimux.state.pane_mode import PaneMode
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.syntax import Commands, Word, fill_template
from shimux.tty.lines import Line, blank, fit, splice
from shimux.ui.draw.option_styles import style_option
from shimux.ui.modes.boxes import BoxFrame
from shimux.ui.modes.choose.previews import glimpse
from shimux.ui.modes.panes import marks
from shimux.ui.modes.panes.marks import Area
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, key_name
from shimux_core.model import Axis, Link, Pane, Target, pane_layout
from shimux_core.screen.protocol import Style
from shimux_core.screen.sgr import parse_runs


class PanesRequest(NamedTuple):
    """The arguments of `display-panes`."""

    source: Link
    template: Word
    milliseconds: int
    choosing: bool
    zooms: bool


class PanesMode(PaneMode):
    """The mode of `display-panes`."""

    name = "panes-mode"

    def __init__(self, tmux: Tmux, pane: Pane, request: PanesRequest) -> None:
        super().__init__(tmux.server, pane)
        self._tmux, self._request, self._window = tmux, request, request.source.window
        self._stops: list[Callable[[], None]] = []

    def open(self) -> None:
        world = self._tmux.world
        self._stops = [world.events.subscribe(self._follow_source), world.pane_output.subscribe(self._took_output)]
        if delay := self._request.milliseconds:
            self._stops.append(asyncio.get_running_loop().call_later(delay / 1000, self.leave).cancel)
        self.enter()
        if self._request.zooms:
            self.zoom()

    def closed(self) -> None:
        for stop in self._stops:
            stop()

    def _follow_source(self, _: object) -> None:
        if not self._window.alive:
            self._stops.append(asyncio.get_running_loop().call_soon(self.leave).cancel)

    def _took_output(self, pane: Pane) -> None:
        if pane.window is self._window:
            self.redraw()

    def _scaled(self, area: Area) -> Area:
        """Never larger than life."""
        window = self._window
        cols, rows = min(self.pane.cols, window.cols), min(self.pane.rows, window.rows)
        left, right = (x * cols // window.cols for x in (area.x, area.x + area.cols))
        top, bottom = (y * rows // window.rows for y in (area.y, area.y + area.rows))
        return Area(left, top, max(1, right - left), max(1, bottom - top))

    def _areas(self) -> Iterator[tuple[Pane, Area]]:
        """Back to front."""
        window, trim = self._window, pane_layout.trim_of(self._window)
        with_status, panes = trim.status_cells(window.layout), {pane.id: pane for pane in window.panes}
        for cell in window.layout.leaves():
            if cell.pane in panes:
                x, y, cols, rows = self._scaled(Area(cell.x, cell.y, cell.cols, cell.rows))
                status = cell in with_status and rows > 1
                yield panes[cell.pane], Area(x, y + (status and trim.status == "top"), cols, rows - status)
        for cell in reversed(window.floats):
            if cell.pane in panes:
                x, y, cols, rows = self._scaled(Area(cell.x - 1, cell.y - 1, cell.cols + 1, cell.rows + 1))
                yield panes[cell.pane], Area(x + 1, y + 1, cols - 1, rows - 1)

    def lines(self) -> list[Line]:
        lines = [blank(self.pane.cols)] * self.pane.rows
        for x, y, patch in self._patches() if self._window.alive else ():
            if 0 <= y < len(lines):
                lines[y] = splice(lines[y], x, patch)
        return lines

    def _patches(self) -> Iterator[Patch]:
        style = style_option(self._expand, "display-panes-border-style", Target.of_pane(self.pane))
        areas = list(self._areas())
        for pane, area in areas:
            if not pane.floating:
                yield from self._draw_pane(pane, area)
        yield from self._draw_borders(style)
        for pane, area in areas:
            if pane.floating:
                frame = BoxFrame(area.cols + 2, style=style)
                box = [frame.top(), *[frame.around(blank(area.cols))] * area.rows, frame.bottom()]
                yield from (Patch(area.x - 1, y, line) for y, line in enumerate(box, area.y - 1))
                yield from self._draw_pane(pane, area)

    def _draw_borders(self, style: Style) -> Iterator[Patch]:
        window = self._window
        lines = [
            (axis, self._scaled(area)._replace(**{"cols" if axis is Axis.HORIZONTAL else "rows": 1}))
            for axis, area in marks.dividers(window.layout)
        ]
        if (status := pane_layout.tiled_status(window)) != "off":
            whole = self._scaled(Area(0, 0, window.cols, window.rows))
            edge = whole._replace(y=0 if status == "top" else whole.rows - 1, rows=1)
            yield from marks.draw_dividers([(Axis.VERTICAL, edge)], style)
        yield from marks.draw_dividers(lines, style)

    def _draw_pane(self, pane: Pane, area: Area) -> Iterator[Patch]:
        link, window = self._request.source, self._window
        if not (area.cols and area.rows):
            return
        if self.pane.cols >= window.cols and self.pane.rows >= window.rows:
            rows = [fit(parse_runs(row), area.cols) for row in pane.terminal.screen.sgr_rows()[: area.rows]]
        else:
            rows = glimpse(pane, area.cols, area.rows)
        yield from (Patch(area.x, y, row) for y, row in enumerate(rows, area.y))
        target = Target(link, pane) if Target(link, pane).valid else Target.of_pane(pane)
        yield from marks.draw_number(self._expand, target, area, in_mode=True)
        if area.rows > 1:
            caption = self._expand(pane.options.text("display-panes-format"), target)
            yield from marks.draw_caption(self._expand, target, area, caption)

    def _expand(self, template: str, target: Target) -> str:
        try:
            return self._tmux.expand(template, target)
        except ShimuxError as error:
            return f"<{error.message}>"

    def key(self, key: Key, client: Client | None, mouse: MouseEvent | None = None) -> None:
        name = key_name(key)
        if name in ("q", "Escape"):
            self.leave()
        elif self._request.choosing and not mouse:
            self._choose(marks.pane_with_key(self._window, key), client)
        elif self._request.choosing and mouse and name == "MouseDown1Pane" and (cell := mouse.in_pane(self.pane)):
            x, y = cell
            under = [pane for pane, at in self._areas() if 0 <= x - at.x < at.cols and 0 <= y - at.y < at.rows]
            if under:
                self._choose(under[-1], client)

    def _choose(self, pane: Pane | None, client: Client | None) -> None:
        if pane:
            pane_layout.unzoom(self._tmux.world, self.pane.window)
        self.leave()
        if pane and client:
            template, answers = self._request.template, [f"%{pane.id}"]
            commands = template.filled(answers) if isinstance(template, Commands) else fill_template(template, answers)
            self._tmux.start(commands, client.caller, None)
