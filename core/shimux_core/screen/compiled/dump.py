"""The library's dumps to and from a `GridDump`, without the library. core/engine/screen.c gives their layout."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from shimux_core.screen import placeholders
from shimux_core.screen.compiled import layout
from shimux_core.screen.grid import ORIGIN, BufferDump, CursorState, GridDump
from shimux_core.screen.protocol import PLAIN, Attr, Color, Row, Run, Style
from shimux_core.screen.state import State
from shimux_core.screen.widths import screen_cells, text_width

_PIECES = f"((?:{placeholders.TAB_START} *)?{placeholders.TAB_END}|{placeholders.DRAWN})"


def read_dump(data: bytes) -> GridDump:
    v = dict(zip(layout.FIELDS, layout.VALUES.unpack_from(data), strict=True))
    cols, rows = v["cols"], v["rows"]
    reader = _Reader(data, cols, bool(v["as_tmux"]))
    pen, saved_pen, return_pen = (reader.style(packed) for packed in reader.pens)

    def cursor(x: int, y: int, style: Style, origin: int) -> CursorState:
        return CursorState(min(x, cols - 1), min(y, rows - 1), x >= cols, style, bool(origin))

    history, shown, hidden = ([reader.row() for _ in range(v[n])] for n in ("history_size", "rows", "hidden_rows"))
    now = cursor(v["x"], v["y"], pen, v["modes"] & layout.GRID_MODES[ORIGIN])
    saved = cursor(min(v["saved_x"], cols - 1), v["saved_y"], saved_pen, v["saved_origin"])
    main, alternate = BufferDump(history + shown, now, saved), None
    if hidden:
        # The hidden screen may still have an earlier height.
        y = min(v["return_y"] if v["has_return"] else len(hidden), len(hidden) - 1)
        leaving = max(y + 1 - rows, 0)
        back = cursor(v["return_x"], y - leaving, return_pen, 0)
        main = BufferDump(history + (hidden + [Row()] * rows)[: leaving + rows], back, back)
        alternate = BufferDump(shown, now, saved)
    modes = [number for number, bit in layout.GRID_MODES.items() if v["modes"] & bit]
    return GridDump(cols, rows, main, alternate, (v["top"], v["bottom"]), reader.tab_stops, modes)


class _Reader:
    def __init__(self, data: bytes, cols: int, as_tmux: bool) -> None:
        self._as_tmux = as_tmux
        self._data, self._at, self._cols = data, layout.VALUES.size, cols
        self.pens = [self._take(layout.STYLE.size) for _ in range(3)]
        self.tab_stops = [x for x, stop in enumerate(self._take(cols)) if stop]
        first, size = layout.LINKS.unpack(self._take(layout.LINKS.size))
        links = self._take(size).decode(errors="replace").split("\0")
        self._links = {number: link.partition(";")[2] for number, link in enumerate(links, first)}

    def style(self, packed: bytes) -> Style:
        fg, bg, underline, link, attrs = layout.STYLE.unpack(packed)
        target = self._links.get(link, "")
        return Style(_color(fg), _color(bg), Attr(attrs & ~layout.DRAWING), _color(underline), target)

    def row(self) -> Row:
        filled, used, _, flags = layout.EXTENT.unpack(self._take(layout.EXTENT.size))
        columns = [*self._columns(filled), *[(" ", PLAIN)] * (used - filled)][: self._cols + 1]
        if len(columns) > self._cols and columns.pop()[0] == "":
            columns[-1] = (" ", columns[-1][1])
        while len(columns) > used and columns[-1] == (" ", PLAIN):
            columns.pop()
        runs = [Run("".join([text for text, _ in group]), style) for style, group in groupby(columns, lambda c: c[1])]
        return Row(tuple(runs), bool(flags & layout.WRAPPED), max(len(columns) - used, 0), layout.mark_of(flags))

    def _columns(self, left: int) -> Iterator[tuple[str, Style]]:
        """The text and style of each. The right half of a wide character has no text."""
        packed, last, x = b"", PLAIN, 0
        while x < left:
            count, size, width, pads, form = layout.RUN.unpack(self._take(layout.RUN.size))
            if (form := form & layout.STYLE_BITS) == layout.NEW_STYLE:
                last = self.style(packed := self._take(layout.STYLE.size))
            style = last if form else PLAIN
            drawn = form and layout.STYLE.unpack(packed)[4] & layout.DRAWING
            for _ in range(count):
                raw, x = self._take(size), x + 1 + pads
                text = (placeholders.from_letters(raw) if drawn else raw).decode(errors="replace")
                if text[:1] == "\t":
                    parts = [*(placeholders.TAB_START + " " * (pads - 1) if pads else ""), placeholders.TAB_END]
                else:
                    parts = (
                        [text, ""][:width] if text and (width == 1 + pads or (x == left and self._as_tmux)) else [" "]
                    )
                yield from ((part, style) for part in parts)

    def _take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]


def _color(packed: int) -> Color:
    if packed >= layout.RGB:
        return (packed >> 16 & 255, packed >> 8 & 255, packed & 255)
    return packed & 255 if packed else None


def write_dump(dump: GridDump, state: State, history_limit: int) -> bytes:
    main, shown = dump.main, dump.alternate or dump.main
    history = main.rows[: -dump.rows]
    saved = shown.saved or main.saved or CursorState()
    back = main.saved or main.cursor
    v = dict.fromkeys(layout.FIELDS, 0) | {name: getattr(state, name) for name in layout.SHARED_WITH_STATE}
    v.update(cols=dump.cols, rows=dump.rows, x=shown.cursor.x + shown.cursor.pending_wrap, y=shown.cursor.y)
    v.update(top=dump.scroll_region[0], bottom=dump.scroll_region[1], history_limit=history_limit)
    v.update(saved_x=saved.x, saved_y=saved.y, saved_origin=saved.origin, scrolled=max(state.scrolled_before, 0))
    v.update(history_size=len(history), returnable=len(history) if main.cursor.y == dump.rows - 1 else 0)
    v["modes"] = sum(map(layout.GRID_MODES.__getitem__, dump.modes))
    v["modes"] += sum(map(layout.SWITCH_MODES.__getitem__, state.switches))
    if state.saved_cursor:
        v["has_return"], (v["return_x"], v["return_y"]) = 1, state.saved_cursor
    if dump.alternate:
        v.update(hidden_cols=dump.cols, hidden_rows=dump.rows, return_x=back.x + back.pending_wrap, return_y=back.y)
    for screen in (0, 1):
        stack = state.kitty_stack(bool(screen))
        v[f"kitty_depth_{screen}"] = len(stack) - 1
        v.update({f"kitty_{screen}_{index}": flags for index, flags in enumerate(stack)})

    writer = _Writer()
    pens = [writer.style(cursor.style) for cursor in (shown.cursor, saved, back)]
    rows = [*history, *shown.rows[-dump.rows :], *(main.rows[-dump.rows :] if dump.alternate else ())]
    packed_rows = [writer.row(row, dump.cols) for row in rows]
    links = "".join(f";{link}\0" for link in writer.links).encode()
    stops = set(dump.tab_stops)
    tab_stops = bytes(x in stops for x in range(dump.cols))
    head = [layout.VALUES.pack(*v.values()), *pens, tab_stops, layout.LINKS.pack(1, len(links)), links]
    return b"".join(head + packed_rows)


class _Writer:
    def __init__(self) -> None:
        self.links: dict[str, int] = {}

    def style(self, style: Style, drawn: bool = False) -> bytes:
        safe = style.link and style.link.isprintable()
        link = self.links.setdefault(style.link, len(self.links) + 1) if safe else 0
        colors = (_packed_color(style.fg, 16), _packed_color(style.bg, 16), _packed_color(style.underline_color, 0))
        return layout.STYLE.pack(*colors, link, int(style.attrs) | drawn * layout.DRAWING)

    def row(self, row: Row, cols: int) -> bytes:
        parts, filled = [], 0
        for text, style in row.runs:
            for data, count, width, drawn in _runs(text):
                styled = drawn or style != PLAIN
                parts += [layout.RUN.pack(count, len(data) // count, width, width - 1, styled)]
                parts += [self.style(style, drawn) if styled else b"", data]
                filled += count * width
        flags = row.wrapped | (0, layout.PROMPT, layout.OUTPUT)[row.mark]
        allocated = next((size for size in (cols // 4, cols // 2) if filled < size), max(filled, cols)) if filled else 0
        return b"".join([layout.EXTENT.pack(filled, max(filled - row.erased, 0), allocated, flags), *parts])


def _runs(text: str) -> Iterator[tuple[bytes, int, int, bool]]:
    """The bytes, the count and the width of characters, and whether they draw lines."""
    pieces = [text] if text.isascii() else re.split(_PIECES, text)
    for index, piece in enumerate(pieces):
        if index % 2 and piece[-1] != placeholders.TAB_END:
            marks = "".join(takewhile(lambda character: not text_width(character), pieces[index + 1]))
            pieces[index + 1] = pieces[index + 1].removeprefix(marks)
            yield _cluster_bytes(placeholders.as_captured(piece) + marks), 1, 1, True
        elif index % 2 and len(piece) <= layout.MAX_TAB:
            yield b"\t", 1, len(piece), False
        elif not (piece := placeholders.as_seen(piece)).isascii():
            for cluster, width in screen_cells(piece):
                yield _cluster_bytes(cluster), 1, max(width, 1), False
        elif piece:
            yield piece.encode(), len(piece), 1, False


def _cluster_bytes(cluster: str) -> bytes:
    return cluster.encode()[: layout.MAX_CLUSTER].decode(errors="ignore").encode()


def _packed_color(color: Color, basic: int) -> int:
    if isinstance(color, tuple):
        return layout.RGB | int.from_bytes(bytes(color))
    return 0 if color is None else (layout.BASIC if color < basic else layout.INDEXED) | color
