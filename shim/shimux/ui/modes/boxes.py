"""The frames of menus, popups and previews."""

from typing import NamedTuple

from shimux.tty import markup
from shimux.tty.lines import Line, splice
from shimux_core.screen.protocol import PLAIN, Run, Style

# The top, a separator and the bottom, each as its left end, middle and right end; then the side.
BORDERS = {
    "single": "┌─┐├─┤└─┘│",
    "rounded": "╭─╮├─┤╰─╯│",
    "double": "╔═╗╠═╣╚═╝║",
    "heavy": "┏━┓┣━┫┗━┛┃",
    "simple": "+-++-++-+|",
    "padded": " " * 10,
    "none": " " * 10,
}


class BoxFrame(NamedTuple):
    """Draws the border lines of a box of one width."""

    width: int
    kind: str = "single"
    style: Style = PLAIN

    def top(self, title: str = "") -> Line:
        """The title may have styles."""
        rule = self._rule(0)
        if not title or self.width <= 4:
            return rule
        under = (Run(BORDERS[self.kind][1] * (self.width - 4), self.style),)
        return splice(rule, 2, markup.draw(title, self.width - 4, self.style, under).line)

    def separator(self) -> Line:
        return self._rule(3)

    def bottom(self) -> Line:
        return self._rule(6)

    def around(self, line: Line) -> Line:
        """For a line two columns narrower than the frame."""
        side = Run(BORDERS[self.kind][9], self.style)
        return (side, *line, side)

    def _rule(self, start: int) -> Line:
        left, middle, right = list(BORDERS[self.kind][start : start + 3])
        return (Run(left + middle * (self.width - 2) + right, self.style),)
