"""One screen of the C library, behind plain Python calls."""

import ctypes
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_uint32, c_void_p
from typing import Any

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.compiled import library_path
from shimux_core.screen.compiled.layout import COLOR_NAMES, FIELDS, SETTINGS

_KEPT_RESULT_BYTES = 1 << 16
_RANGE = (c_size_t, c_void_p, c_int64, c_int64, c_int)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "new": (c_void_p, c_int, c_int, c_int64),
    "load": (c_void_p, c_char_p, c_size_t),
    "feed": (c_size_t, c_void_p, c_char_p, c_size_t),
    "resize": (None, c_void_p, c_int, c_int),
    **dict.fromkeys(("copy", "result"), (c_void_p, c_void_p)),
    "dump": (c_size_t, c_void_p, c_int64, c_int64),
    **dict.fromkeys(("pending", "tab_stops"), (c_size_t, c_void_p)),
    **dict.fromkeys(("capture", "text", "styled", "marks"), _RANGE),
    **dict.fromkeys(("free", "reset", "clear_history", "clear_links", "trim_history", "compact"), (None, c_void_p)),
    **dict.fromkeys(("drop_result", "abandon_string", "clear_widths", "adopt_alternate"), (None, c_void_p)),
    "scroll_number": (c_int64, c_void_p, c_int64),
    "add_width": (None, c_void_p, c_uint32, c_uint32),
    "system_width": (c_int, c_uint32),
}
"""The type of the result, then those of the arguments."""


def _functions() -> dict[str, Any]:
    # PyDLL keeps the interpreter's lock during a call: screens share blocks of history, whose counts are not atomic.
    library = ctypes.PyDLL(library_path() or "")
    functions = {name: library[f"screen_{name}"] for name in _SIGNATURES}
    for name, function in functions.items():
        function.restype, *function.argtypes = _SIGNATURES[name]
    return functions


_FUNCTIONS = _functions()


def system_width(character: str) -> int:
    """The columns that it takes in a pane made as tmux, unless `codepoint-widths` has it."""
    return abs(int(_FUNCTIONS["system_width"](ord(character))))


class Values(ctypes.Structure):
    """The screen's numbers and its palette, read and written where the library keeps them."""

    _fields_ = (
        *((name, c_int64) for name in FIELDS),
        *((name, c_uint32 * len(COLOR_NAMES)) for name in ("colors", "default_colors")),
        *((name, c_int64) for name in SETTINGS),
    )


class Handle:
    """Owns one of the library's screens. `run`, `ask` and `read` take a function's name without `screen_`."""

    def __init__(self, address: int) -> None:
        self._address = address
        self._free = _FUNCTIONS["free"]
        self.values = Values.from_address(address)

    @classmethod
    def new(cls, cols: int, rows: int, history_limit: int) -> "Handle":
        return cls(_FUNCTIONS["new"](cols, rows, history_limit))

    @classmethod
    def load(cls, dump: bytes) -> "Handle":
        if not (address := _FUNCTIONS["load"](dump, len(dump))):
            raise ShimuxError(ErrorCode.BAD_CHECKPOINT, "a screen's checkpoint is damaged")
        return cls(address)

    def copy(self) -> "Handle":
        return Handle(_FUNCTIONS["copy"](self._address))

    def run(self, name: str, *arguments: int) -> None:
        _FUNCTIONS[name](self._address, *arguments)

    def ask(self, name: str, *arguments: int) -> int:
        return int(_FUNCTIONS[name](self._address, *arguments))

    def read(self, name: str, *arguments: int | bytes) -> bytes:
        if not (size := _FUNCTIONS[name](self._address, *arguments)):
            return b""
        result = ctypes.string_at(_FUNCTIONS["result"](self._address), size)
        if size > _KEPT_RESULT_BYTES:
            self.run("drop_result")
        return result

    def __del__(self) -> None:
        self._free(self._address)
