"""One page of a snapshot: its tables of styles and hyperlinks, its rows, and the marks that combine with cells.

A row is a flag byte, a count, and that many cells of 1, 2, 4 or 8 bytes. The two small sizes are bare code points.
"""

import struct
from array import array
from collections.abc import Callable
from itertools import groupby
from typing import Generic, TypeVar

from shimux_core.screen.placeholders import TAB_END, TAB_START
from shimux_core.screen.protocol import PLAIN, Attr, Color, Mark, Row, Run, Style
from shimux_core.screen.sgr import UNDERLINES

T = TypeVar("T")

_HEADER = struct.Struct("<2xHHH12x")
_STYLE_ENTRY_SIZE = 18
_ATTRS = (Attr.BOLD, Attr.ITALIC, Attr.DIM, Attr.BLINK, Attr.REVERSE, Attr.HIDDEN, Attr.STRIKE, Attr.OVERLINE)
_BACKGROUND_ONLY, _TRUE_COLOR = 2, 1
_CONTENT = 0xFFFFFF
_SPACER_TAIL, _SPACER_HEAD = 2, 3
_ROW_MARKS = tuple(Mark)
_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)), " ")
_MAX_REMEMBERED_CELLS = 20_000


class _Memo(dict[int, T], Generic[T]):
    """Lets `map` and `groupby` look cells up without a Python call for those seen before."""

    def __init__(self, compute: Callable[[int], T]) -> None:
        self._compute = compute

    def __missing__(self, cell: int) -> T:
        if len(self) > _MAX_REMEMBERED_CELLS:
            self.clear()
        value = self[cell] = self._compute(cell)
        return value


class SnapshotPage:
    """Decodes the rows of any page that has these tables."""

    def __init__(self, styles: dict[int, bytes], links: dict[int, str], rows_start: int) -> None:
        self._rows_start = rows_start
        by_key = _Memo(lambda key: _cell_style(key, styles, links))
        self._style_of = _Memo(lambda cell: by_key[_style_key(cell)])
        self._text_of = _Memo(_cell_text)
        self._last_rows: dict[bytes, Row] = {}

    @staticmethod
    def of(payload: bytes, known: "dict[bytes, SnapshotPage]", used: "dict[bytes, SnapshotPage]") -> "SnapshotPage":
        """The page for this payload, from `known` if its tables are there. It is entered in `used`."""
        _, style_count, link_count = _HEADER.unpack_from(payload)
        position = styles_end = _HEADER.size + style_count * _STYLE_ENTRY_SIZE
        links = {}
        for _ in range(link_count):
            number = payload[position] | payload[position + 1] << 8
            links[number], position = read_link(payload, position + 2)
        tables = payload[_HEADER.size : position]
        page = used.get(tables) or known.get(tables)
        if page is None:
            page = SnapshotPage(dict(struct.iter_unpack("<H16s", payload[_HEADER.size : styles_end])), links, position)
        used[tables] = page
        return page

    def rows(self, payload: bytes, start: int, stop: int) -> list[Row]:
        offsets = [position := self._rows_start]
        for _ in range(_HEADER.unpack_from(payload)[0]):
            position += 3 + ((payload[position + 1] | payload[position + 2] << 8) << (payload[position] >> 4))
            offsets.append(position)
        marks = _read_marks(payload, position, start, stop)
        last, self._last_rows = self._last_rows, {}
        rows = []
        for y in range(start, stop):
            encoded = payload[offsets[y] : offsets[y + 1]]
            if y in marks:
                rows.append(self._row(encoded, marks[y]))
            else:
                rows.append(row := last.get(encoded) or self._row(encoded, {}))
                self._last_rows[encoded] = row
        return rows

    def _row(self, encoded: bytes, combining: dict[int, str]) -> Row:
        wrapped, size, data = bool(encoded[0] & 1), 1 << (encoded[0] >> 4), encoded[3:]
        mark = _ROW_MARKS[encoded[0] >> 2 & 3]
        if not data:
            return Row((), wrapped, 0, mark)
        if size <= 2 and not combining:
            text = data.decode("latin-1" if size == 1 else "utf-16-le").translate(_CONTROLS)
            return Row((Run(text),), wrapped, 0, mark)
        cells = array({1: "B", 2: "H", 4: "I", 8: "Q"}[size], data).tolist()
        if size <= 2:
            cells = [code << 2 for code in cells]
        for x, marks in combining.items():
            cells[x] |= int.from_bytes(marks.encode(), "little") << 64
        if cells[-1] >> 42 & 3 == _SPACER_HEAD:
            cells.pop()
        text_of = self._text_of.__getitem__
        runs = [Run("".join(map(text_of, group)), style) for style, group in groupby(cells, self._style_of.__getitem__)]
        erased = 0
        for cell in reversed(cells):
            if cell and not cell & _BACKGROUND_ONLY:
                break
            erased += 1
        return Row(tuple(runs), wrapped, erased, mark)


