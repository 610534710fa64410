"""The forms of `capture` that need each cell's style, in the server."""

import asyncio

from shimux.operations.output.capture import CaptureRequest
from shimux.operations.output.capture_slices import Slices, without_blank_end
from shimux.render.filters import Test, blank_out
from shimux.render.html import html_lines, html_page
from shimux_core.screen.protocol import Attr, Row, Run
from shimux_core.screen.sgr import format_runs, shown_runs

_ROWS_WORTH_A_THREAD = 1000


async def capture_rows(parts: Slices, request: CaptureRequest, keep: Test | None) -> tuple[str, int]:
    """The text, and how many rows lost dim text to `--no-dim`."""
    texts, omitted = [], 0
    async for screen, start, end in parts:
        rows = screen.styled_rows(start, end)
        if len(rows) < _ROWS_WORTH_A_THREAD:
            text, count = _render(rows, request, keep)
        else:
            text, count = await asyncio.to_thread(_render, rows, request, keep)
        texts.append(text)
        omitted += count
    text = without_blank_end(texts)
    return html_page(text) if request.format == "html" else text, omitted


def _render(rows: list[Row], request: CaptureRequest, keep: Test | None) -> tuple[str, int]:
    omitted = 0
    if request.no_dim:
        omitted = sum(any(style.attrs & Attr.DIM and text.strip() for text, style in row.runs) for row in rows)
        rows = [blank_out(row, lambda style: not style.attrs & Attr.DIM) for row in rows]
    if keep:
        rows = [blank_out(row, keep) for row in rows]
    joined: list[list[Run]] = [[]]
    for row in rows:
        joined[-1] += row.runs
        if not (request.join and row.wrapped):
            joined.append([])
    lines = [shown_runs(line) for line in (joined if joined[-1] else joined[:-1])]
    if request.format == "html":
        return html_lines(lines), omitted
    if request.format == "ansi":
        return "\n".join(map(format_runs, lines)), omitted
    return "\n".join(Row(tuple(line)).text.rstrip(" ") for line in lines), omitted
