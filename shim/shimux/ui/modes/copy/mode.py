"""A reader on a pane."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from shimux.state.mouse_event import MouseEvent
from shimux.state.pane_mode import PaneMode
from shimux.state.scroll_times import time_of
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.options.table import OPTIONS
from shimux.tmux_lang.styles import Look, parse_style
from shimux.tty import markup
from shimux.tty.lines import Line, columns, cut, splice
from shimux.ui.draw.option_styles import style_option, style_text
from shimux.ui.modes.copy import commands, drawing, numbering
from shimux.ui.modes.copy.dragging import Drag, follow_slider
from shimux.ui.modes.copy.pacing import Pacer, on_loop, pause
from shimux.ui.modes.copy.page import Page, Point
from shimux.ui.modes.copy.piping import pipe_to
from shimux.ui.modes.copy.reader import Reader, Settings
from shimux.ui.modes.copy.search import Search
from shimux.ui.modes.copy.variables import VARIABLES
from shimux_core.base import limits
from shimux_core.keys.mouse import WHEEL_DOWN, WHEEL_UP
from shimux_core.model import EventName, Pane, Target
from shimux_core.screen.protocol import Run, Screen, Style
from shimux_core.screen.widths import unmarked

_REFRESH_SECONDS = 0.1
_TO_THE_LAST_ROW = b"\x18\x1b\\\x1b[?6l\x1b[%dH"


class ReadingMode(PaneMode):
    """What copy mode and view mode share."""

    def __init__(self, tmux: Tmux, pane: Pane, screen: Screen) -> None:
        super().__init__(tmux.server, pane)
        self.tmux = tmux
        self.reader = Reader(Page(screen))
        self.exit_at_bottom = self.position_hidden = False
        self.numbers_shown: bool | None = None
        """Overrides `copy-mode-line-numbers`."""
        self.recentred: tuple[Point, int] | None = None
        self.repeat = 1
        """The count for the next command."""
        self.offset_at_entry: int = pane.terminal.offset
        self._call: CommandCall | None = None
        self._pacer = Pacer()
        self._decorating = False
        """The position indicator is being expanded, and may ask for the line that it is drawn on."""
        self._drag: Drag | None = None
        self._drawn: tuple[drawing.Palette, list[Line]] | None = None
        if pane.search_string is not None:
            self.reader.search = Search(pane.search_string, regex=True)
        self._read_options()

    def command(self, call: CommandCall, words: Sequence[str]) -> Waiting | None:
        count, self.repeat = self.repeat, 1
        return self._pacer.run(partial(self._run, call, words, count))

    def _run(self, call: CommandCall, words: Sequence[str], count: int) -> None:
        self._call = call
        self._read_options()
        event: MouseEvent | None = call.mouse
        if event and event.report.button not in (WHEEL_UP, WHEEL_DOWN) and (cell := self.cell_under(event)):
            self.reader.x, self.reader.y = cell
        try:
            commands.run(self, self.reader, words, count)
        finally:
            self._call = None
            self.redraw()

    def start_drag(self, event: MouseEvent) -> None:
        self._stop_drag()
        if cell := self.cell_under(event, last=True):
            self._drag = Drag(self, cell)
            event.client.start_drag(self._drag.update, self._drag.release)

    def cell_under(self, event: MouseEvent, last: bool = False) -> tuple[int, int] | None:
        cell = event.in_pane(self.pane, last)
        return cell and (max(0, cell[0] - self._indent), cell[1])

    @property
    def numbering(self) -> str:
        kind = self.pane.options.text("copy-mode-line-numbers")
        return "off" if self.numbers_shown is False else "default" if self.numbers_shown and kind == "off" else kind

    @property
    def position(self) -> tuple[int, int]:
        """What the indicator shows, and its limit."""
        reader = self.reader
        if self.numbering in numbering.FROM_THE_TOP:
            return reader.top + 1, reader.page.last + 1
        return reader.scroll, reader.page.history

    @property
    def _indent(self) -> int:
        """How far line numbers move the text to the right."""
        kind = self.numbering
        return numbering.gutter_width(self.reader, kind) - numbering.hidden_columns(self.reader, kind)

    def _stop_drag(self) -> None:
        if self._drag:
            self._drag.release()

    def _read_options(self) -> None:
        options, session = self.pane.options, Target.of_pane(self.pane).session
        vi = options.text("mode-keys") == "vi"
        self.reader.settings = Settings(vi, session.options.text("word-separators"), options.flag("wrap-search"))

    # As a pane's mode

    @property
    def key_table(self) -> str:
        return "copy-mode-vi" if self.pane.options.text("mode-keys") == "vi" else "copy-mode"

    @property
    def cursor(self) -> tuple[int, int]:
        return min(self.reader.x, self.reader.page.cols - 1) + self._indent, self.reader.y

    @property
    def scroll(self) -> tuple[int, int]:
        return self.reader.top, self.reader.page.history

    @on_loop
    def redraw(self) -> None:
        self._drawn = None
        super().redraw()

    @property
    def top_line_time(self) -> int:
        return 0

    def variable(self, name: str) -> str | int | bool | None:
        return VARIABLES[name](self)

    def lines(self) -> list[Line]:
        expand, reader, target = self.tmux.expand, self.reader, Target.of_pane(self.pane)
        palette = drawing.Palette(
            self._selection_look,
            *(
                style_option(expand, f"copy-mode-{name}-style", target)
                for name in ("match", "current-match", "mark", "current-line")
            ),
        )
        if self._drawn is None or (self._drawn[0] != palette and not self._pacer.busy):
            self._drawn = (palette, drawing.draw(reader, palette))
        lines = self._drawn[1].copy()
        if numbering.gutter_width(reader, kind := self.numbering):
            styles = (
                style_option(expand, f"copy-mode-{name}-number-style", target) for name in ("line", "current-line")
            )
            lines = numbering.numbered(lines, reader, kind, *styles)
        for y in {0, min(reader.y, len(lines) - 1)}:
            lines[y] = self._decorate(lines[y], y)
        return lines

    def _decorate(self, line: Line, y: int) -> Line:
        reader, cols, kind = self.reader, self.reader.page.cols, self.numbering
        if y == 0 and not self.position_hidden:
            template, target = self.pane.options.text("copy-mode-position-format"), Target.of_pane(self.pane)
            if kind in numbering.FROM_THE_TOP and template == OPTIONS["copy-mode-position-format"].default:
                template = template.replace("scroll_position}/#{history_size", "copy_position}/#{copy_position_limit")
            self._decorating = True
            try:
                text = self.tmux.expand(template, target)
                style = style_option(self.tmux.expand, "copy-mode-position-style", target)
            finally:
                self._decorating = False
            gutter = numbering.gutter_width(reader, kind)
            line = cut(line, 0, gutter) + markup.draw(text, cols - gutter, style, under=cut(line, gutter, cols)).line
        if y == reader.y and reader.x == cols:
            line = splice(line, cols - 1, (Run("$", drawing.end_style(reader, self._selection_look)),))
        return line

    @property
    def _selection_look(self) -> Look:
        return (
            parse_style(style_text(self.tmux.expand, "copy-mode-selection-style", Target.of_pane(self.pane))) or Look()
        )

    def text_at(self, kind: str, x: int, y: int) -> str:
        return self.text_of(kind, max(0, x - self._indent), y)

    def text_of(self, kind: str, x: int, y: int) -> str:
        page, point = self.reader.page, Point(self.reader.top + y, x)
        if kind == "word":
            return page.word_at(point, self.reader.settings.separators)
        return self._line_as_drawn(y) if kind == "line" else page.link_at(point)

    def _line_as_drawn(self, y: int) -> str:
        """With the position indicator, and the `$` of a cursor beyond the last column."""
        reader = self.reader
        row, cols = reader.page[reader.top + y], reader.page.cols
        if self._decorating or not (y == 0 or (y == reader.y and reader.x == cols)):
            return row.between(0, row.length)
        cells = [*row.cells, *" " * cols][:cols]
        gap = Style(link="gap")
        x = 0
        for text, style in self._decorate((Run(" " * cols, gap),), y):
            if style != gap:
                if text == "$" and row.shown[x : x + 1] == [""] and cells[x - 1] == row.at(x - 1):
                    cells[x - 1] = " "  # The other half of a wide character.
                cells[x : x + columns(text)] = [unmarked(text), *[""] * (columns(text) - 1)]
            x += columns(text)
        return "".join(cells).rstrip(" ")

    def resized(self) -> None:
        if waiting := self._pacer.run(self._follow_size):
            self.server.spawn(waiting)

    def _follow_size(self) -> None:
        self.reader.resize(self.pane.cols, self.pane.rows)
        self.redraw()

    def closed(self) -> None:
        self._pacer.abandon()
        self._stop_drag()

    # As the host of commands

    @on_loop
    def leave(self) -> None:
        super().leave()

    def refresh(self) -> None:
        return

    @property
    def refreshing(self) -> bool:
        return False

    def keep_refreshing(self, on: bool) -> None:
        return

    @on_loop
    def scroll_to_mouse(self, exit_at_bottom: bool) -> None:
        if self._call and self._call.mouse:
            follow_slider(self, self._call.mouse)
            if exit_at_bottom and self.reader.scroll == 0:
                self.leave()

    @on_loop
    def begin_selection(self) -> None:
        if self._call and self._call.mouse:
            self.start_drag(self._call.mouse)
        else:
            self.reader.whole_rows, self.reader.unit = None, "char"
            self.reader.begin_selection()

    @on_loop
    def expand(self, template: str) -> str:
        assert self._call is not None
        return self._call.expand(template)

    @on_loop
    def remember_search(self, text: str) -> None:
        if self.pane.search_string != text:
            self.pane.search_string = text

    def copy(self, text: str, prefix: str | None, clipboard: bool, buffer: bool) -> None:
        data = text.encode(errors="surrogateescape")
        if clipboard:
            on_loop(self._set_clipboard)(data)
        if buffer:
            buffers = on_loop(lambda: self.server.buffers)()
            step = on_loop(buffers.write_file(data).__next__)
            while (file := step()) is None:
                pause(now=True)
            on_loop(buffers.add)(data, prefix, file)

    @on_loop
    def append(self, text: str) -> None:
        data, buffers = text.encode(errors="surrogateescape"), self.server.buffers
        self._set_clipboard(data)
        top = buffers.top()
        buffers.set(top.name if top else None, (top.data if top else b"") + data)

    def pipe(self, text: str, command: str) -> None:
        assert self._call is not None
        if command := command or self.server.world.server_options.text("copy-command"):
            pipe_to(self._call, command, text)

    def _set_clipboard(self, data: bytes) -> None:
        server, window = self.server, self.pane.window
        if server.world.server_options.text("set-clipboard") != "off":
            for client in server.clients:
                if client.target.window is window:
                    client.set_clipboard(data)
            server.world.emit(EventName.PANE_SET_CLIPBOARD, window=window, pane=self.pane)


class CopyMode(ReadingMode):
    """The mode of `copy-mode`. It reads a copy of the screen, so the program keeps running."""

    name = "copy-mode"

    def __init__(self, tmux: Tmux, pane: Pane, source: Pane) -> None:
        self._source = source
        self._stop_following: Callable[[], None] | None = None
        self._refresh_timer: asyncio.TimerHandle | None = None
        screen = self._copy_of(tmux, source)
        super().__init__(tmux, pane, screen)
        cursor = screen.cursor
        self.reader.x, self.reader.y = cursor.x + cursor.pending_wrap + cursor.outside, cursor.y
        if source is not pane:
            self.reader.resize(pane.cols, pane.rows)
        self.reader.first_cursor = self.reader.cursor

    @property
    def top_line_time(self) -> int:
        return time_of(self._times, self.reader.page.screen, -self.reader.scroll)

    def _follow_size(self) -> None:
        """The copy is rewrapped and loses no rows. A lower screen drops those below its cursor."""
        page = self.reader.page
        if (page.cols, page.rows) != (self.pane.cols, self.pane.rows):
            page.screen.adopt_alternate()
            page.screen.feed(_TO_THE_LAST_ROW % page.rows)
        super()._follow_size()

    @on_loop
    def refresh(self) -> None:
        if self._source.alive:
            screen = self._copy_of(self.tmux, self._source)
            screen.resize(self.reader.page.cols, self.reader.page.rows)
            self.reader.replace_page(Page(screen))
            self.offset_at_entry: int = self.pane.terminal.offset

    @property
    def refreshing(self) -> bool:
        return self._stop_following is not None

    @on_loop
    def keep_refreshing(self, on: bool) -> None:
        if self._stop_following:
            self._stop_following()
        if self._refresh_timer:
            self._refresh_timer.cancel()
        self._refresh_timer = None
        self._stop_following = self.server.world.pane_output.subscribe(self._refresh_soon) if on else None
        if on:
            self._refresh_soon(self._source)

    def _refresh_soon(self, pane: Pane) -> None:
        if pane is self._source and self._refresh_timer is None:
            self._refresh_timer = asyncio.get_running_loop().call_later(_REFRESH_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        """The view follows the output only while the cursor is at the bottom. A selection holds it up."""
        self._refresh_timer, reader = None, self.reader
        if reader.selection or self._pacer.busy:
            self._refresh_soon(self._source)
            return
        top, following = reader.top, reader.scroll == 0 and reader.y >= reader.page.screen.cursor.y
        self.refresh()
        if following:
            reader.y = max(reader.y, reader.page.screen.cursor.y)
        else:
            reader.scroll_to(reader.page.history - top)
        self.redraw()

    def closed(self) -> None:
        self.keep_refreshing(False)
        super().closed()

    def _copy_of(self, tmux: Tmux, source: Pane) -> Screen:
        screen = source.terminal.screen.copy()
        self._times = tmux.server.clients.scroll_times.of(source)
        # Making it narrower must not push rows out.
        screen.set_history_limit(limits.MAX_HISTORY_ROWS)
        return screen
