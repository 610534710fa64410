"""How much of a terminal's output to take at a time, and when to store a checkpoint. Both follow measured cost."""

from shimux_core.base.limits import JOURNAL_BYTES
from shimux_core.keeper.protocol import MAX_LEAD

SLICE_SECONDS = 0.001
"""How long feeding may hold up the event loop."""

_MIN_CHUNK = 64
_MAX_CHUNK = 1 << 16
_SLICES_AHEAD = 8
"""The keeper's lead, which is also how long output goes on after Ctrl-C."""

_MIN_REPLAY_SECONDS = 0.05
_REPLAY_PER_CHECKPOINT = 20
"""Checkpoints cost at most a twentieth of feeding, unless the journal's bound calls for one sooner."""
_MAX_SCREEN_CHANGES = 256
_REPLAY_ON_DEMAND_SECONDS = 0.01


class ReadBudget:
    """The measured cost of feeding one screen, from which its chunk size and checkpoint times follow."""

    __slots__ = ("_bytes", "_checkpoint_seconds", "_screen_changes", "_seconds", "chunk")

    def __init__(self) -> None:
        self.chunk = 256
        self._checkpoint_seconds = 0.0
        self._seconds = 0.0
        self._bytes = 0
        self._screen_changes = 0

    @property
    def lead(self) -> int:
        return min(self.chunk * _SLICES_AHEAD, MAX_LEAD)

    def fed(self, size: int, seconds: float) -> None:
        self._bytes += size
        self._seconds += seconds
        if seconds > SLICE_SECONDS or size >= self.chunk:
            fitting = int(size * SLICE_SECONDS / max(seconds, 1e-6))
            self.chunk = max(_MIN_CHUNK, min(fitting, 4 * self.chunk, _MAX_CHUNK))

    def screen_changed(self, seconds: float) -> None:
        self._screen_changes += 1
        self._seconds += seconds

    def replayed(self, size: int, screen_changes: int, seconds: float) -> None:
        self._bytes, self._screen_changes, self._seconds = size, screen_changes, seconds

    def checkpointed(self, seconds: float) -> None:
        self._checkpoint_seconds = seconds
        self._seconds = 0.0
        self._bytes = self._screen_changes = 0

    def keep_replay_short(self) -> None:
        """For a screen that will be rebuilt in the middle of a command: even a costly checkpoint is worth storing."""
        self._checkpoint_seconds = min(self._checkpoint_seconds, _REPLAY_ON_DEMAND_SECONDS)

    @property
    def checkpoint_due(self) -> bool:
        return (
            self._bytes > JOURNAL_BYTES // 2
            or self._screen_changes > _MAX_SCREEN_CHANGES
            or self._seconds > max(_MIN_REPLAY_SECONDS, _REPLAY_PER_CHECKPOINT * self._checkpoint_seconds)
        )

    @property
    def checkpoint_saves_time(self) -> bool:
        """Restoring a checkpoint would be quicker than replaying."""
        return self._seconds > max(2 * SLICE_SECONDS, self._checkpoint_seconds)
