"""Rows in the form that `capture-pane` gives them with -e or -N."""

from functools import lru_cache

from shimux_core.screen.protocol import PLAIN, Attr, Row, Run, Style
from shimux_core.screen.sgr import ATTR_CODES, END_LINK, color_code, link_sequence, written_runs
from shimux_core.screen.widths import text_width

# tmux writes the overline's 53 as if it were a kind of underline.
_CODES = ATTR_CODES | {Attr.OVERLINE: "5:3"}


def format_rows(rows: list[Row], cols: int, join: bool, styles: bool, keep_spaces: bool, written_only: bool) -> str:
    """A style lasts from one row into the next; a hyperlink is closed at the end of each."""
    lines = []
    current = PLAIN
    for row in rows:
        parts = []
        for text, style in written_runs(row) if written_only else _allocated_runs(row, cols):
            if styles and style != current:
                parts.append(_transition(current, style))
                current = style
            parts.append(text)
        if current.link:
            parts.append(END_LINK)
            current = current._replace(link="")
        line = "".join(parts)
        lines.append((line if keep_spaces else line.rstrip(" ")) + ("" if join and row.wrapped else "\n"))
    return "".join(lines).removesuffix("\n") + "\n"


def _allocated_runs(row: Row, cols: int) -> list[Run]:
    """tmux prints the cells that it has allocated for a row: none, a quarter, half or all of them."""
    used = text_width(row.text)
    allocated = next((size for size in (cols // 4, cols // 2) if used < size), cols) if used else 0
    return [*row.runs, Run(" " * (allocated - used))] if allocated > used else list(row.runs)


@lru_cache(maxsize=4096)
def _transition(old: Style, new: Style) -> str:
    codes = []
    if old.attrs & ~new.attrs or (old.underline_color is not None and new.underline_color is None):
        codes, old = ["0"], Style(link=old.link)
    codes += [code for attr, code in _CODES.items() if new.attrs & ~old.attrs & attr]
    sequences = [";".join(codes)] if codes else []
    colors = ((old.fg, new.fg, 30), (old.bg, new.bg, 40), (old.underline_color, new.underline_color, 50))
    sequences += [color_code(color, base) for before, color, base in colors if color != before]
    link = link_sequence(new.link) if new.link != old.link else ""
    return "".join([f"\x1b[{sequence}m" for sequence in sequences]) + link
