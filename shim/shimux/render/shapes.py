"""Shapes for box drawing, blocks and underlines. A font would leave gaps between neighbouring cells.

Box drawing and blocks are derived from the characters' Unicode names. Measures are pixels within one cell.
"""

import math
import unicodedata
from functools import cache
from typing import NamedTuple

from shimux.render.frame import BASELINE, CELL_HEIGHT, CELL_WIDTH, Cell, ImageFrame, ink_of, mix
from shimux_core.screen.protocol import PLAIN, Attr, Rgb

Point = tuple[float, float]


class Box(NamedTuple):
    """A filled rectangle."""

    left: float
    top: float
    right: float
    bottom: float


class Polygon(NamedTuple):
    """A filled outline, for diagonals and curves."""

    points: tuple[Point, ...]


Shape = Box | Polygon

_W, _H = CELL_WIDTH, CELL_HEIGHT
_CENTRE_X, _CENTRE_Y = _W / 2, _H / 2
_LIGHT, _HEAVY, _DOUBLE = 1, 3, -1
_WEIGHTS = {"LIGHT": _LIGHT, "SINGLE": _LIGHT, "HEAVY": _HEAVY, "DOUBLE": _DOUBLE}
_ARMS = {"LEFT": "L", "RIGHT": "R", "UP": "U", "DOWN": "D", "HORIZONTAL": "LR", "VERTICAL": "UD"}
_DOUBLE_OFFSET = 1
_SHADES = {"░": 0.25, "▒": 0.5, "▓": 0.75}
_POWERLINE = {"\ue0b0": ((0, 0), (_W, _CENTRE_Y), (0, _H)), "\ue0b2": ((_W, 0), (0, _CENTRE_Y), (_W, _H))}


@cache
def character_shapes(text: str) -> tuple[Shape, ...]:
    """The shapes that draw a character; none if a font draws it."""
    if text in _POWERLINE:
        return (Polygon(_POWERLINE[text]),)
    if len(text) != 1 or not "\u2500" <= text <= "\u259f":
        return ()
    words = unicodedata.name(text).split()
    return tuple(_block(text, words) if text >= "\u2580" else _lines(words[2:]))


def character_color(cell: Cell) -> Rgb:
    return mix(cell.ink.fg, cell.ink.bg, _SHADES.get(cell.text, 1))


