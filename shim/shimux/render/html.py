"""Rows as one `<pre>` element with inline styles."""

from functools import lru_cache
from html import escape

from shimux.render.frame import css_color, ink_of
from shimux_core.screen.palette import BACKGROUND, FOREGROUND
from shimux_core.screen.protocol import Attr, Run, Style

FONT_FAMILY = "'Cascadia Mono',ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace"
_UNDERLINES = {
    Attr.UNDERLINE: "solid",
    Attr.DOUBLE_UNDERLINE: "double",
    Attr.CURLY_UNDERLINE: "wavy",
    Attr.DOTTED_UNDERLINE: "dotted",
    Attr.DASHED_UNDERLINE: "dashed",
}


def html_lines(lines: list[list[Run]]) -> str:
    """The result is ASCII, since a fragment cannot declare its encoding."""
    return "\n".join("".join(map(_run, line)) for line in lines).encode("ascii", "xmlcharrefreplace").decode()


def html_page(body: str) -> str:
    """`body` is from `html_lines`."""
    colors = f"color:{css_color(FOREGROUND)};background:{css_color(BACKGROUND)}"
    # A parser drops one newline after the opening tag, which must not be that of a blank first row.
    return f'<pre style="{colors};font-family:{FONT_FAMILY};padding:12px">\n{body}</pre>'


def _run(run: Run) -> str:
    text = escape(run.text)
    if css := _css(run.style):
        text = f'<span style="{css}">{text}</span>'
    # The program chose the target, and other schemes can run script.
    if run.style.link.startswith(("http://", "https://")):
        text = f'<a href="{escape(run.style.link)}" style="color:inherit">{text}</a>'
    return text


@lru_cache(maxsize=4096)
def _css(style: Style) -> str:
    ink = ink_of(style)
    underline = next((name for attr, name in _UNDERLINES.items() if ink.attrs & attr), "")
    lines = ["underline"] * bool(underline)
    lines += [name for attr, name in ((Attr.STRIKE, "line-through"), (Attr.OVERLINE, "overline")) if ink.attrs & attr]
    rules = {
        "color": "transparent" if ink.attrs & Attr.HIDDEN else ink.fg != FOREGROUND and css_color(ink.fg),
        "background": ink.bg != BACKGROUND and css_color(ink.bg),
        "font-weight": ink.attrs & Attr.BOLD and "bold",
        "font-style": ink.attrs & Attr.ITALIC and "italic",
        "text-decoration": lines and " ".join([*lines, underline or "solid", css_color(ink.line)]),
    }
    return ";".join(f"{name}:{value}" for name, value in rules.items() if value)
