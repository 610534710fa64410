"""Copy mode's line numbers."""

from shimux.tty.lines import Line, cut
from shimux.ui.modes.copy.reader import Reader
from shimux_core.screen.protocol import Run, Style

FROM_THE_TOP = ("absolute", "relative", "hybrid")
"""With these, positions count lines from the oldest, and not rows scrolled back."""


def gutter_width(reader: Reader, kind: str) -> int:
    width = max(3, len(str(reader.page.last + 1))) + 1
    return 0 if kind == "off" or width >= reader.page.cols else width


def numbered(lines: list[Line], reader: Reader, kind: str, style: Style, current: Style) -> list[Line]:
    """The text moves right. It moves back as far as keeps the cursor in view."""
    width, start = gutter_width(reader, kind), hidden_columns(reader, kind)

    def number(y: int) -> int:
        if kind == "default":
            return abs(reader.scroll - y)
        return reader.top + y + 1 if kind == "absolute" or (kind == "hybrid" and y == reader.y) else abs(y - reader.y)

    return [
        (
            Run(f"{number(y):{width - 1}} ", current if y == reader.y else style),
            *cut(line, start, start + reader.page.cols - width),
        )
        for y, line in enumerate(lines)
    ]


def hidden_columns(reader: Reader, kind: str) -> int:
    """How many are cut off on the left."""
    cols = reader.page.cols
    return max(0, min(reader.x, cols - 1) + gutter_width(reader, kind) - cols + 1)
