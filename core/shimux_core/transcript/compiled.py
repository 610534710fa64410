"""`PlainText` and `RedrawnText` in the C library, at no Python call for each sequence."""

import copy
import ctypes
from ctypes import c_bool, c_char_p, c_int64, c_size_t, c_void_p
from typing import Any, Self

from shimux_core.screen.compiled import library_path
from shimux_core.transcript.decoder import OutputDecoder

_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "new": (c_void_p, c_int64, c_int64, c_int64, c_bool),
    "free": (None, c_void_p),
    "forget_open_line": (None, c_void_p, c_int64),
    "feed": (c_size_t, c_void_p, c_int64, c_char_p, c_size_t),
    "exact_lines": (c_size_t, c_void_p, c_char_p, c_size_t),
    "changes_row": (c_bool, c_char_p, c_size_t),
    **dict.fromkeys(("copy", "result"), (c_void_p, c_void_p)),
    **dict.fromkeys(("open_line", "rest", "patches"), (c_size_t, c_void_p)),
}
"""The type of the result, then those of the arguments."""


def _functions() -> dict[str, Any]:
    library = ctypes.PyDLL(library_path() or "")
    functions = {name: library[f"transcript_{name}"] for name in _SIGNATURES}
    for name, function in functions.items():
        function.restype, *function.argtypes = _SIGNATURES[name]
    return functions


_FUNCTIONS = _functions()


class CompiledText:
    """With `rows` a `RedrawnText`, otherwise a `PlainText`."""

    def __init__(self, cols: int, column: int = 0, *, rows: int = 0, keep_overwritten: bool = False) -> None:
        self.cols = cols
        self._decoder = OutputDecoder()
        self._free = _FUNCTIONS["free"]
        self._address = _FUNCTIONS["new"](cols, rows, column, keep_overwritten)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.cols, twin._decoder, twin._free = self.cols, copy.copy(self._decoder), self._free
        twin._address = _FUNCTIONS["copy"](self._address)
        return twin

    @property
    def open_line(self) -> str:
        return self._read("open_line").decode()

    @property
    def pending_bytes(self) -> int:
        return self._decoder.pending_bytes

    @property
    def patches(self) -> list[tuple[int, str]]:
        lines = [line.partition(" ") for line in self._read("patches").decode().split("\n")[:-1]]
        return [(int(column), text) for column, _, text in lines]

    def forget_open_line(self) -> None:
        _FUNCTIONS["forget_open_line"](self._address, self.cols)

    def feed(self, data: bytes) -> str:
        text = self._decoder.decode(data).encode()
        return self._read("feed", self.cols, text, len(text)).decode()

    def rest(self) -> str:
        return self._read("rest").decode()

    def exact_lines(self, lines: bytes) -> bytes:
        """`converters.exact_lines` for whole lines of valid UTF-8."""
        return self._read("exact_lines", lines, len(lines))

    @staticmethod
    def changes_row(data: bytes) -> bool:
        return bool(_FUNCTIONS["changes_row"](data, len(data)))

    def _read(self, name: str, *arguments: int | bytes) -> bytes:
        size = _FUNCTIONS[name](self._address, *arguments)
        return ctypes.string_at(_FUNCTIONS["result"](self._address), size) if size else b""

    def __del__(self) -> None:
        self._free(self._address)
