"""When a terminal's output came."""

from bisect import bisect_left, bisect_right

from shimux_core.base.records import NamedTuple
from shimux_core.keeper.protocol import TICK


class Tick(NamedTuple):
    """The output from `offset` up to the next tick came at about this Unix time, on a terminal of this size."""

    offset: int
    at: float
    cols: int
    rows: int


class Timeline:
    """A copy of a journal's ticks, oldest first, of which only those that are looked at are unpacked.

    Their number is bounded, so the oldest output of a program that prints all the time may have none.
    """

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self._numbers = range(len(packed) // TICK.size)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, number: int) -> Tick:
        return Tick(*TICK.unpack_from(self._packed, self._numbers[number] * TICK.size))

    def count_before(self, offset: int) -> int:
        """How many ticks have a lower offset."""
        return bisect_left(self, offset, key=lambda tick: tick.offset)

    def between(self, start: int, end: int) -> list[Tick]:
        """The ticks of this range of offsets. The first is at `start`, if need be with the oldest time there is."""
        first = self.count_before(start)
        ticks = [self[number] for number in range(first, self.count_before(end))]
        if start < end and (not ticks or ticks[0].offset > start):
            ticks.insert(0, self[max(first - 1, 0)]._replace(offset=start))
        return ticks

    def span_of(self, offset: int) -> tuple[float | None, int | None]:
        """When the byte at this offset came, if that is known, and the offset at which the next tick begins."""
        count = self.count_before(offset + 1)
        return self[count - 1].at if count else None, self[count].offset if count < len(self) else None

    def offset_at(self, at: float, end: int) -> int | None:
        """How far the output had got at this time, at most `end`. None before the first tick."""
        count = bisect_right(self, at, key=lambda tick: tick.at)
        return None if not count else min(self[count].offset, end) if count < len(self) else end
