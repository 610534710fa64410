"""Acts on the sequences that the scanner singles out, as tmux would."""

import re

from shimux_core.screen import charsets, reports
from shimux_core.screen import state as modes
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, MARK_ROW, ORIGIN, WRAP, Grid
from shimux_core.screen.protocol import Bell, Event, Mark, Passthrough
from shimux_core.screen.requests import STACK_DEPTH, Requests
from shimux_core.screen.scanner import Scanner, Sequence
from shimux_core.screen.state import State

_COLUMN_MODE, _SAVE_CURSOR = 3, 1048
_RESET_DRAWING = b"\x1b[0m\x1b]8;;\x1b\\\x1b[4l\x1b[?6l\x1b[?7h\x1b[?25h\x1b[r"


class Controls(Requests):
    """Handles the control sequences that do not draw, and passes the rest of the output to the grid."""

    def __init__(self, grid: Grid, state: State, scanner: Scanner) -> None:
        super().__init__(state)
        self.grid = grid
        self.scanner = scanner

    def feed(self, data: bytes) -> list[Event]:
        events: list[Event] = []
        self.events = events
        rang = False
        for piece in self.scanner.scan(data):
            if not isinstance(piece, bytes):
                self._sequence(piece)
                continue
            if not rang and b"\x07" in piece and b"\x07" in re.sub(rb"\x1b\]8;[^\x07\x1b]*\x07", b"", piece):
                rang = True
                events.append(Bell())
            state = self.state
            if state.charset or state.saved_charset or b"\x0e" in piece:
                piece, state.charset, state.saved_charset = charsets.translate(
                    piece, state.charset, state.saved_charset
                )
            self.grid.write(piece, not state.own_tab_stops)
        return events

    def reset(self) -> None:
        self.grid.write(_RESET_DRAWING + b"\x1b7")
        if self.state.own_tab_stops:
            stops = b"".join(b"\x1b[%dG\x1bH" % (x + 1) for x in range(8, self.grid.cols, 8))
            self.grid.write(b"\x1b[3g" + stops + b"\r")
        self.state = self.state.after_reset()
        self._clear_screen()

    def _sequence(self, sequence: Sequence) -> None:
        kind, body, terminator = sequence
        match kind:
            case "[":
                self._csi(body)
            case "]" if body.startswith((b"133;A", b"133;C")):
                self.grid.write(MARK_ROW[Mark.PROMPT if body[4:5] == b"A" else Mark.OUTPUT].encode())
            case "]" | "k" | "_":
                self.string(kind, body, terminator)
            case "=" | ">":
                self.state.switch(modes.APPLICATION_KEYPAD, kind == "=")
            case "(" | ")":
                slot = charsets.G0 if kind == "(" else charsets.G1
                self.state.charset = self.state.charset | slot if body == b"0" else self.state.charset & ~slot
            case "c":
                self.reset()
            case "H":
                self._change_tab_stops(b"\x1bH")
            case "Z":
                self.reply(reports.DEVICE_ATTRIBUTES)
            case "P" if body.startswith(b"tmux;"):
                self.events.append(Passthrough(body[5:].replace(b"\x1b\x1b", b"\x1b")))
            case "P" if body.startswith(b"$q"):
                self.reply(reports.answer_setting(body[2:], self.state))

    def _csi(self, body: bytes) -> None:
        command = body.translate(None, b"0123456789;").decode()
        numbers = [min(int(number or 0), 65535) for number in body.strip(command.encode()).split(b";")]
        first = numbers[0]
        state, grid = self.state, self.grid
        match command:
            case "?h" | "?l":
                for number in numbers:
                    self._set_mode(number, command == "?h")
            case "h" | "l":
                if INSERT in numbers:
                    grid.write(b"\x1b[4" + command.encode())
                if modes.CURSOR_VERY_VISIBLE in numbers:
                    state.switch(modes.CURSOR_VERY_VISIBLE, command == "l")
            case "J":
                self._erase_display(first)
            case "g":
                self._change_tab_stops(b"\x1b[%dg" % first)
            case "b":
                # Unbounded, a few bytes could keep the engine busy for seconds.
                grid.write(b"\x1b[%db" % min(first, grid.cols - grid.cursor[0]))
            case " q" if first <= 6:
                state.cursor_style = first
                if first:
                    state.switch(modes.CURSOR_BLINK, first % 2 == 1)
            case ">m" | ">n" if first == 4:
                state.modify_other_keys = numbers[1] if command == ">m" and numbers[1:2] in ([1], [2]) else 0
            case ">u" | "<u" | "=u" | "?u" if not state.offers_kitty:
                pass
            case ">u" | "<u" | "=u":
                self._kitty_keyboard(command[0], first, numbers[1] if len(numbers) > 1 else 1)
            case "t" if first in (22, 23) and numbers[1:2] != [1]:
                (self.push_title if first == 22 else self.pop_title)()
            case _:
                self.reply(reports.answer_csi(command, first, grid, state))

    def _set_mode(self, number: int, on: bool) -> None:
        if number in modes.SWITCHES:
            self.state.switch(number, on)
        elif number in modes.MOUSE_TRACKING or (number == 1001 and not on):
            self.state.mouse_tracking = number if on else 0
        elif number in modes.ALTERNATE_SCREEN:
            self._switch_screen(on, with_cursor=number == 1049)
        elif number in (ORIGIN, WRAP, CURSOR_VISIBLE):
            self.grid.write(b"\x1b[?%d%b" % (number, b"h" if on else b"l"))
        elif number == _SAVE_CURSOR:
            self.grid.write(b"\x1b7" if on else b"\x1b8")
        elif number == _COLUMN_MODE:
            self.grid.write(b"\x1b[H")
            self._clear_screen()

    def _switch_screen(self, on: bool, with_cursor: bool) -> None:
        grid = self.grid
        if on == grid.alternate or (on and not self.state.allows_alternate):
            return
        if on and with_cursor:
            x, y, pending_wrap = grid.cursor
            self.state.saved_cursor = (x + pending_wrap, y)
        grid.set_alternate(on, with_cursor and self.state.saved_cursor is not None)
        self.state.kitty_alternate = [0]

    def _erase_display(self, how: int) -> None:
        if how == 2 or (how == 0 and self.grid.cursor == (0, 0, False)):
            self._clear_screen()
        elif how == 3:
            self.grid.clear_history()
        elif how < 2:
            self.grid.write(b"\x1b[%dJ" % how)

    def _clear_screen(self) -> None:
        if self.state.scrolls_on_clear and not self.grid.alternate:
            self.grid.scroll_away()
        self.grid.write(b"\x1b[2J")

    def _change_tab_stops(self, sequence: bytes) -> None:
        self.grid.write(sequence)
        self.state.own_tab_stops = self.grid.tab_stops != list(range(8, self.grid.cols, 8))

    def _kitty_keyboard(self, action: str, number: int, how: int) -> None:
        stack = self.state.kitty_stack(self.grid.alternate)
        flags = number & 31
        if action == ">":
            stack[:] = [*stack, flags][-STACK_DEPTH:]
        elif action == "<":
            stack[:] = stack[: -max(number, 1)] or [0]
        else:
            stack[-1] = stack[-1] | flags if how == 2 else stack[-1] & ~flags if how == 3 else flags
