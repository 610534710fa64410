"""The snapshot reader goes by byte offsets, so it is checked against the library's public interface to cells."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shimux_core.base.errors import ShimuxError
from shimux_core.screen.ghostty import library_path
from shimux_core.screen.ghostty.snapshot import ALTERNATE, MAIN, Snapshot
from shimux_core.screen.grid import CURSOR_VISIBLE, INSERT, ORIGIN, WRAP
from shimux_core.screen.protocol import Attr, Mark, Style

if not library_path():
    pytest.skip("pyghostty has no wheel here", allow_module_level=True)

from cffi import FFI
from pyghostty._cdef import CDEF

from shimux_core.screen.ghostty.binding import GhosttyTerminal
from shimux_core.screen.ghostty.binding import ffi as binding_ffi
from shimux_core.screen.ghostty.generate_abi import without_unions_by_value

TEXT = ["a", "hello world", "x" * 19, " ", "\r\n", "é", "Ж", "日本", "e\u0301", "❤️", "👩‍💻", "𝒳"]
SEQUENCES = (
    "[m [1m [2m [3m [4m [4:2m [4:3m [4:4m [4:5m [5m [7m [8m [9m [53m [31m [44m [38;5;200m [38;2;1;2;3m [48;2;9;8;7m "
    "[58;5;3m [58;2;4;5;6m [K [1K [J [H [3;5H [A [2B [3C [L [M [2@ [2P [3X [S [2;4r [r 7 8 [?1049h [?1049l "
    "[?6h [?6l [?7l [?7h [4h [4l [?25l ]8;;http://x\x07 ]8;id=a;http://y\x07 ]8;;\x07 ]133;P\x07 ]133;P;k=c\x07"
)
PIECES = TEXT * 4 + [f"\x1b{sequence}" for sequence in SEQUENCES.split(" ")]
ATTRS = {
    "bold": Attr.BOLD,
    "italic": Attr.ITALIC,
    "faint": Attr.DIM,
    "blink": Attr.BLINK,
    "inverse": Attr.REVERSE,
    "invisible": Attr.HIDDEN,
    "strikethrough": Attr.STRIKE,
    "overline": Attr.OVERLINE,
}
UNDERLINES = [
    Attr.NONE,
    Attr.UNDERLINE,
    Attr.DOUBLE_UNDERLINE,
    Attr.CURLY_UNDERLINE,
    Attr.DOTTED_UNDERLINE,
    Attr.DASHED_UNDERLINE,
]


class PublicCells:
    """Reads a terminal cell by cell, with the library's whole set of declarations."""

    def __init__(self):
        self.ffi = FFI()
        self.ffi.cdef(without_unions_by_value(CDEF))
        self.lib = self.ffi.dlopen(library_path())

    def get(self, kind, function, *arguments):
        out = self.ffi.new(f"{kind} *")
        assert function(*arguments, out) == 0
        return out[0]

    def array(self, kind, function, ref):
        out = self.ffi.new(f"{kind}[]", 256)
        return list(out[0 : self.get("size_t", function, ref, out, 256)])

    def color(self, color):
        rgb = color.value.rgb
        return [None, color.value.palette, (rgb.r, rgb.g, rgb.b)][color.tag]

    def cell(self, ref):
        """Its text, which is None if nothing was written there, and its style."""
        lib = self.lib
        cell = self.get("GhosttyCell", lib.ghostty_grid_ref_cell, ref)
        content = self.get("int", lib.ghostty_cell_get, cell, lib.GHOSTTY_CELL_DATA_CONTENT_TAG)
        if content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_PALETTE:
            return None, Style(bg=self.get("uint8_t", lib.ghostty_cell_get, cell, lib.GHOSTTY_CELL_DATA_COLOR_PALETTE))
        if content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_RGB:
            rgb = self.get("GhosttyColorRgb", lib.ghostty_cell_get, cell, lib.GHOSTTY_CELL_DATA_COLOR_RGB)
            return None, Style(bg=(rgb.r, rgb.g, rgb.b))
        wide = self.get("int", lib.ghostty_cell_get, cell, lib.GHOSTTY_CELL_DATA_WIDE)
        if wide == lib.GHOSTTY_CELL_WIDE_SPACER_TAIL:
            return "", Style()
        if wide == lib.GHOSTTY_CELL_WIDE_SPACER_HEAD and ref.x == self.cols - 1:
            return "", Style()
        style = self.ffi.new("GhosttyStyle *", {"size": self.ffi.sizeof("GhosttyStyle")})
        assert lib.ghostty_grid_ref_style(ref, style) == 0
        attrs = Attr(sum(attr for name, attr in ATTRS.items() if getattr(style, name))) | UNDERLINES[style.underline]
        fg, bg, underline = map(self.color, (style.fg_color, style.bg_color, style.underline_color))
        link = bytes(self.array("uint8_t", lib.ghostty_grid_ref_hyperlink_uri, ref)).decode()
        text = "".join(map(chr, self.array("uint32_t", lib.ghostty_grid_ref_graphemes, ref)))
        return text or None, Style(fg, bg, attrs, underline, link)

    def row(self, terminal, y):
        lib, ffi = self.lib, self.ffi
        self.cols = terminal.size()[0]
        handle = ffi.cast("GhosttyTerminal", int(binding_ffi.cast("uintptr_t", terminal._handle)))
        ref = ffi.new("GhosttyGridRef *", {"size": ffi.sizeof("GhosttyGridRef")})
        characters = []
        for x in range(self.cols):
            point = ffi.new("GhosttyPoint *", (lib.GHOSTTY_POINT_TAG_SCREEN, (x, y)))
            assert lib.ghostty_terminal_grid_ref(handle, point[0], ref) == 0
            text, style = self.cell(ref)
            characters += [(character, style) for character in (" " if text is None else text)]
        row = self.get("GhosttyRow", lib.ghostty_grid_ref_row, ref)
        wrapped = self.get("bool", lib.ghostty_row_get, row, lib.GHOSTTY_ROW_DATA_WRAP)
        mark = self.get("int", lib.ghostty_row_get, row, lib.GHOSTTY_ROW_DATA_SEMANTIC_PROMPT)
        return without_blank_end(characters), wrapped, Mark(mark)