def read_style(encoded: bytes) -> Style:
    fg, bg, underline_color = (_color(encoded[start : start + 4]) for start in (0, 4, 8))
    attrs = sum(attr.value for bit, attr in enumerate(_ATTRS) if encoded[12] >> bit & 1) if encoded[12] else 0
    if underline := encoded[13] & 7:
        attrs |= UNDERLINES[underline - 1]
    return Style(fg, bg, Attr(attrs), underline_color)


def read_link(payload: bytes, position: int) -> tuple[str, int]:
    """The target, which may be empty, and the position after the entry."""
    kind = payload[position]
    if kind == 0:
        return "", position + 1
    position += 5 + (struct.unpack_from("<I", payload, position + 1)[0] if kind == 2 else 0)
    end = position + 4 + struct.unpack_from("<I", payload, position)[0]
    target = payload[position + 4 : end].decode(errors="replace")
    return target if target.isprintable() else "", end


def _color(encoded: bytes) -> Color:
    return (encoded[1], encoded[2], encoded[3]) if encoded[0] == 2 else encoded[1] if encoded[0] else None


def _read_marks(payload: bytes, position: int, start: int, stop: int) -> dict[int, dict[int, str]]:
    """By row and column, for the rows from `start` to before `stop`."""
    marks: dict[int, dict[int, str]] = {}
    end = position + 4
    for _ in range(struct.unpack_from("<I", payload, position)[0]):
        y, x, count = struct.unpack_from("<HHH", payload, end)
        end += 6 + 4 * count
        if start <= y < stop:
            marks.setdefault(y, {})[x] = payload[end - 4 * count : end].decode("utf-32-le")
    return marks


def _style_key(cell: int) -> int:
    """The bits of a cell that decide its style."""
    if cell & _BACKGROUND_ONLY:
        return cell & (_CONTENT << 2 | 3)
    if chr(cell >> 2 & _CONTENT) in (TAB_START, TAB_END):
        return 0
    return cell & (0xFFFF << 26 | 0xFFFF << 48)


def _cell_style(key: int, styles: dict[int, bytes], links: dict[int, str]) -> Style:
    if key & _BACKGROUND_ONLY:
        red, green, blue = (key >> 2).to_bytes(3, "little")
        return Style(bg=(red, green, blue) if key & _TRUE_COLOR else red)
    number = key >> 26 & 0xFFFF
    style = read_style(styles[number]) if number else PLAIN
    return style._replace(link=links[key >> 48]) if key >> 48 else style


def _cell_text(cell: int) -> str:
    """Above its 64 bits, a cell may carry its combining marks in UTF-8."""
    if cell >> 42 & 3 == _SPACER_TAIL:
        return ""
    code, marks = cell >> 2 & _CONTENT, cell >> 64
    if cell & _BACKGROUND_ONLY or code in _CONTROLS:
        return " "
    return chr(code) + marks.to_bytes((marks.bit_length() + 7) // 8, "little").decode()
