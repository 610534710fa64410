"""What programs report about themselves: prompts and commands by OSC 133, and progress by OSC 9;4."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable

from shimux.state.server_state import ServerState
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.records import dataclass
from shimux_core.model import Event, EventName, Pane
from shimux_core.terminal import Output

_STARTS = (b"\x1b]133;", b"\x1b]9;4;")
_MAX_BYTES = 32 * 1024
_FIELD = rb"[^;\x07\x1b\x18\x1a]*+"
_REPORT = re.compile(
    rb"\x1b\](133;[ANC]|133;D%s(?:;[^;=\x07\x1b\x18\x1a]*+(?!=))?|9;4;%s(?:;%s)?)"
    rb"[^\x07\x1b\x18\x1a]*+(?=[\x07\x1b])" % (_FIELD, _FIELD, _FIELD)
)
"""Only the fields that matter, so that marks which differ in an id or a command line count as equal."""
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
        for report, times in self._counted(_REPORT.findall(data)) if b"]" in data else ():
            reported = self.of(pane)
            kind, *fields = report.decode(errors="replace").split(";")
            hook = _take_mark(reported, fields) if kind == "133" else _take_progress(reported, fields[1:])
            self._by_pane[str(pane.id)] = reported
            if hook:
                self.happened.emit((hook, pane, times))

    def _counted(self, reports: list[bytes]) -> Iterable[tuple[bytes, int]]:
        """Of equal reports only the last decides the state, so a flood that no hook hears is taken in one step."""
        if len(reports) < 2 or any(map(self.is_heard, _HOOKS)):
            return [(report, 1) for report in reports]
        return reversed(Counter(reversed(reports)).items())


def _take_mark(reported: Reported, fields: list[str]) -> str | None:
    kind, now = fields[0][:1], int(time.time())
    if kind in ("A", "N"):
        reported.prompt_at = now
        return "pane-shell-prompt"
    if kind == "C":
        reported.started_at, reported.ended_at, reported.status = now, None, None
        return "pane-command-started"
    if kind == "D":
        status = fields[1] if len(fields) > 1 else ""
        number = _up_to(status or "0", 255)
        reported.ended_at, reported.status = now, 255 if number is None else number
        return "pane-command-finished"
    return None


def _take_progress(reported: Reported, fields: list[str]) -> str | None:
    state = _up_to(fields[0], len(_PROGRESS_STATES) - 1)
    percent = _up_to(fields[1], 100) if len(fields) > 1 and fields[1] else reported.progress
    if state is not None and percent is not None:
        reported.progress_state = _PROGRESS_STATES[state]
        if reported.progress_state != "indeterminate":
            reported.progress = percent
    return None


def _up_to(text: str, most: int) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= most else None
