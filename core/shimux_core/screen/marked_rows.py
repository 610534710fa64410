"""A row's runs, with marks that tell where its cells begin and how wide they are."""

from shimux_core.screen.protocol import Row, Run
from shimux_core.screen.widths import mark_cell


def marked_runs(row: Row) -> tuple[Run, ...]:
    """See `widths.mark_cell`. A row whose text tells its cells has no marks."""
    runs, x = [], 0
    for text, style in row.runs if row.cells else ():
        parts, at = [], 0
        while at < len(text) and x < len(row.cells):
            cell = row.cells[x]
            if cell.isascii() or not text.startswith(cell, at):
                cell, width = text[at], 1
                parts.append(cell)
            else:
                width = 2 if row.cells[x + 1 : x + 2] == ("",) else 1
                parts.append(mark_cell(cell, width))
            at, x = at + len(cell), x + width
        runs.append(Run("".join(parts) + text[at:], style))
    return tuple(runs) or row.runs
