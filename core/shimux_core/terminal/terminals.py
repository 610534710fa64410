"""All terminals of a server, and the sharing of its time among them."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator

from shimux_core.base import limits
from shimux_core.base.broadcast import Broadcast
from shimux_core.keeper.protocol import Message
from shimux_core.screen import make_screen
from shimux_core.screen.protocol import ClipboardQuery, ColorQuery
from shimux_core.terminal.description import TerminalNotes
from shimux_core.terminal.ended import EndedTerminals
from shimux_core.terminal.link import KeeperLink
from shimux_core.terminal.read_budget import SLICE_SECONDS
from shimux_core.terminal.recovery import installation, recover_screens
from shimux_core.terminal.terminal import Terminal
from shimux_core.terminal.values import Launch, check_size

_SETTLE_SECONDS = 1.0
_SECONDS_PER_CELL = {True: 2e-8, False: 2e-6}
"""Generous, by whether the engine shares its history; the others also copy all of it for a capture."""


class Terminals:
    """Every terminal of the server, fed in rotation.

    Make it inside the running loop. After a restart it has every terminal again, with its screen, on return.

    Nothing is announced before the loop's next turn, so subscribe to recovered terminals before the first `await`.
    """

    def __init__(self, link: KeeperLink) -> None:
        self.started: Broadcast[tuple[Terminal, Launch]] = Broadcast()
        """On a spawn or respawn, before any output of the new program."""
        self.released: Broadcast[Terminal] = Broadcast()
        self.answer_clipboard: Callable[[ClipboardQuery, bytes | None], bytes] = lambda *_: b""
        """What a program gets when it asks for the clipboard."""
        self.answer_color: Callable[[int, ColorQuery], bytes] = lambda *_: b""
        """The same for a color, given the terminal's id."""
        self.ended = EndedTerminals()
        self._link = link
        self._loop = asyncio.get_running_loop()
        self._all: dict[int, Terminal] = {}
        self._behind: OrderedDict[int, Terminal] = OrderedDict()
        self._turn_coming = False
        self._unsettled: dict[int, Terminal] = {}
        self._settling = False
        link.watch(self._take_notice)
        link.spin_guard.screens_seconds = self._screens_seconds
        link.restarting.subscribe(self._checkpoint_all)
        link.ending.subscribe(self._close_ptys)
        recover_screens(link, [self._add(terminal_id) for terminal_id in link.terminal_ids])
        for terminal in self._all.values():
            terminal.holds.recover(terminal.notes.get("holds", {}), terminal.notes.get("awaited", {}))
            if not terminal.exit:
                # The last server may have been killed between the two halves of a resize.
                link.send("resize", terminal.id, *terminal.size)
                self._settle_later(terminal)

    def __iter__(self) -> Iterator[Terminal]:
        return iter(list(self._all.values()))

    def __len__(self) -> int:
        return len(self._all)

    def get(self, terminal_id: int) -> Terminal | None:
        return self._all.get(terminal_id)

    def spawn(self, launch: Launch, cols: int, rows: int, history_limit: int) -> Terminal:
        """Raises ShimuxError naming what is missing or used up. Nothing is announced before the loop's next turn."""
        check_size(cols, rows)
        history_limit = min(history_limit, limits.MAX_HISTORY_ROWS)
        notes: TerminalNotes = {
            "first_screen": (cols, rows, history_limit),
            "history_limit": history_limit,
            "restored_by": installation(self._link),
        }
        terminal = self._add(self._link.request("create", cols, rows, notes))
        try:
            terminal.start(launch)
            terminal.describe()
            terminal.replay.screen = make_screen(cols, rows, history_limit)
        except BaseException:
            terminal.release()
            raise
        self.started.emit((terminal, launch))
        return terminal

    def _add(self, terminal_id: int) -> Terminal:
        terminal = self._all[terminal_id] = Terminal(self._link, terminal_id, self)
        terminal.replay.answer_color = lambda query: self.answer_color(terminal_id, query)
        return terminal

    def forget(self, terminal: Terminal) -> None:
        for terminals in (self._all, self._behind, self._unsettled):
            terminals.pop(terminal.id, None)
        self.ended.forget(terminal)
        self.released.emit(terminal)

    def _screens_seconds(self) -> float:
        screens = (terminal.replay.screen for terminal in self._all.values() if terminal.replay.loaded)
        return sum((one.history_size + one.rows) * one.cols * _SECONDS_PER_CELL[one.shares_history] for one in screens)

    def _take_notice(self, notice: Message) -> None:
        if terminal := self._all.get(notice[1]):
            terminal.take_notice(notice)

    def schedule(self, terminal: Terminal) -> None:
        self._behind[terminal.id] = terminal
        if not self._turn_coming:
            self._turn_coming = True
            self._loop.call_soon(self._turn)

    def _turn(self) -> None:
        """Feeds the terminals in rotation for one slice, then lets the loop serve its clients."""
        deadline = time.monotonic() + SLICE_SECONDS / 2
        while self._behind and time.monotonic() < deadline:
            _, terminal = self._behind.popitem(last=False)
            try:
                terminal.step()
            except Exception:
                logging.exception("terminal %d: its output could not be read", terminal.id)
                continue
            if terminal.behind:
                self._behind[terminal.id] = terminal
            elif not terminal.released:
                self._settle_later(terminal)
        if self._behind:
            self._loop.call_soon(self._turn)
        else:
            self._turn_coming = False

    def _settle_later(self, terminal: Terminal) -> None:
        self._unsettled[terminal.id] = terminal
        if not self._settling:
            self._settling = True
            self._loop.call_later(_SETTLE_SECONDS, lambda: self._settle(list(self._unsettled.values())))

    def _settle(self, terminals: list[Terminal]) -> None:
        """Checkpoints and compacts the screens whose output has paused, one terminal in each turn of the loop."""
        if not terminals:
            self._settling = False
            if self._unsettled:
                self._settle_later(next(iter(self._unsettled.values())))
            return
        terminal = terminals.pop()
        self._loop.call_soon(self._settle, terminals)
        if not terminal.released and abs(time.time() - terminal.last_output_at) > _SETTLE_SECONDS / 2:
            del self._unsettled[terminal.id]
            terminal.replay.settle()

    def _close_ptys(self, _: None) -> None:
        """Closes the server's copies of the ptys, without which the keeper's closing would not hang up on programs."""
        for terminal in self._all.values():
            terminal.close_pty()

    def _checkpoint_all(self, _: None) -> None:
        for terminal in self._all.values():
            if terminal.replay.loaded and terminal.replay.budget.checkpoint_saves_time:
                terminal.replay.checkpoint()
