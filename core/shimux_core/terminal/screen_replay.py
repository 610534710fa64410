"""Keeping a screen equal to a function of its journal, across servers.

A screen is its last checkpoint, then the output and the marks (changes made by the server, each at an offset) after it.
The keeper is told of each chunk, with the replies it caused, before anybody hears of it. So the next server knows how
far to replay in silence, and no reply or event comes twice.
"""

import logging
import os
import time
from typing import Any

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen import make_screen, restore_screen
from shimux_core.screen.protocol import Event, Reply, Screen
from shimux_core.terminal.journal import Journal
from shimux_core.terminal.link import KeeperLink
from shimux_core.terminal.read_budget import ReadBudget

_REPLAY_CHUNK = 1 << 16
_SAFE_ENGINE = "pyte"
"""It is pure Python: at worst it raises."""
_FAULT_NOTICE = b"[shimux: this screen was cleared after a fault in its engine; `shimux read` has all output]\r\n"


class ScreenReplay:
    def __init__(self, link: KeeperLink, terminal_id: int, journal: Journal) -> None:
        self._link = link
        self._id = terminal_id
        self._journal = journal
        self.pace = ReadBudget()
        self.screen: Screen
        self.replied = False
        """Set whenever an answer to the program's query goes into the keeper's queue of input."""

    def recover(self, about: dict[str, Any]) -> None:
        """Rebuilds the screen as the last server left it."""
        self._journal.end = about["fed"]
        engine = _SAFE_ENGINE if about["notes"].get("isolated") else None
        self._link.busy[0] = self._id
        try:
            if about["suspect"]:
                self._journal.end = about["end"]
                raise ShimuxError(ErrorCode.ENGINE_FAULT, "the server died of this terminal's output")
            self._replay(about, engine)
        except Exception:
            logging.exception("terminal %d: its screen cannot be rebuilt", self._id)
            self._start_over(about["cols"], about["rows"], about["notes"]["history_limit"])
        finally:
            self._link.busy[0] = 0

    def _replay(self, about: dict[str, Any], engine: str | None) -> None:
        offset, position, size = about["checkpoint"]
        if size:
            self.screen = restore_screen(os.pread(self._journal.fd, size, position), engine)
        else:
            cols, rows, history_limit = about["notes"]["first_screen"]
            self.screen = make_screen(cols, rows, history_limit, engine)
        began = time.perf_counter()
        for until, change, *arguments in (*about["marks"], (self._journal.end, None)):
            while offset < until:
                data = self._journal.read_ahead(offset, min(until - offset, _REPLAY_CHUNK))
                self.screen.feed(data)
                offset += len(data)
            if change:
                getattr(self.screen, change)(*arguments)
        self.pace.replayed(offset - about["checkpoint"][0], len(about["marks"]), time.perf_counter() - began)

    def _start_over(self, cols: int, rows: int, history_limit: int) -> None:
        self.screen = make_screen(cols, rows, history_limit, _SAFE_ENGINE)
        self.screen.feed(_FAULT_NOTICE)
        self._link.send("note", self._id, "isolated", True)
        self._link.send("checkpoint", self._id, self._journal.end, self.screen.checkpoint())

    def step(self, end: int) -> tuple[bytes, list[Event]]:
        """Gives the screen the next chunk before `end`. Returns it, with the events other than replies."""
        journal, link, screen = self._journal, self._link, self.screen
        data = journal.read_ahead(journal.end, min(end - journal.end, self.pace.chunk))
        journal.end += len(data)
        link.busy[0] = self._id
        began = time.thread_time()
        try:
            events = screen.feed(data)
        except Exception:
            logging.exception("terminal %d: the engine failed on its output", self._id)
            events = []
            self._start_over(screen.cols, screen.rows, screen.history_limit)
        self.pace.fed(len(data), time.thread_time() - began)
        link.busy[0] = 0
        replies = b""
        if events:
            replies = b"".join([event.data for event in events if isinstance(event, Reply)])
            events = [event for event in events if not isinstance(event, Reply)]
            self.replied |= bool(replies)
        link.send("fed", self._id, journal.end, self.pace.lead, replies)
        if self.pace.checkpoint_due:
            self.checkpoint()
        return data, events

    def change(self, name: str, *arguments: int) -> None:
        """Calls that method of the screen, now and in every replay."""
        began = time.thread_time()
        self._link.busy[0] = self._id
        try:
            getattr(self.screen, name)(*arguments)
        finally:
            self._link.busy[0] = 0
        self.pace.marked(time.thread_time() - began)
        self._link.send("mark", self._id, (self._journal.end, name, *arguments))
        if self.pace.checkpoint_due:
            self.checkpoint()

    def settle(self) -> None:
        """For a screen that has fallen quiet."""
        if self.pace.checkpoint_pays:
            self.checkpoint()
        self._link.busy[0] = self._id
        self.screen.compact()
        self._link.busy[0] = 0

    def checkpoint(self) -> None:
        began = time.thread_time()
        self._link.busy[0] = self._id
        try:
            self._link.send("checkpoint", self._id, self._journal.end, self.screen.checkpoint())
        except Exception:
            logging.exception("terminal %d: the engine failed to make a checkpoint", self._id)
            self._start_over(self.screen.cols, self.screen.rows, self.screen.history_limit)
        self._link.busy[0] = 0
        self.pace.checkpointed(time.thread_time() - began)
