"""What a row of the benchmark yields."""

from dataclasses import dataclass


class Unavailable(Exception):
    """The row needs something that this machine lacks."""


class Table:
    """Begins a table. The lists of cells, or the figures, that follow are its rows."""

    def __init__(self, *headings):
        self.head = f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|"


Table.OF_FIGURES = Table("Work", "shimux", "tmux 3.6a", "Ratio", "Target")


@dataclass
class Figure:
    work: str
    ours: float
    theirs: float | None = None
    unit: str = "ms"
    """Empty if `ours` is itself a ratio."""
    max_ratio: float | None = None
    limit: float | None = None
    """For our own figure."""
    against: str = ""
    """What `theirs` is of, if not of tmux."""

    @property
    def missed(self):
        if self.max_ratio is not None:
            return self.ours > self.max_ratio * self.theirs
        return self.limit is not None and self.ours > self.limit

    def as_row(self):
        target = ""
        if self.max_ratio is not None:
            target = f"ratio ≤ {self.max_ratio:g}"
        elif self.limit is not None:
            target = f"≤ {self.limit:g} {self.unit}".rstrip()
        theirs = "" if self.theirs is None else self._amount(self.theirs) + (self.against and f" ({self.against})")
        ratio = (
            f"{self.ours / self.theirs:.{3 if self.ours < self.theirs / 50 else 2}f}"
            if self.theirs and self.theirs > 0
            else ""
        )
        ours, ratio = (self._amount(self.ours), ratio) if self.unit else ("", f"{self.ours:.2f}")
        return f"| {self.work} | {ours} | {theirs} | {ratio} | {target}{' MISSED' * self.missed} |"

    def _amount(self, value):
        return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {self.unit}"
