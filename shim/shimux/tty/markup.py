"""Drawing text with `#[...]` styles in it: alignment, the window list and mouse ranges.

The text is first sorted into sections by its alignment. Sections that do not fit are shortened in a fixed order, and
then placed. The list, if there is one, stands after the section that it is aligned with.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from shimux.tmux_lang.colors import themed_style
from shimux.tmux_lang.styles import Look, parse_style, tokens
from shimux.tty.lines import Line, blank, columns, cut, fit, splice
from shimux_core.screen.protocol import PLAIN, Run, Style
from shimux_core.screen.sgr import format_runs
from shimux_core.screen.tmux_widths import chosen, marked
from shimux_core.screen.widths import unmarked

_LINE_DRAWING = str.maketrans("+,-.0`abcdefghijklmnopqrstuvwxyz{|}~", "→←↑↓▮◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")
_GIVES_WAY = {
    "": ("centre", "right", "left"),
    "left": ("centre", "list", "right", "after", "left"),
    "centre": ("list", "after", "centre", "right", "left"),
    "right": ("centre", "list", "right", "after", "left"),
    "absolute-centre": ("centre", "right", "left"),
}


class Range(NamedTuple):
    """Columns from `start` up to `end` that a click can name."""

    name: str
    """As it was written: `left`, `window|3`, `user|x`..."""
    start: int
    end: int


class Drawn(NamedTuple):
    """A drawn line, with its clickable ranges."""

    line: Line
    ranges: tuple[Range, ...]


def draw(text: str, width: int, base: Style = PLAIN, under: Line | None = None) -> Drawn:
    """Exactly `width` columns. `base` is what `#[default]` means. Where there is no text `under` shows, if it is
    given, or else spaces in the base style. Characters have tmux's widths."""
    return _draw(text, width, base, under, chosen())


@lru_cache(maxsize=256)
def _draw(text: str, width: int, base: Style, under: Line | None, _widths: tuple[int, ...]) -> Drawn:
    sorter = _Sorter(base)
    sorter.take(text)
    if sorter.fill is not None:
        under = blank(width, Style(bg=sorter.fill))
    canvas = _Canvas(sorter, fit(under or (), width, base), width)
    canvas.place_all()
    return Drawn(canvas.line, tuple(canvas.ranges))


def ansi_line(text: str, width: int) -> str:
    """As `draw`, for writing to a terminal's empty row."""
    runs = [Run(run.text, themed_style(run.style)) for run in draw(text, width).line]
    if runs and runs[-1].style == PLAIN:
        runs[-1] = Run(runs[-1].text.rstrip(" "))
    return unmarked(format_runs(runs))


@dataclass
class _Section:
    runs: list[Run] = field(default_factory=list)
    width: int = 0
    ranges: list[Range] = field(default_factory=list)


class _Sorter:
    def __init__(self, base: Style) -> None:
        self.sections: defaultdict[str, _Section] = defaultdict(_Section)
        self.fill = Look().fill
        self.list_align = ""
        self.focus_start: int | None = None
        self.focus_end: int | None = None
        self._base = self._default = base
        self._look = Look(base)
        self._section = "left"
        self._in_list = self._past_list = False
        self._range: tuple[str, int] | None = None

    def take(self, text: str) -> None:
        # Text is gathered up to the next style, since a `#` can share its cell with what follows it.
        gathered: list[str] = []
        for token in tokens(text):
            if token.style is None or self._look.ignore:
                gathered.append(token.shown if token.style is None else token.source)
            elif look := parse_style(token.style, self._default, self._look):
                self._add("".join(gathered))
                gathered.clear()
                self._change(look)
        self._add("".join(gathered))

    def _add(self, text: str) -> None:
        if text:
            run = Run(marked(text.translate(_LINE_DRAWING) if self._look.line_drawing else text), self._look.style)
            section = self.sections[self._section]
            section.runs.append(run)
            section.width += columns(run.text)

    def _change(self, look: Look) -> None:
        before, self._look = self._look, look
        if look.fill is not None:
            self.fill = look.fill
        if look.default_change == "pop-default":
            self._default = self._base
        elif look.default_change:
            self._default = before.style
            if look.default_change == "set-default":
                self._base = before.style
        self._choose_section(look)
        section = self.sections[self._section]
        if self._range and self._range[0] != look.range:
            section.ranges.append(Range(*self._range, section.width))
            self._range = None
        if self._range is None and look.range:
            self._range = (look.range, section.width)

    def _choose_section(self, look: Look) -> None:
        listed = self.sections["list"].width
        if look.list == "on":
            if not self._in_list:
                self._in_list, self.list_align, self._range = True, look.align, None
            self._end_focus(listed)
            self._section = "list"
        elif look.list == "focus":
            if self._in_list and self.focus_start is None:
                self.focus_start = listed
        elif look.list:
            if self._in_list and not self.sections[look.list].width:
                self._section, self._range = look.list, None
                if self.focus_end is None:
                    self.focus_start = None
        else:
            if self._in_list:
                self._in_list, self._past_list, self._range = False, True, None
                self._end_focus(listed)
            follows = self._past_list and (look.align == self.list_align or (not look.align and self.list_align))
            self._section = "after" if follows else look.align or "left"

    def _end_focus(self, column: int) -> None:
        if self.focus_start is not None and self.focus_end is None:
            self.focus_end = column


