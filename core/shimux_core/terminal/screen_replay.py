"""Feeding a screen from its journal in a way that the next server can replay exactly.

A screen is rebuilt from its last checkpoint, the output after it, and the screen changes after it (resizes and the
like, each logged with its offset). The keeper is told of each chunk, with the replies it caused, before any subscriber
is. So the next server knows how far to replay without emitting anything, and no reply or event comes twice.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby

from shimux_core.base.broadcast import Broadcast
from shimux_core.base.records import dataclass
from shimux_core.screen import make_screen, restore_screen
from shimux_core.screen.protocol import (
    Answers,
    Clipboard,
    ClipboardQuery,
    ColorQuery,
    Event,
    Reply,
    Rules,
    Screen,
    Tuning,
)
from shimux_core.terminal.description import TerminalDescription
from shimux_core.terminal.journal import Journal
from shimux_core.terminal.link import KeeperLink
from shimux_core.terminal.read_budget import ReadBudget

_REPLAY_CHUNK = 1 << 16
_REPEATED_ANSWER_BYTES = 1 << 20
_REPEATED_QUERIES_KEPT = 8
SAFE_ENGINE = "pyte"
"""The engine used after a fault. It is pure Python, so it can raise but not crash the server."""
_FAULT_NOTICE = b"[shimux: this screen was cleared after a fault in its engine; `shimux read` has all output]\r\n"

ClipboardAnswer = Callable[[ClipboardQuery, bytes | None], bytes]
"""It is also given what the same chunk has copied before the query, which is not announced yet."""

SCREEN_CHANGES: dict[str, Callable[..., None]] = {
    "resize": lambda screen, cols, rows: screen.resize(cols, rows),
    "clear_history": lambda screen: screen.clear_history(),
    "reset": lambda screen: screen.reset(),
    "set_history_limit": lambda screen, limit: screen.set_history_limit(limit),
    "set_options": lambda screen, alternate, scroll_on_clear: screen.set_options(alternate, scroll_on_clear),
    "clear_links": lambda screen: screen.clear_links(),
    "set_rules": lambda screen, *rules: screen.set_rules(Rules(*rules)),
    "set_tuning": lambda screen, max_string, widens, *widths: screen.set_tuning(Tuning(max_string, widens, widths)),
    "give_title": lambda screen, *codes: screen.give_title("".join(map(chr, codes))),
    "abandon_string": lambda screen: screen.abandon_string(),
}
"""Running keepers hold these names and their arguments, so an entry may be added but never changed or removed."""


@dataclass
class _Sending:
    """A large checkpoint on its way to the keeper, one slice in each turn of the loop."""

    slices: Iterator[bytes]
    offset: int
    sent: int = 0
    seconds: float = 0.0
    newer_changes: int = 0


class ScreenReplay:
    """Owns a terminal's screen: feeds it from the journal, checkpoints it, and rebuilds it after a restart."""

    def __init__(self, link: KeeperLink, terminal_id: int, journal: Journal, load: Callable[[], None]) -> None:
        self._link = link
        self._id = terminal_id
        self._journal = journal
        self.budget = ReadBudget()
        self.changes: Broadcast[tuple[str, tuple[int, ...]]] = Broadcast()
        """The name and arguments of each screen change, or "fault" when the screen was cleared after one."""
        self.answer_color: Callable[[ColorQuery], bytes] = lambda _: b""
        self._load = load
        self._screen: Screen | None = None
        self._sending: _Sending | None = None

    @property
    def screen(self) -> Screen:
        if self._screen is None:
            self._load()
        assert self._screen is not None
        return self._screen

    @screen.setter
    def screen(self, screen: Screen) -> None:
        self._screen = screen

    @property
    def loaded(self) -> bool:
        return self._screen is not None

    def unload(self, *, store: bool = True) -> None:
        """Frees the screen. The keeper has all that is needed to rebuild it."""
        if store and self.loaded and self.budget.checkpoint_saves_time:
            self.checkpoint()
        self._screen = self._sending = None

    def recover(self, description: TerminalDescription) -> None:
        """Rebuilds the screen as it was left, or else clears it."""
        if description["suspect"]:
            logging.error("terminal %d: servers died of its output", self._id)
            self._journal.end = description["end"]
        elif self.restore(description) or self.restore(description, safely=True):
            return
        self._start_over(description["cols"], description["rows"], description["notes"]["history_limit"])

    def restore(self, description: TerminalDescription, *, safely: bool = False) -> bool:
        """Tries to rebuild the screen, and stores nothing. `safely` is with the engine that cannot crash."""
        self._link.busy[0] = self._id
        try:
            self._replay(description, SAFE_ENGINE if safely or description["notes"].get("isolated") else None)
        except Exception:
            logging.exception("terminal %d: its screen cannot be rebuilt", self._id)
            self._screen = None
        self._link.busy[0] = 0
        return self.loaded

    def _replay(self, description: TerminalDescription, engine: str | None) -> None:
        offset, position, size = description["checkpoint"]
        if size:
            self.screen = restore_screen(self._journal.read_file(size, position), engine)
        else:
            cols, rows, history_limit = description["notes"]["first_screen"]
            self.screen = make_screen(cols, rows, history_limit, engine)
        began = time.perf_counter()
        for until, name, *arguments in (*description["marks"], (self._journal.end, None)):
            while offset < until:
                data = self._journal.read_ahead(offset, min(until - offset, _REPLAY_CHUNK))
                self.screen.feed(data)
                offset += len(data)
            if name:
                SCREEN_CHANGES[name](self.screen, *arguments)
        self.budget.replayed(
            offset - description["checkpoint"][0], len(description["marks"]), time.perf_counter() - began
        )

    def _start_over(self, cols: int, rows: int, history_limit: int) -> None:
        self.screen = make_screen(cols, rows, history_limit, SAFE_ENGINE)
        self.screen.feed(_FAULT_NOTICE)
        self._sending = None
        self._link.send("note", self._id, "isolated", True)
        self._link.send("checkpoint", self._id, self._journal.end, self.screen.checkpoint())
        self.changes.emit(("fault", ()))

    def step(self, end: int, answer_clipboard: ClipboardAnswer) -> tuple[bytes, list[Event]]:
        """Gives the screen the next chunk before `end`. Returns it, with the events other than replies."""
        journal, link, screen = self._journal, self._link, self.screen
        data = journal.read_ahead(journal.end, min(end - journal.end, self.budget.chunk))
        journal.end += len(data)
        link.busy[0] = self._id
        began = time.thread_time()
        try:
            events = screen.feed(data)
        except Exception:
            logging.exception("terminal %d: the engine failed on its output", self._id)
            events = []
            self._start_over(screen.cols, screen.rows, screen.history_limit)
        self.budget.fed(len(data), time.thread_time() - began)
        link.busy[0] = 0
        replies = b""
        if events:
            replies, events = self._answer(events, answer_clipboard)
        link.send("fed", self._id, journal.end, self.budget.lead, replies)
        if self.budget.checkpoint_due:
            self._begin_checkpoint()
        return data, events

    def _answer(self, events: list[Event], answer_clipboard: ClipboardAnswer) -> tuple[bytes, list[Event]]:
        """The replies, and the events that are left. A query that comes again and again is worked out once."""
        replies: list[bytes] = []
        others: list[Event] = []
        copied = None
        for _, same in groupby(events, id):
            run = list(same)
            event = run[0]
            if isinstance(event, Reply):
                replies.append(event.data * len(run))
            elif isinstance(event, ColorQuery):
                replies.append(self.answer_color(event) * len(run))
            elif isinstance(event, ClipboardQuery):
                answer = answer_clipboard(event, copied)
                replies.append(answer * min(len(run), 1 + _REPEATED_ANSWER_BYTES // (len(answer) or 1)))
                others += run[:_REPEATED_QUERIES_KEPT]
            elif isinstance(event, Answers):
                replies.append(self._answer_flood(event, answer_clipboard, copied))
                others += [query for query in event.queries.values() if isinstance(query, ClipboardQuery)]
            else:
                others += run
                copied = event.data if isinstance(event, Clipboard) else copied
        return b"".join(replies), others

    def _answer_flood(self, flood: Answers, answer_clipboard: ClipboardAnswer, copied: bytes | None) -> bytes:
        answers: dict[bytes, bytes] = {}
        for key, query in flood.queries.items():
            if isinstance(query, ColorQuery):
                answers[key] = self.answer_color(query)
            else:
                answer = answer_clipboard(query, copied)
                answers[key] = answer if len(answer) * (flood.parts.count(key) - 1) <= _REPEATED_ANSWER_BYTES else b""
        return b"".join(map(answers.get, flood.parts, flood.parts))

    def apply_screen_change(self, name: str, *arguments: int) -> None:
        """Applies one of `SCREEN_CHANGES` and logs it with the keeper, so that a replay repeats it."""
        began = time.thread_time()
        self._link.busy[0] = self._id
        try:
            SCREEN_CHANGES[name](self.screen, *arguments)
        finally:
            self._link.busy[0] = 0
        self.budget.screen_changed(time.thread_time() - began)
        self._link.send("mark", self._id, (self._journal.end, name, *arguments))
        if self._sending:
            self._sending.newer_changes += 1
        self.changes.emit((name, arguments))
        if self.budget.checkpoint_due:
            self._begin_checkpoint()

    def set_rules(self, rules: Rules) -> None:
        if rules != self.screen.rules:
            self.apply_screen_change("set_rules", *rules)

    def settle(self) -> None:
        """Stores a checkpoint if that would speed up a recovery, and compacts the screen. Called once output pauses."""
        if not self.loaded:
            return
        if self.budget.checkpoint_saves_time:
            self._begin_checkpoint()
        self._link.busy[0] = self._id
        self.screen.compact()
        self._link.busy[0] = 0

    def _begin_checkpoint(self) -> None:
        if self._sending:
            return
        if self._link.version >= 2 and (slices := self.screen.checkpoint_slices()):
            self._sending = _Sending(slices, self._journal.end)
            asyncio.get_running_loop().call_soon(self._send_slice, self._sending)
        else:
            self.checkpoint()

    def _send_slice(self, sending: _Sending) -> None:
        if sending is not self._sending:
            return
        began = time.thread_time()
        with self._making_checkpoint():
            data = next(sending.slices, None)
        if sending is not self._sending:
            return
        if data is not None:
            if data:
                self._link.send("slice", self._id, sending.sent, data)
            sending.sent += len(data)
            sending.seconds += time.thread_time() - began
            asyncio.get_running_loop().call_soon(self._send_slice, sending)
            return
        self._link.send("sliced", self._id, sending.offset, sending.newer_changes)
        self._sending = None
        self.budget.checkpointed(sending.seconds)
        self.budget.replayed(self._journal.end - sending.offset, sending.newer_changes, 0.0)
        if self.budget.checkpoint_due:
            self._begin_checkpoint()

    def checkpoint(self) -> None:
        """Stores one at once."""
        self._sending = None
        began = time.thread_time()
        with self._making_checkpoint():
            self._link.send("checkpoint", self._id, self._journal.end, self.screen.checkpoint())
        self.budget.checkpointed(time.thread_time() - began)

    @contextmanager
    def _making_checkpoint(self) -> Iterator[None]:
        """Without another checkpoint the program would wait for ever, so a fault is this screen's, as in feeding."""
        self._link.busy[0] = self._id
        try:
            yield
        except Exception:
            logging.exception("terminal %d: the engine failed to make a checkpoint", self._id)
            self._start_over(self.screen.cols, self.screen.rows, self.screen.history_limit)
        self._link.busy[0] = 0
