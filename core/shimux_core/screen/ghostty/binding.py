"""One libghostty-vt terminal, behind plain Python calls. All use of the C interface is here."""

from collections.abc import Callable
from typing import Any, Self

from shimux_core.screen.ghostty import _abi, library_path

ffi: Any = _abi.ffi
lib = ffi.dlopen(library_path())

_ALL_BUT_SPACE = ~(1 << 2 + 5)
_WIDE_SHIFT, _SPACER_HEAD = 42, 3


@ffi.callback("GhosttyWriterFn")  # type: ignore[untyped-decorator]
def _write_to_python(userdata: Any, data: Any, size: int) -> bool:
    return bool(ffi.from_handle(userdata)(ffi.buffer(data, size)[:]))


def _check(result: int) -> None:
    if result == lib.GHOSTTY_OUT_OF_MEMORY:
        raise MemoryError
    if result:
        raise RuntimeError(f"libghostty-vt failed with code {result}")


class GhosttyTerminal:
    """A handle to one libghostty-vt terminal. Rows are numbered as in `protocol`, on the screen that is shown."""

    def __init__(self, handle: Any) -> None:
        self._handle = ffi.gc(handle, lib.ghostty_terminal_free)
        self._anchor: Any = None
        self._number = ffi.new("uint64_t *")
        self._mode = ffi.new("GhosttyTerminalModeConfig *")
        # No callback is set, so the library answers nothing. Images are the one thing it would handle by itself.
        self._set(lib.GHOSTTY_TERMINAL_OPT_KITTY_IMAGE_STORAGE_LIMIT, ffi.new("uint64_t *", 0))
        self._set(lib.GHOSTTY_TERMINAL_OPT_APC_MAX_BYTES, ffi.new("size_t *", 0))
        self._set(lib.GHOSTTY_TERMINAL_OPT_GLYPH_PROTOCOL, ffi.new("bool *", False))

    @classmethod
    def new(cls, cols: int, rows: int) -> Self:
        handle = ffi.new("GhosttyTerminal *")
        _check(lib.ghostty_terminal_new(ffi.NULL, handle, cols, rows))
        return cls(handle[0])

    @classmethod
    def from_snapshot(cls, snapshot: bytes) -> Self:
        decoder, handle = ffi.new("GhosttySnapshotDecoder *"), ffi.new("GhosttyTerminal *")
        source = ffi.from_buffer("uint8_t[]", snapshot)
        _check(lib.ghostty_snapshot_decoder_new_buf(ffi.NULL, decoder, source, len(snapshot)))
        result = lib.ghostty_snapshot_decoder_decode(decoder[0], handle)
        lib.ghostty_snapshot_decoder_free(decoder[0])
        _check(result)
        return cls(handle[0])

    def close(self) -> None:
        if self._handle is not None:
            self.drop_anchor()
            ffi.release(self._handle)
            self._handle = None

    def write(self, data: bytes) -> None:
        lib.ghostty_terminal_vt_write(self._handle, data, len(data))

    def resize(self, cols: int, rows: int) -> None:
        _check(lib.ghostty_terminal_resize(self._handle, cols, rows, 1, 1))

    def limit_history_bytes(self, size: int | None) -> None:
        self._set(lib.GHOSTTY_TERMINAL_OPT_SCROLLBACK_MAX_BYTES, ffi.new("size_t *", size) if size else ffi.NULL)

    def limit_history_rows(self, rows: int) -> None:
        self._set(lib.GHOSTTY_TERMINAL_OPT_SCROLLBACK_MAX_LINES, ffi.new("size_t *", rows))

    def compress(self) -> None:
        result = ffi.new("GhosttyTerminalCompressionResult *")
        _check(lib.ghostty_terminal_compress(self._handle, lib.GHOSTTY_TERMINAL_COMPRESSION_MODE_FULL, result))

    def size(self) -> tuple[int, int]:
        return self._get(lib.GHOSTTY_TERMINAL_DATA_COLS), self._get(lib.GHOSTTY_TERMINAL_DATA_ROWS)

    def cursor(self) -> tuple[int, int, bool]:
        x, y = self._get(lib.GHOSTTY_TERMINAL_DATA_CURSOR_X), self._get(lib.GHOSTTY_TERMINAL_DATA_CURSOR_Y)
        return x, y, self.pending_wrap()

    def pending_wrap(self) -> bool:
        return bool(self._get(lib.GHOSTTY_TERMINAL_DATA_CURSOR_PENDING_WRAP))

    def alternate(self) -> bool:
        return bool(self._get(lib.GHOSTTY_TERMINAL_DATA_ACTIVE_SCREEN))

    def history_size(self) -> int:
        return self._get(lib.GHOSTTY_TERMINAL_DATA_SCROLLBACK_ROWS)

    def in_sequence(self) -> bool:
        return not self._get(lib.GHOSTTY_TERMINAL_DATA_VT_GROUND)

    def mode(self, number: int, ansi: bool) -> bool:
        self._mode.mode = number | ansi << 15
        _check(lib.ghostty_terminal_get(self._handle, lib.GHOSTTY_TERMINAL_DATA_MODE, self._mode))
        return bool(self._mode.value)

    def is_blank(self, y: int, start: int, end: int) -> bool:
        """Whether the cells from `start` to before `end` are unwritten or plain spaces."""
        ref = self._ref(start, y)
        for x in range(start, end):
            ref.x = x
            if self._cell(ref) & _ALL_BUT_SPACE:
                return False
        return True

    def text(self, start: int, end: int, cols: int, join: bool, trim: bool) -> bytes:
        """With a newline between rows, and without the blank rows at the end."""
        last = self._ref(cols - 1, end)
        if self._cell(last) >> _WIDE_SHIFT & 3 == _SPACER_HEAD:
            last.x -= 1  # Or the wide character that did not fit would be taken from the next row.
        selection = ffi.new("GhosttySelection *", (ffi.sizeof("GhosttySelection"), self._ref(0, start)[0], last[0]))
        options = ffi.new("GhosttyTerminalSelectionFormatOptions *")
        options.size, options.emit = ffi.sizeof(options[0]), lib.GHOSTTY_FORMATTER_FORMAT_PLAIN
        options.unwrap, options.trim, options.selection = join, False, selection
        text = self._allocated(lib.ghostty_terminal_selection_format_alloc, options[0])
        # The library's own trimming drops the combining marks of any space.
        return b"\n".join([line.rstrip(b" ") for line in text.split(b"\n")]).rstrip(b"\n") if trim else text

    def snapshot(self) -> bytes:
        return self._allocated(lib.ghostty_snapshot_encode_alloc)

    def stream_snapshot(self, take: Callable[[bytes], bool]) -> None:
        """Hands over the snapshot piece by piece, for as long as `take` returns true."""
        errors: list[Exception] = []

        def write(data: bytes) -> bool:
            try:
                return take(data)
            except Exception as error:  # cffi would print it and carry on.
                errors.append(error)
                return False

        handle = ffi.new_handle(write)
        result = lib.ghostty_snapshot_encode(self._handle, ffi.new("GhosttyWriter *", (_write_to_python, handle))[0])
        if errors:
            raise errors[0]
        _check(0 if result == lib.GHOSTTY_IO_ERROR else result)

    def set_anchor(self, y: int) -> None:
        """Begins to follow a row as it scrolls."""
        self.drop_anchor()
        anchor = ffi.new("GhosttyTrackedGridRef *")
        _check(lib.ghostty_terminal_grid_ref_track(self._handle, self._point(0, y), anchor))
        # The default argument keeps the terminal alive until its anchor is freed.
        self._anchor = ffi.gc(anchor[0], lambda ref, _=self._handle: lib.ghostty_tracked_grid_ref_free(ref))

    def anchor(self) -> int | None:
        """Where that row is now; None if it is gone."""
        point = ffi.new("GhosttyPointCoordinate *")
        if self._anchor is None or lib.ghostty_tracked_grid_ref_point(
            self._anchor, lib.GHOSTTY_POINT_TAG_SCREEN, point
        ):
            return None
        return int(point.y) - self.history_size()

    def drop_anchor(self) -> None:
        if self._anchor is not None:
            ffi.release(self._anchor)
            self._anchor = None

    def _set(self, option: int, value: Any) -> None:
        _check(lib.ghostty_terminal_set(self._handle, option, value))

    def _get(self, what: int) -> int:
        # One zeroed word takes a value of any width, the library being built for little-endian machines only.
        self._number[0] = 0
        lib.ghostty_terminal_get(self._handle, what, self._number)
        number: int = self._number[0]
        return number

    def _point(self, x: int, y: int) -> Any:
        if y < 0:
            return ffi.new("GhosttyPoint *", (lib.GHOSTTY_POINT_TAG_SCREEN, (x, self.history_size() + y)))[0]
        return ffi.new("GhosttyPoint *", (lib.GHOSTTY_POINT_TAG_ACTIVE, (x, y)))[0]

    def _ref(self, x: int, y: int) -> Any:
        ref = ffi.new("GhosttyGridRef *", (ffi.sizeof("GhosttyGridRef"),))
        _check(lib.ghostty_terminal_grid_ref(self._handle, self._point(x, y), ref))
        return ref

    def _cell(self, ref: Any) -> int:
        _check(lib.ghostty_grid_ref_cell(ref, self._number))
        cell: int = self._number[0]
        return cell

    def _allocated(self, function: Any, *arguments: Any) -> bytes:
        data, size = ffi.new("uint8_t **"), ffi.new("size_t *")
        _check(function(self._handle, ffi.NULL, *arguments, data, size))
        try:
            return bytes(ffi.buffer(data[0], size[0])) if size[0] else b""
        finally:
            lib.ghostty_free(ffi.NULL, data[0], size[0])
