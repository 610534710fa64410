"""Composing a client's frame from the present state.

The backdrop (status lines and borders) is made again only after `invalidate`. Between those times a frame costs
little more than the rows of panes that changed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shimux.state.client import Client
from shimux.state.overlay import Prompt
from shimux.state.pane_mode import mode_of
from shimux.state.theme import own_colors, theme_of
from shimux.state.viewport import Viewport
from shimux.tmux_lang.styles import Look, color_value, parse_style
from shimux.tty import markup
from shimux.tty.lines import Line, cut, fit, splice
from shimux.ui.draw import status
from shimux.ui.draw.borders import draw_borders, draw_box, draw_scrollbar
from shimux.ui.draw.option_styles import style_text
from shimux.ui.draw.pane_view import Dimming, PaneView, Tint
from shimux.ui.draw.scrollbar import hides_itself, reveal
from shimux_core.model import Pane, Target, Window, geometry, pane_layout
from shimux_core.screen.protocol import Colors, Cursor, Style

HIDDEN = Cursor(0, 0, visible=False)


class Frame(NamedTuple):
    """The lines and the cursor that a client's terminal should show."""

    lines: list[Line]
    cursor: Cursor
    incomplete: bool
    """A program is in the middle of a synchronized update, and its last whole frame stands in."""


class _PaneRow(NamedTuple):
    view: PaneView
    y: int


