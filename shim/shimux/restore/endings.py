"""Telling a shutdown from programs that just end. No I/O.

A shutdown may end the programs before the server hears of it. Their panes then close, and the server may even end for
want of sessions. So when a program is cut off, its session is held in the record as it was. If the server is still
there well after any shutdown would have finished, it was none. A program that handles the signal ends like any other,
and is recognised by ending at about the time of one that is cut off, or of the server's own signal.
"""

import dataclasses
import signal
from enum import Enum, auto

from shimux.restore.records import SavedSession
from shimux_core.terminal.values import Exit

HOLD_SECONDS = 100.0
"""systemd waits 90 s between TERM and KILL."""
_TOGETHER_SECONDS = 5.0
_ANSWER_SECONDS = 1.0
_FAREWELL_SECONDS = 10.0
_SIGNALS = (signal.SIGHUP, signal.SIGTERM, signal.SIGKILL)


class Ending(Enum):
    ASKED = auto()
    """It followed the user's input or signal."""
    OWN = auto()
    CUT_OFF = auto()


def ending_of(end: Exit, input_at: float, signalled_at: float, *, is_shell: bool, is_agent: bool) -> Ending:
    """The times are those of the last input, and of the last signal that the user had shimux send."""
    if end.at - signalled_at < _FAREWELL_SECONDS:
        return Ending.ASKED
    if end.signal in _SIGNALS:
        return Ending.CUT_OFF
    since_input = end.at - input_at
    if since_input < (_FAREWELL_SECONDS if is_shell and end.status == 0 else _ANSWER_SECONDS):
        return Ending.ASKED
    # Agents and some shells catch the signal, and neither ends unless it is told to.
    unprompted = since_input > _FAREWELL_SECONDS and (is_agent or (is_shell and end.status != 0))
    return Ending.CUT_OFF if unprompted or end.status - 128 in _SIGNALS else Ending.OWN


class Holds:
    """Sessions as they were before a program of theirs ended."""

    def __init__(self, held: list[SavedSession]) -> None:
        self._held = {one.id: one for one in held}
        self._doubtful: dict[str, tuple[SavedSession, float]] = {}
        self._until = max((one.held_until for one in held), default=0.0)

    def ended(self, sessions: list[SavedSession], ending: Ending, now: float) -> None:
        """`sessions` are those that had the pane, as last saved."""
        self._expire(now)
        if ending is Ending.ASKED:
            self.release([one.id for one in sessions])
            # Somebody is still at work, so what was cut off a while ago was not cut off by a shutdown.
            if now > self._until - HOLD_SECONDS + _TOGETHER_SECONDS:
                self._held, self._until = {}, 0.0
            return
        for session in sessions:
            self._doubtful.setdefault(session.id, (session, now))
        if ending is Ending.CUT_OFF:
            self.suspect_shutdown(now)
        elif now < self._until:
            self._hold_doubtful()

    def suspect_shutdown(self, now: float) -> None:
        self._expire(now)
        self._until = now + HOLD_SECONDS
        self._hold_doubtful()

    def release(self, ids: list[str]) -> None:
        """For sessions that were changed on purpose."""
        for one in ids:
            self._held.pop(one, None)
            self._doubtful.pop(one, None)

    def at(self, now: float) -> dict[str, SavedSession]:
        self._expire(now)
        return self._held

    def _hold_doubtful(self) -> None:
        for session, _ in self._doubtful.values():
            self._held.setdefault(session.id, dataclasses.replace(session, held_until=self._until))
        self._doubtful = {}

    def _expire(self, now: float) -> None:
        self._held = {key: one for key, one in self._held.items() if one.held_until > now}
        self._doubtful = {key: pair for key, pair in self._doubtful.items() if now - pair[1] < _TOGETHER_SECONDS}