@pytest.fixture(scope="module")
def public():
    return PublicCells()


def without_blank_end(characters):
    while characters and characters[-1] == (" ", Style()):
        characters.pop()
    return characters


def decoded(row):
    characters = [(character, style) for text, style in row.runs for character in text]
    return without_blank_end(characters), row.wrapped, row.mark


def terminal_after(output, cols=20, rows=5):
    terminal = GhosttyTerminal.new(cols, rows)
    terminal.limit_history_bytes(None)
    terminal.write(f"\x1b[?2027h{output}".encode())
    return terminal


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=20, max_size=60), st.integers(4, 24), st.integers(1, 6))
def test_a_snapshot_holds_what_the_library_reports(public, pieces, cols, rows):
    terminal = terminal_after("".join(pieces), cols, rows)
    dump = Snapshot(terminal.snapshot()).grid_dump()
    assert (dump.cols, dump.rows, bool(dump.alternate)) == (cols, rows, terminal.alternate())
    shown = dump.alternate or dump.main
    assert shown.cursor[:3] == terminal.cursor()
    assert dump.modes == [
        mode for mode in (INSERT, ORIGIN, WRAP, CURSOR_VISIBLE) if terminal.mode(mode, mode == INSERT)
    ]
    expected = [public.row(terminal, y) for y in range(terminal.history_size() + rows)]
    assert [decoded(row) for row in shown.rows] == expected


def test_a_history_of_several_pages_is_read_in_order_from_any_pieces(public):
    terminal = terminal_after("".join(f"\x1b[38;5;{n % 256}m{n}\r\n" for n in range(1500)), cols=200)
    data, snapshot = terminal.snapshot(), Snapshot()
    for start in range(0, len(data), 7):
        snapshot.take(data[start : start + 7])
    assert snapshot.history_size == terminal.history_size() == 1496
    assert not snapshot.has_rows(ALTERNATE, 0)
    rows = snapshot.rows(MAIN, 1501, 1501)
    assert [decoded(row) for row in rows[::50]] == [public.row(terminal, y) for y in range(0, 1501, 50)]


@pytest.mark.parametrize("envelope", [b"GHOSTSNP\x02\x00", b"GHOSTSNP\x01\x01", b"SOMEJUNK\x01\x00"])
def test_another_magic_or_version_is_refused(envelope):
    with pytest.raises(ShimuxError, match="not in version 1"):
        Snapshot(envelope + terminal_after("a").snapshot()[len(envelope) :])


def test_a_refusal_while_streaming_reaches_the_caller():
    with pytest.raises(ShimuxError, match="not in version 1"):
        terminal_after("a").stream_snapshot(lambda data: Snapshot(b"?" + data))