def decorations(cell: Cell) -> list[tuple[Shape, Rgb]]:
    """Underlines, the overline and the strike."""
    attrs, width, under = cell.ink.attrs, cell.width * _W, BASELINE + 1
    if not attrs:
        return []
    lines: list[Shape] = []
    if attrs & (Attr.UNDERLINE | Attr.DOUBLE_UNDERLINE):
        lines += [Box(0, y, width, y + 1) for y in ((under,) if attrs & Attr.UNDERLINE else (under, under + 2))]
    elif attrs & Attr.DOTTED_UNDERLINE:
        lines += [Box(x, under, x + 1, under + 1) for x in range(0, width, 3)]
    elif attrs & Attr.DASHED_UNDERLINE:
        lines += [Box(x, under, x + 6, under + 1) for x in range(0, width, _W)]
    elif attrs & Attr.CURLY_UNDERLINE:
        wave = [(x, under + 1 + math.sin(x / _W * math.tau)) for x in range(width + 1)]
        lines.append(Polygon((*((x, y - 0.6) for x, y in wave), *((x, y + 0.6) for x, y in reversed(wave)))))
    bars = [y for attr, y in ((Attr.OVERLINE, 0), (Attr.STRIKE, _H // 2 + 1)) if attrs & attr]
    return [(line, cell.ink.line) for line in lines] + [(Box(0, y, width, y + 1), cell.ink.fg) for y in bars]


def thin_cursor(frame: ImageFrame) -> tuple[Cell, Box] | None:
    """The cursor, if it is an underline or a bar."""
    if not frame.cursor or frame.cursor_style <= 2:
        return None
    cell = Cell(frame.cursor[0], frame.cursor[1], 1, " ", ink_of(PLAIN))
    return cell, Box(0, _H - 2, _W, _H) if frame.cursor_style <= 4 else Box(0, 0, 2, _H)


def _block(text: str, words: list[str]) -> list[Shape]:
    if text in _SHADES or words[0] == "FULL":
        return [Box(0, 0, _W, _H)]
    if words[0] == "QUADRANT":
        columns = {"LEFT": (0, round(_W / 2)), "RIGHT": (round(_W / 2), _W)}
        rows = {"UPPER": (0, round(_H / 2)), "LOWER": (round(_H / 2), _H)}
        quadrants = zip(words[1::3], words[2::3], strict=True)
        return [Box(columns[side][0], rows[level][0], columns[side][1], rows[level][1]) for level, side in quadrants]
    count = {"THREE": 3, "FIVE": 5, "SEVEN": 7}.get(words[1], 1)
    share = 0.5 if words[1] == "HALF" else count / (4 if words[2].startswith("QUARTER") else 8)
    boxes = {
        "UPPER": Box(0, 0, _W, round(_H * share)),
        "LOWER": Box(0, round(_H * (1 - share)), _W, _H),
        "LEFT": Box(0, 0, round(_W * share), _H),
        "RIGHT": Box(round(_W * (1 - share)), 0, _W, _H),
    }
    return [boxes[words[0]]]


def _lines(words: list[str]) -> list[Shape]:
    if "DIAGONAL" in words:
        falling = Polygon(((-0.6, 0), (0.6, 0), (_W + 0.6, _H), (_W - 0.6, _H)))
        rising = Polygon(tuple((_W - x, y) for x, y in reversed(falling.points)))
        return [falling, rising] if "CROSS" in words else [falling if words[3] == "LEFT" else rising]
    if "DASH" in words:
        count, half = {"DOUBLE": 2, "TRIPLE": 3, "QUADRUPLE": 4}[words[1]], _WEIGHTS[words[0]] / 2
        length = _W if "HORIZONTAL" in words else _H
        spans = [(round(length * index / count), round(length * (index + 1) / count) - 1) for index in range(count)]
        return [_stroke("R" if "HORIZONTAL" in words else "D", *span, 0, half, length / 2) for span in spans]
    if "ARC" in words:
        return [_arc(1 if "RIGHT" in words else -1, 1 if "DOWN" in words else -1)]
    arms = dict.fromkeys("LRUD", 0)
    weight = _LIGHT
    for part in " ".join(words).split(" AND "):
        weight = next((_WEIGHTS[word] for word in part.split() if word in _WEIGHTS), weight)
        arms.update({arm: weight for word in part.split() for arm in _ARMS.get(word, "")})
    return [shape for arm in arms if arms[arm] for shape in _arm(arm, arms)]


def _arm(arm: str, arms: dict[str, int]) -> list[Shape]:
    """One arm of a box-drawing character, from where it meets the other arms to the cell's edge."""
    opposite = arms[{"L": "R", "R": "L", "U": "D", "D": "U"}[arm]]
    before, after = (arms["U"], arms["D"]) if arm in "LR" else (arms["L"], arms["R"])
    edge = _CENTRE_X if arm in "LR" else _CENTRE_Y
    if arms[arm] == _DOUBLE:
        lines: list[Shape] = []
        for offset, near, far in ((-_DOUBLE_OFFSET, before, after), (_DOUBLE_OFFSET, after, before)):
            start = _DOUBLE_OFFSET if near == _DOUBLE else -_DOUBLE_OFFSET if far == _DOUBLE else 0
            lines.append(_stroke(arm, start - 0.5, edge, offset, 0.5))
        return lines
    if _DOUBLE in (before, after) and not opposite:
        meeting = (_DOUBLE_OFFSET if before and after else -_DOUBLE_OFFSET) - 0.5
    else:
        meeting = -max(before, after, _LIGHT) / 2
    return [_stroke(arm, meeting, edge, 0, arms[arm] / 2)]


def _stroke(arm: str, start: float, end: float, offset: float, half: float, shift: float = 0) -> Box:
    low, high = sorted((value - shift) * (1 if arm in "RD" else -1) for value in (start, end))
    if arm in "LR":
        return Box(_CENTRE_X + low, _CENTRE_Y + offset - half, _CENTRE_X + high, _CENTRE_Y + offset + half)
    return Box(_CENTRE_X + offset - half, _CENTRE_Y + low, _CENTRE_X + offset + half, _CENTRE_Y + high)


def _arc(right: int, down: int) -> Polygon:
    radius = _CENTRE_X

    def side(distance: float) -> list[Point]:
        angles = [step / 8 * math.pi / 2 for step in range(9)]
        curve = [(radius - distance * math.sin(angle), radius - distance * math.cos(angle)) for angle in angles]
        return [(_CENTRE_X + right * x, _CENTRE_Y + down * y) for x, y in [*curve, (radius - distance, _CENTRE_Y)]]

    return Polygon((*side(radius + 0.5), *reversed(side(radius - 0.5))))