class Scene:
    """Composes one client's frames."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._views: dict[Pane, PaneView] = {}
        self._made_for: tuple[Window, Viewport, list[Colors]] | None = None
        self._status: list[Line] = []
        self._plan: list[list[Line | _PaneRow]] = []
        """For each row of the window that shows: pieces of backdrop, and rows of panes."""
        self._above: dict[int, list[tuple[int, Line | _PaneRow]]] = {}
        """For the same rows: what lies over them from which column, back to front."""
        self._rows: list[Line] = []
        self._banner: tuple[int, Line, Cursor] | None = None
        self._pane_prompts: dict[Pane, tuple[int, Line, Cursor]] = {}

    def invalidate(self) -> None:
        self._made_for = None

    def compose(self) -> Frame:
        client = self._client
        window, active = (target := client.target).window, target.pane
        # Only a cropped view moves without `invalidate`, as it follows the cursor.
        view = self._made_for[1] if self._made_for and not self._made_for[1].cropped else client.viewport
        stale: set[int] = set()
        basis = (window, view, [pane.terminal.screen.colors for pane in window.panes])
        # A scrollbar changes with its pane's history.
        if self._made_for != basis or window.options.get("pane-scrollbars") != "off":
            view = client.viewport
            self._make_backdrop(window, view)
            self._made_for, stale = (window, view, basis[2]), set(range(view.rows))
        cover = client.message or client.prompt or client.overlay
        for shown in self._views.values():
            stale.update(shown.pane.y + y - view.y for y in shown.update(bool(cover and cover.freezes_panes)))
        for y in stale:
            if 0 <= y < view.rows:
                self._rows[y] = self._compose_row(y, view)

        lines = self._status + self._rows if view.top else self._rows + self._status
        cursor = self._pane_cursor(active, view)
        for pane, (x, line, place) in self._pane_prompts.items():
            lines[place.y] = splice(lines[place.y], x, line)
            cursor = place if pane is active else cursor
        if self._banner:
            x, line, cursor = self._banner
            lines[cursor.y] = splice(lines[cursor.y], x, line)
        if overlay := client.overlay:
            for x, y, patch in overlay.draw():
                if 0 <= y < len(lines):
                    lines[y] = splice(lines[y], x, patch)
            cursor = overlay.cursor or HIDDEN
        return Frame(lines, cursor, any(shown.held for shown in self._views.values()))

    def _make_backdrop(self, window: Window, view: Viewport) -> None:
        client = self._client
        drawn = status.draw_status(client)
        self._status, client.status_ranges = [line for line, _ in drawn], [ranges for _, ranges in drawn]
        self._views = {pane: self._view_of(pane) for pane in window.panes if pane.visible}
        self._pane_prompts = dict(self._draw_pane_prompts(view))
        self._banner = self._make_banner()
        client.border_ranges, floats = {}, window.shown_floats
        backdrop = draw_borders(client, max(view.x + view.cols, window.cols), view.y + view.rows)
        in_row: list[list[PaneView]] = [[] for _ in backdrop]
        for pane, shown in sorted(self._views.items(), key=lambda item: item[0].x):
            if pane in floats:
                continue
            bar = draw_scrollbar(client, pane) if pane_layout.shows_scrollbar(pane) else None
            for y in range(pane.y, min(pane.y + pane.rows, len(backdrop))):
                in_row[y].append(shown)
                if bar:
                    backdrop[y] = splice(backdrop[y], bar[0], bar[1][y - pane.y])
        self._plan = [_plan_row(backdrop[y], in_row[y], y) for y in range(view.y, len(backdrop))]
        self._rows, self._above = [()] * view.rows, {}
        for pane in self._views:
            if pane not in floats and hides_itself(pane):
                self._lay_scrollbar_over(view, pane)
        for pane in reversed(floats):
            if pane.border:
                self._lay_over(view, *draw_box(client, pane))
            self._lay_over(view, pane.x, pane.y, [_PaneRow(self._views[pane], y) for y in range(pane.rows)])
            self._lay_scrollbar_over(view, pane)

    def _lay_scrollbar_over(self, view: Viewport, pane: Pane) -> None:
        if hides_itself(pane):
            mode = mode_of(pane)
            scroll = mode.scroll if mode else None
            if scroll and scroll != self._views[pane].scroll:
                reveal(self._client.server, pane)
            self._views[pane].scroll = scroll
            if not pane.scrollbar_revealed:
                return
        if bar := draw_scrollbar(self._client, pane):
            self._lay_over(view, bar[0], pane.y, bar[1])

    def _lay_over(self, view: Viewport, x: int, top: int, rows: Sequence[Line | _PaneRow]) -> None:
        for y, row in enumerate(rows, top - view.y):
            self._above.setdefault(y, []).append((x, row))

    def _make_banner(self) -> tuple[int, Line, Cursor] | None:
        """The message or prompt, with its first column."""
        client = self._client
        # A pane's prompt that has the keys must show somewhere.
        prompt = client.prompt if client.prompt and client.prompt.pane not in self._pane_prompts else None
        if not (client.message or prompt):
            return None
        (left, width), y = status.message_span(client), status.message_row(client)
        if client.message:
            row = y if client.viewport.top else y - client.rows + len(self._status)
            under = cut(self._status[row], left, left + width) if 0 <= row < len(self._status) else None
            return left, status.draw_message(client, client.message.text, width, under), Cursor(0, y, False)
        assert prompt is not None
        return _draw_prompt(prompt, left, y, width)

    def _draw_pane_prompts(self, view: Viewport) -> Iterator[tuple[Pane, tuple[int, Line, Cursor]]]:
        """Those that are in view."""
        client = self._client
        for pane in self._views:
            if prompt := client.server.clients.pane_prompts.shown_to(client, pane):
                x = pane.x - view.x
                y = pane.y - view.y + (0 if client.options.text("status-position") == "top" else pane.rows - 1)
                if 0 <= y < view.rows and 0 <= x < view.cols:
                    yield pane, _draw_prompt(prompt, x, y + view.top, min(pane.cols, view.cols - x))

    def _view_of(self, pane: Pane) -> PaneView:
        shown, tint, notice = self._views.get(pane), self._tint_of(pane), self._notice_of(pane)
        if shown and (shown.size, shown.tint, shown.notice) == ((pane.cols, pane.rows), tint, notice):
            return shown
        return PaneView(pane, tint, notice)

    def _notice_of(self, pane: Pane) -> Line:
        if not pane.dead:
            return ()
        text = self._client.expand(pane.options.text("remain-on-exit-format"), Target(self._client.target.link, pane))
        line = markup.draw(text, pane.cols).line
        return line if "theme" in text and any(run.text.strip() for run in line) else ()

    def _tint_of(self, pane: Pane) -> Tint:
        client = self._client
        target = Target(client.target.link, pane)
        look = Look()
        own, active = pane.terminal.screen.colors, pane is pane.window.active
        if active:
            look = parse_style(style_text(client.expand, "window-style", target)) or look
        # The program's own colours give way only to the last style that applies.
        under = look.style._replace(fg=own.foreground or look.style.fg, bg=own.background or look.style.bg)
        last = style_text(client.expand, "window-active-style" if active else "window-style", target)
        look = parse_style(last, under) or look._replace(style=under)
        style, dimming = look.style, Dimming(look.dim, own_colors(client), theme_of(client)) if look.dim else None
        named = pane.options.get("pane-colours")
        entries = named.items() if isinstance(named, dict) else ()
        palette = {index: color_value(name) for index, name in entries if isinstance(index, int)}
        return Tint(Style(style.fg, style.bg), palette, dimming)

    def _compose_row(self, y: int, view: Viewport) -> Line:
        line: Line = ()
        for piece in self._plan[y]:
            line += piece.view.lines[piece.y] if isinstance(piece, _PaneRow) else piece
        for x, piece in self._above.get(y, ()):
            line = splice(line, x, piece.view.lines[piece.y] if isinstance(piece, _PaneRow) else piece)
        return cut(line, view.x, view.x + view.cols) if view.cropped else line

    def _pane_cursor(self, pane: Pane, view: Viewport) -> Cursor:
        cursor = self._views[pane].cursor
        x, y = pane.x + cursor.x - view.x, pane.y + cursor.y - view.y
        if pane.window.floats and geometry.pane_at(pane.window, x + view.x, y + view.y) is not pane:
            return HIDDEN
        return cursor._replace(x=x, y=y + view.top) if 0 <= x < view.cols and 0 <= y < view.rows else HIDDEN


def _draw_prompt(prompt: Prompt, left: int, y: int, width: int) -> tuple[int, Line, Cursor]:
    line, x = prompt.draw(width)
    return left, fit(line, width), Cursor(left + min(x, width - 1), y)


def _plan_row(backdrop: Line, views: list[PaneView], y: int) -> list[Line | _PaneRow]:
    pieces: list[Line | _PaneRow] = []
    x = 0
    for shown in views:
        pieces += [cut(backdrop, x, shown.pane.x), _PaneRow(shown, y - shown.pane.y)]
        x = shown.pane.x + shown.pane.cols
    return [piece for piece in (*pieces, cut(backdrop, x, 1 << 30)) if piece]
