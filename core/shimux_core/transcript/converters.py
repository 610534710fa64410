"""Makes converters from output to plain lines: compiled ones where the screens are, else their Python twins."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from shimux_core.screen import engine_name
from shimux_core.transcript.plain import PlainText
from shimux_core.transcript.redrawn import RedrawnText

if TYPE_CHECKING:
    from shimux_core.transcript.compiled import CompiledText

    Converter = PlainText | CompiledText

CHANGES_ROW = re.compile(rb"\x1b(?:\[[0-9;]*[ABEFHJdfu]|\[\?(?:1049|1047|47)[hl]|[M8c])")
_INVISIBLE = re.compile(rb"\x1b\[[0-9;:]*m|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\(B")
_EDITS_LINE = re.compile(rb"[\x07\x08\x0e\x0f\x1b]|\r(?!\n)")


@cache
def _compiled() -> type[CompiledText] | None:
    return import_module(f"{__package__}.compiled").CompiledText if engine_name() == "compiled" else None


def plain_text(cols: int, column: int = 0, *, keep_overwritten: bool = False) -> Converter:
    return (_compiled() or PlainText)(cols, column, keep_overwritten=keep_overwritten)


def redrawn_text(cols: int, rows: int) -> Converter:
    return compiled(cols, rows=rows) if (compiled := _compiled()) else RedrawnText(cols, rows)


def changes_row(data: bytes) -> bool:
    """Whether the output may move the cursor to another row otherwise than by a newline."""
    return compiled.changes_row(data) if (compiled := _compiled()) else bool(CHANGES_ROW.search(data))


def exact_lines(data: bytes, cols: int) -> bytes:
    """The bytes that a program wrote, less colours. Of a line in which it moved the cursor, what was left."""
    if (compiled := _compiled()) and _is_utf8(lines := data[: data.rfind(b"\n") + 1]):
        return compiled(cols).exact_lines(lines) + line_by_line(data[len(lines) :], cols)
    return line_by_line(data, cols)


def line_by_line(data: bytes, cols: int) -> bytes:
    # The terminal put a carriage return before each newline.
    data = (_INVISIBLE.sub(b"", data) if b"\x1b" in data else data).replace(b"\r\n", b"\n")
    if not any(byte in data for byte in b"\x07\x08\x0e\x0f\x1b\r"):
        return data
    return b"".join([_line(line, cols) for line in re.findall(rb"[^\n]*\n|[^\n]+", data)])


def _line(line: bytes, cols: int) -> bytes:
    if not _EDITS_LINE.search(line):
        return line
    plain = plain_text(cols)
    return (plain.feed(line) + plain.rest()).encode()


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
