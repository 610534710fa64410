"""Text for a terminal that does not take UTF-8, or draws lines only with its alternate character set."""

from itertools import groupby

from shimux.tty.features import Features
from shimux_core.screen.widths import each_cell

_LINES = {
    "q": "─━═",
    "x": "│┃║",
    "l": "┌┏╔╭",
    "k": "┐┓╗╮",
    "m": "└┗╚╰",
    "j": "┘┛╝╯",
    "t": "├┣╠",
    "u": "┤┫╣",
    "w": "┬┳╦",
    "v": "┴┻╩",
    "n": "┼╋╬",
    "~": "·",
}
_LETTERS = {drawing: letter for letter, drawings in _LINES.items() for drawing in drawings}
_PLAIN = str.maketrans("qxlkmjtuwvn~", "-|+++++++++.")


def spell(text: str, features: Features) -> str:
    """It takes the same columns. Without UTF-8, what is neither ASCII nor a line becomes underscores."""
    parts = []
    for is_line, group in groupby(each_cell(text), lambda cell: cell[0] in _LETTERS):
        if not is_line:
            parts += [cluster if features.utf8 or cluster.isascii() else "_" * width for cluster, width in group]
            continue
        letters = "".join([_LETTERS[cluster] for cluster, _ in group])
        has_set = "acsc" in features.capabilities and "smacs" in features.capabilities
        parts.append(f"\x1b(0{letters}\x1b(B" if has_set else letters.translate(_PLAIN))
    return "".join(parts)