class _Canvas:
    def __init__(self, sorter: _Sorter, line: Line, width: int) -> None:
        self.line = line
        self.ranges: list[Range] = []
        self._sorter, self._sections, self._width = sorter, sorter.sections, width

    def place_all(self) -> None:
        align = self._sorter.list_align
        room = self._share(_GIVES_WAY[align])
        if align == "absolute-centre":
            room |= self._share(("list", "after", "absolute-centre"))
        elif align and not room["list"]:
            # With no room for the list, what follows it joins the section before it.
            before = self._sections[align]
            before.runs += cut(self._sections["after"].runs, 0, room["after"])
            before.width += room["after"]
            align, room = "", self._share(_GIVES_WAY[""])
        left, centre, right, listed, after = (room.get(key, 0) for key in ("left", "centre", "right", "list", "after"))
        absolute = room.get("absolute-centre", min(self._sections["absolute-centre"].width, self._width))
        absolute_x = (self._width - absolute) // 2
        free_start, free_end = left, self._width - right
        right_x = free_end
        if align == "left":
            list_x, free_start = left, left + listed + after
        elif align == "right":
            list_x = self._width - listed - after
            right_x = free_end = list_x - right
        middle = free_start + (free_end - free_start) // 2
        centre_x = middle - centre // 2
        if align == "centre":
            list_x = middle - listed // 2
            centre_x = list_x - centre
        elif align == "absolute-centre":
            absolute_x = (self._width - listed - absolute) // 2
            list_x, centre_x = absolute_x + absolute, middle - centre

        self._place("left", 0, 0, left)
        self._place("right", right_x, self._sections["right"].width - right, right)
        self._place("centre", centre_x, self._sections["centre"].width // 2 - centre // 2, centre)
        if align:
            self._place("after", list_x + listed, 0, after)
            self._place_list(list_x, listed)
        self._place("absolute-centre", absolute_x, 0, absolute)

    def _share(self, names: tuple[str, ...]) -> dict[str, int]:
        """The columns that each section gets. The first gives way first."""
        room, spare = {}, self._width
        for name in reversed(names):
            room[name] = min(self._sections[name].width, spare)
            spare -= room[name]
        return room

    def _place_list(self, x: int, room: int) -> None:
        whole = self._sections["list"].width
        focus_start, focus_end = self._sorter.focus_start, self._sorter.focus_end
        if focus_start is not None and focus_end is not None:
            focus = focus_start + (focus_end - focus_start) // 2
        else:
            focus = whole // 2 if self._sorter.list_align.endswith("centre") else 0
        start = max(0, min(focus - room // 2, whole - room))
        marker = self._sections["left-marker"].width
        if start and room > marker:
            self._place("left-marker", x, 0, marker)
            x, start, room = x + marker, start + marker, room - marker
        marker = self._sections["right-marker"].width
        if start + room < whole and room > marker:
            room -= marker
            self._place("right-marker", x + room, 0, marker)
        self._place("list", x, start, room)

    def _place(self, name: str, x: int, start: int, width: int) -> None:
        section = self._sections[name]
        if width:
            self.line = splice(self.line, x, cut(section.runs, start, start + width))
        for label, left, right in section.ranges:
            left, right = max(left, start), min(right, start + width)
            if left < right:
                self.ranges.append(Range(label, left - start + x, right - start + x))
