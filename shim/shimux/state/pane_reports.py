"""What programs report about themselves: prompts and commands by OSC 133, and progress by OSC 9;4."""

from __future__ import annotations

import re
import time
from collections.abc import Callable

from shimux.state.server_state import ServerState
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.records import dataclass
from shimux_core.model import Event, EventName, Pane
from shimux_core.terminal import Output

_STARTS = (b"\x1b]133;", b"\x1b]9;4;")
_MARK_STARTS = tuple(b"\x1b]133;%c" % kind for kind in b"ANCD")
_MAX_BYTES = 32 * 1024
_CANCELLED = re.compile(rb"\x1b\][^\x07\x1b\x18\x1a]*+[\x18\x1a]")
_MARK = re.compile(rb"\x1b\]133;([ANC]|D[^;\x07\x1b]*+(?:;[^;=\x07\x1b]*+(?!=))?)")
_LAST_STATE = re.compile(rb"(?s).*\x1b\]9;4;0*([0-4])(?:[\x07\x1b]|;(?:0*(?:100|\d\d?))?[;\x07\x1b])")
_LAST_PERCENT = re.compile(rb"(?s).*\x1b\]9;4;0*[0124];0*(100|\d\d?)[;\x07\x1b]")
"""An indeterminate state leaves the percentage as it was."""
_HOOKS = ("pane-shell-prompt", "pane-command-started", "pane-command-finished")
_PROGRESS_STATES = ("hidden", "normal", "error", "indeterminate", "paused")


@dataclass
class Reported:
    """The stored state of one pane. Times are in seconds since the epoch."""

    prompt_at: int | None = None
    started_at: int | None = None
    ended_at: int | None = None
    status: int | None = None
    progress_state: str = "hidden"
    progress: int = 0
    generation: int = 0
    """Grows when the history is cleared or wrapped anew."""
    collected: int = 0
    """The rows dropped from a full history."""
    lost: int = 0
    """The rows gone from the history for any reason, and the pane's width, as last seen."""
    cols: int = 0

    @property
    def running(self) -> bool:
        return self.started_at is not None and self.ended_at is None

    @property
    def duration(self) -> int | None:
        return None if self.started_at is None else max(0, (self.ended_at or int(time.time())) - self.started_at)


class PaneReports:
    """Reads the reports in each pane's output."""

    def __init__(self, server: ServerState) -> None:
        self._by_pane = server.store.table("pane-reports", Reported)
        self._unfinished: dict[Pane, bytes] = {}
        self.happened: Broadcast[tuple[str, Pane, int]] = Broadcast()
        """With the name of the hook, and how many times. That is once for a hook that `is_heard`."""
        self.is_heard: Callable[[str], bool] = lambda _: False
        for pane in server.world.panes.values():
            self._follow(pane)
        for key in [key for key in self._by_pane if int(key) not in server.world.panes]:
            del self._by_pane[key]
        server.world.events.subscribe(self._observe)

    def of(self, pane: Pane) -> Reported:
        return self._by_pane.get(str(pane.id)) or Reported()

    def history(self, pane: Pane) -> Reported:
        """With the counts of its history brought up to date. Rows gone from one that is not full were cleared."""
        screen, reported = pane.terminal.screen, self.of(pane)
        lost = screen.scrolled - screen.history_size
        if (lost, screen.cols) != (reported.lost, reported.cols):
            full = screen.history_size >= screen.history_limit - max(1, screen.history_limit // 10)
            if reported.cols in (0, screen.cols) and (lost == reported.lost or (full and lost > reported.lost)):
                reported.collected += lost - reported.lost
            else:
                reported.generation += 1
            reported.lost, reported.cols = lost, screen.cols
            self._by_pane[str(pane.id)] = reported
        return reported

    def _observe(self, event: Event) -> None:
        if event.pane and event.name == EventName.PANE_CREATED:
            self._follow(event.pane)
        elif event.pane and event.name == EventName.PANE_RESIZED and self.of(event.pane).cols:
            self.history(event.pane)
        elif event.pane and event.name == EventName.PANE_CLOSED:
            self._by_pane.pop(str(event.pane.id), None)
            self._unfinished.pop(event.pane, None)

    def _follow(self, pane: Pane) -> None:
        pane.terminal.output.subscribe(lambda output: self._read(pane, output))

    def _read(self, pane: Pane, output: Output) -> None:
        if output.injected or not pane.alive:
            return
        self.happened.emit(("pane-activity", pane, 1))
        data = self._unfinished.pop(pane, b"") + output.data
        if (last := data.rfind(b"\x1b")) < 0:
            return
        tail = data[last : last + _MAX_BYTES]
        if len(tail) < _MAX_BYTES and b"\a" not in tail and any(each.startswith(tail[:6]) for each in _STARTS):
            self._unfinished[pane] = tail
        # Searching for one byte is many times faster than for several.
        if b"]" not in data:
            return
        if b"\x18" in data or b"\x1a" in data:
            data = _CANCELLED.sub(b"\x1b\a", data)
            last = data.rfind(b"\x1b")
        if data.find(b"\a", last) < 0:
            data = data[: last + 1]
        for mark, times in self._marks(data) if b"\x1b]133;" in data else ():
            reported = self.of(pane)
            hook = _take_mark(reported, mark.decode(errors="replace").split(";"))
            self._by_pane[str(pane.id)] = reported
            self.happened.emit((hook, pane, times))
        if b"\x1b]9;4;" in data and (state := _LAST_STATE.match(data)):
            reported = self.of(pane)
            reported.progress_state = _PROGRESS_STATES[int(state[1])]
            if percent := _LAST_PERCENT.match(data):
                reported.progress = int(percent[1])
            self._by_pane[str(pane.id)] = reported

    def _marks(self, data: bytes) -> list[tuple[bytes, int]]:
        """Each with a count. Unless a hook hears them, only the last of each kind matters."""
        if any(map(self.is_heard, _HOOKS)):
            return [(mark, 1) for mark in _MARK.findall(data)]
        starts = sorted((data.rfind(start), start) for start in _MARK_STARTS)
        return [(mark[1], data.count(start)) for at, start in starts if at >= 0 and (mark := _MARK.match(data, at))]


def _take_mark(reported: Reported, fields: list[str]) -> str:
    """Returns the name of its hook."""
    kind, now = fields[0][:1], int(time.time())
    if kind in ("A", "N"):
        reported.prompt_at = now
        return "pane-shell-prompt"
    if kind == "C":
        reported.started_at, reported.ended_at, reported.status = now, None, None
        return "pane-command-started"
    status = fields[1] if len(fields) > 1 and fields[1] else "0"
    is_number = status.isascii() and status.isdigit() and len(status) < 10
    reported.ended_at, reported.status = now, min(int(status), 255) if is_number else 255
    return "pane-command-finished"
