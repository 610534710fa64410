"""The forms of `capture` that need each cell's style, in the server."""

import asyncio
from collections.abc import AsyncIterator

from shimux.operations.output.capture import CaptureRequest
from shimux.operations.output.capture_slices import Slices, joined
from shimux.render.filters import Test, blank_out
from shimux.render.html import html_lines, html_page
from shimux_core.screen.protocol import Attr, Row, Run
from shimux_core.screen.sgr import format_runs, shown_runs

_ROWS_WORTH_A_THREAD = 1000


async def capture_rows(parts: Slices, request: CaptureRequest, keep: Test | None) -> tuple[str, int]:
    """The text, and how many rows lost dim text to `--no-dim`."""
    omitted = 0

    async def texts() -> AsyncIterator[str]:
        nonlocal omitted
        async for screen, start, end in parts:
            rows = screen.styled_rows(start, end)
            if len(rows) < _ROWS_WORTH_A_THREAD:
                text, count = _render(rows, request, keep)
            else:
                text, count = await asyncio.to_thread(_render, rows, request, keep)
            omitted += count
            yield text

    around = html_page("\0").split("\0") if request.format == "html" else []
    return await joined(texts(), *around), omitted


def _render(rows: list[Row], request: CaptureRequest, keep: Test | None) -> tuple[str, int]:
    omitted = 0
    if request.no_dim:
        omitted = sum(any(style.attrs & Attr.DIM and text.strip() for text, style in row.runs) for row in rows)
        rows = [blank_out(row, lambda style: not style.attrs & Attr.DIM) for row in rows]
    if keep:
        rows = [blank_out(row, keep) for row in rows]
    whole: list[list[Run]] = [[]]
    for row in rows:
        whole[-1] += row.runs
        if not (request.join and row.wrapped):
            whole.append([])
    lines = [shown_runs(line) for line in (whole if whole[-1] else whole[:-1])]
    if request.format == "html":
        return html_lines(lines), omitted
    if request.format == "ansi":
        return "\n".join(map(format_runs, lines)), omitted
    return "\n".join(Row(tuple(line)).text.rstrip(" ") for line in lines), omitted
