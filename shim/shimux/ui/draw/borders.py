"""All of a window that is not a pane's content: borders, their status lines, scrollbars, and the space around it."""

from __future__ import annotations

from typing import NamedTuple

from shimux.state.client import Client
from shimux.tty import markup
from shimux.tty.lines import Line, blank, columns, cut, splice
from shimux.ui.draw.option_styles import style_option
from shimux.ui.draw.scrollbar import scrollbar_of
from shimux_core.model import Pane, Target, pane_layout
from shimux_core.screen.protocol import PLAIN, Attr, Run, Style

# By the neighbours that are borders too: left 8, right 4, above 2, below 1.
_GLYPHS = {
    "single": "·│││─┌└├─┐┘┤─┬┴┼",
    "double": "·║║║═╔╚╠═╗╝╣═╦╩╬",
    "heavy": "·┃┃┃━┏┗┣━┓┛┫━┳┻╋",
    "simple": ".|||-+++-+++-+++",
    "spaces": " " * 16,
    "none": " " * 16,
}


class _Frame(NamedTuple):
    """The border around one pane and its scrollbar. The sides are inclusive, and -1 beyond the window's edge."""

    pane: Pane
    left: int
    top: int
    right: int
    bottom: int

    def cells(self) -> list[tuple[int, int]]:
        across = [(x, y) for y in (self.top, self.bottom) for x in range(self.left, self.right + 1)]
        return across + [(x, y) for x in (self.left, self.right) for y in range(self.top + 1, self.bottom)]


def _frame_of(pane: Pane) -> _Frame:
    left, right = pane.x, pane.x + pane.cols
    if bar := scrollbar_of(pane):
        left, right = min(left, bar.x), max(right, bar.x + bar.width)
    return _Frame(pane, left - 1, pane.y - 1, right, pane.y + pane.rows)


def draw_borders(client: Client, cols: int, rows: int) -> list[Line]:
    """That many rows and columns, counted from the window's corner. Where panes are, they hold filler."""
    return _Borders(client).draw(cols, rows)


