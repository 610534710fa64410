"""Draws a chooser's list."""

from shimux.tty import markup
from shimux.tty.lines import Line, columns, cut, drawable, fit
from shimux.ui.modes.choose.tree import Node, Tree
from shimux_core.screen.protocol import PLAIN, Attr, Run, Style

_LEAST_ROWS = 10


def list_rows(rows: int, items: int, preview: str) -> int:
    """How many of the pane's rows the list gets, when the preview is "off", "normal" or "big"."""
    if preview == "big":
        height = max(2, min(rows // 4, items))
    else:
        height = rows // 2 if rows // 3 * 2 > items else rows // 3 * 2
        height = rows if preview == "off" or height < _LEAST_ROWS else height
    return rows if rows - height < 2 else height


def draw_node(tree: Tree, node: Node, key: str, width: int, selected: Style) -> Line:
    """`key` is the whole first column."""
    siblings = tree.siblings(node)
    branches = ""
    if node.parent:
        beyond = "    " if node.parent is tree.siblings(node.parent)[-1] else "│   "
        branches = beyond * (len(list(node.ancestry())) - 1) + ("└─> " if node is siblings[-1] else "├─> ")
    fold = "" if tree.is_flat(node) else "  " if not node.children else "- " if node.expanded else "+ "
    # Numbers line up on their right.
    digits = max(len(other.name) for other in siblings) if isinstance(node.identity, tuple) else 0
    tagged, text = node.identity in tree.tags, node.describe()
    start = f"{key}{branches}{fold}{drawable(node.name).rjust(digits)}{'*' * tagged}{': ' * bool(text)}"
    base = selected if node is tree.current else PLAIN
    style = base._replace(attrs=base.attrs ^ Attr.BOLD) if tagged else base
    room = max(0, width - columns(start))
    rest = markup.draw(text, room, style, fit((), room, base)).line if room else ()
    return cut((Run(start, style),), 0, width) + rest