class _Borders:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._link, self._active = client.target
        self._window = window = self._link.window
        floats = window.shown_floats
        self._frames = [_frame_of(pane) for pane in window.panes if pane.visible and pane not in floats]
        self._status = pane_layout.shown_status(window)
        self._kind = window.options.text("pane-border-lines")
        self._indicators = window.options.text("pane-border-indicators")
        self._styles: dict[tuple[Pane, bool], Style] = {}
        self._owners: dict[tuple[int, int], list[Pane]] = {}
        """The panes that each border cell touches, the active one first."""
        first = self._window.panes.index(window.active)
        for frame in sorted(
            self._frames, key=lambda frame: (window.panes.index(frame.pane) - first) % len(window.panes)
        ):
            for cell in frame.cells():
                self._owners.setdefault(cell, []).append(frame.pane)

    def draw(self, cols: int, rows: int) -> list[Line]:
        marks: list[dict[int, Run]] = [{} for _ in range(rows)]
        for x, y in self._owners:
            if 0 <= x < cols and 0 <= y < rows and not self._is_open_end(x, y):
                marks[y][x] = self._border_cell(x, y)
        if self._indicators in ("arrows", "both") and self._active not in self._window.shown_floats:
            self._add_arrows(marks)
        outside = self._filler(inside=False)
        lines = [_join(row, cols, outside) for row in marks]
        if not self._frames:
            text, style = self._filler(inside=True)
            lines[: self._window.rows] = [
                splice(line, 0, (Run(text * self._window.cols, style),)) for line in lines[: self._window.rows]
            ]
        for frame in self._frames if self._status != "off" else ():
            y = frame.top if self._status == "top" else frame.bottom
            if 0 <= y < rows:
                lines[y] = self._add_status(lines[y], frame)
        return lines

    def _filler(self, inside: bool) -> Run:
        """One cell of what no pane covers."""
        fill = self._window.options.text("fill-character")
        if len(fill) > 1 and "#" in fill:
            extra = {"is_inside": int(inside), "is_outside": int(not inside)}
            return markup.draw(self._client.expand(fill, self._client.target, extra), 1).line[0]
        if columns(fill) != 1 or not fill.isprintable():
            fill = " " if inside else _GLYPHS.get(self._kind, _GLYPHS["single"])[0]
        return Run(fill)

    def _is_open_end(self, x: int, y: int) -> bool:
        """Status lines at the bottom of panes are the window's lower border too."""
        return self._status == "bottom" and y >= self._window.rows

    def _joins(self, x: int, y: int) -> bool:
        if x < 0 or y < 0:
            return x < 0 or self._status != "top"
        return (x, y) in self._owners and not self._is_open_end(x, y)

    def _border_cell(self, x: int, y: int) -> Run:
        owners = self._owners[x, y]
        outer = x >= self._window.cols or y >= self._window.rows
        if self._kind == "number":
            glyph = "*" if outer else str(owners[0].index % 10)
        else:
            joins = self._joins(x - 1, y) << 3 | self._joins(x + 1, y) << 2
            glyph = _GLYPHS[self._kind][joins | self._joins(x, y - 1) << 1 | self._joins(x, y + 1)]
        if outer:
            return Run(glyph)
        style = self._style(owners[0], self._claims(self._active, x, y))
        marked = self._client.world.marked
        if marked and marked.link is self._link and self._claims(marked.pane, x, y):
            style = style._replace(attrs=style.attrs ^ Attr.REVERSE)
        return Run(glyph, style)

    def _claims(self, pane: Pane, x: int, y: int) -> bool:
        """Of two panes, each has half of the border between them, or it would not show which is active."""
        owners = self._owners[x, y]
        halved = len(self._frames) == len(owners) == 2
        if pane not in owners or not halved or self._indicators not in ("colour", "both"):
            return pane in owners
        if self._frames[0].top == self._frames[1].top:
            return y >= pane.y + pane.rows or (y <= pane.rows // 2) == (pane.x < x)
        return self._status != "off" or (x <= pane.cols // 2) == (pane.y < y)

    def _style(self, pane: Pane, active: bool) -> Style:
        if (pane, active) not in self._styles:
            name = "pane-active-border-style" if active else "pane-border-style"
            self._styles[pane, active] = style_option(self._client.expand, name, Target(self._link, pane))
        return self._styles[pane, active]

    def _add_arrows(self, marks: list[dict[int, Run]]) -> None:
        pane, left, top, right, bottom = _frame_of(self._active)
        for x, y, arrow in (
            (pane.x + 1, top, "↓"),
            (pane.x + 1, bottom, "↑"),
            (left, pane.y + 1, "→"),
            (right, pane.y + 1, "←"),
        ):
            if 0 <= y < len(marks) and x in marks[y] and self._takes_arrow(x, y):
                marks[y][x] = Run(arrow, marks[y][x].style)

    def _takes_arrow(self, x: int, y: int) -> bool:
        claimed = (x, y) not in self._owners or self._claims(self._active, x, y)
        return claimed and not self._is_under_status(x, y)

    def _is_under_status(self, x: int, y: int) -> bool:
        return self._status != "off" and any(
            y == (frame.top if self._status == "top" else frame.bottom) and frame.pane.x + 2 <= x < frame.right
            for frame in self._frames
        )

    def _add_status(self, line: Line, frame: _Frame) -> Line:
        pane = frame.pane
        y = frame.top if self._status == "top" else frame.bottom
        return _with_status(self._client, line, 0, y, frame, self._style(pane, pane is self._active))


def _with_status(client: Client, line: Line, left: int, y: int, frame: _Frame, style: Style) -> Line:
    """The line begins at column `left` of the window's row `y`."""
    pane = frame.pane
    x, width = pane.x + 2, frame.right - frame.left - 3
    if width < 2:
        return line
    text = client.expand(pane.options.text("pane-border-format"), Target(client.target.link, pane), time=True)
    under = tuple(Run(run.text, style) for run in cut(line, x - left, x - left + width))
    drawn = markup.draw(text, width, style, under)
    client.border_ranges |= {(pane, x + at, y): name for name, start, end in drawn.ranges for at in range(start, end)}
    return splice(line, x - left, drawn.line)


def draw_box(client: Client, pane: Pane) -> tuple[int, int, list[Line]]:
    """A floating pane's border around blanks, with the column and row of its corner."""
    frame, kind, target = _frame_of(pane), pane.options.text("pane-border-lines"), Target(client.target.link, pane)
    active = pane is client.active_pane
    unmarked = style_option(client.expand, "pane-active-border-style" if active else "pane-border-style", target)
    style = unmarked._replace(attrs=unmarked.attrs ^ Attr.REVERSE) if client.world.marked == target else unmarked
    glyphs, cols = _GLYPHS.get(kind) or str(pane.index % 10) * 16, frame.right - frame.left - 1
    side = (Run(glyphs[0b0011], style),)
    top: Line = (Run(glyphs[0b0101] + glyphs[0b1100] * cols + glyphs[0b1001], style),)
    bottom: Line = (Run(glyphs[0b0110] + glyphs[0b1100] * cols + glyphs[0b1010], style),)
    middle = [side + blank(cols) + side] * pane.rows
    if active and pane.options.text("pane-border-indicators") in ("arrows", "both"):
        at = pane.x + 1 - frame.left
        top, bottom = splice(top, at, (Run("↓", style),)), splice(bottom, at, (Run("↑", style),))
        middle[1:2] = [(Run("→", style), *blank(cols), Run("←", style))] * (pane.rows > 1)
    status = pane.options.text("pane-border-status")
    if status.startswith("top"):
        top = _with_status(client, top, frame.left, frame.top, frame, unmarked)
    elif status.startswith("bottom"):
        bottom = _with_status(client, bottom, frame.left, frame.bottom, frame, unmarked)
    return frame.left, frame.top, [top, *middle, bottom]


def _join(marks: dict[int, Run], cols: int, fill: Run) -> Line:
    runs: list[Run] = []
    end = 0
    for x in sorted(marks):
        if x > end:
            runs.append(Run(fill.text * (x - end), fill.style))
        if runs and x == end and runs[-1].style == marks[x].style:
            runs[-1] = Run(runs[-1].text + marks[x].text, marks[x].style)
        else:
            runs.append(marks[x])
        end = x + 1
    return (*runs, Run(fill.text * (cols - end), fill.style)) if end < cols else tuple(runs)


def draw_scrollbar(client: Client, pane: Pane) -> tuple[int, list[Line]] | None:
    """Its column in the window, and its rows with their padding."""
    if (bar := scrollbar_of(pane)) is None:
        return None
    trough = style_option(client.expand, "pane-scrollbars-style", Target(client.target.link, pane))
    slider = Style(trough.bg, trough.fg)
    on_left, padding = bar.x < pane.x, blank(bar.padding, PLAIN)
    cells = [blank(bar.width, slider if 0 <= y - bar.slider_y < bar.slider_rows else trough) for y in range(pane.rows)]
    return (
        (bar.x, [row + padding for row in cells])
        if on_left
        else (bar.x - bar.padding, [padding + row for row in cells])
    )
