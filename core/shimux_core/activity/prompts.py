"""What the rows around the cursor look like. No I/O.

A look alone proves nothing, since a program may print anything and carry on. `questions` weighs it with other evidence.
"""

import re
from typing import Literal

Look = Literal["password", "question", "choice", "pager", "field", "prompt", "text", "nothing"]
"""A `field` ends as a value's label does, and a `prompt` is a REPL's or a shell's. `text` is any other open line."""

MENU_ROWS = 16
_LONGEST_PROMPT = 400
_OPTIONS = r"(?i)[\[(]\s*(?:y(?:es)?\s*(?:[/|,]|or)\s*no?|no?\s*/\s*y(?:es)?)\b[^\n]{0,60}[\])]\W{0,4}$|\by/n\W{0,4}$"
_ASKS = (
    r"(?i)[?？](?:\s*[\[(][^\n]*[\])])?\s*[:›»>]?$"
    r"|^\s*\? \S"
    r"|\b(?:press|hit) (?:any key|\W?(?:enter|return)\W?)(?: key)?(?: to (?:continue|proceed|confirm)\b.{0,60}|\W*)$"
    # A pager that reads a whole line, as gdb's does, is answered like a question.
    r"|^-{2,} ?(?:type|press|hit) \S+ (?:for more|to continue)\b.{0,80}--$"
)
_PASSWORD = r"(?i)\b(?:pass(?:word|phrase|code)|pin|verification code)\b.{0,200}[:：]$"
_PAGER = r"^:$|\(END\)$|^--More--|^lines \d+-\d+|\(press h for help or q to quit\)$"
_PROMPT = r"^\S*(?<!==)>$|(?<!\d)%$|(?<!#)[$#❯λ]$|^\.\.\.:?$|^\s+\.\.\.[:>]$|^\([A-Za-z+]+\)$|^\w+ ?\[\d+\]:$"
_FIELD = r"[:：›»]$|(?<![=-])>$|: [\[(].*[\])]$"
_POINTER = r"^[\s│┃|]*(?:[»›>▸▶→●◉◻]\s|❯|\(\*\))\s*\S"
_MENU_TITLE = r"^[\s│┃]*[?◆] +\S|[?？]\s*(?:\(.*\))?$"


def look_of(rows: list[str], cursor_row: int, cursor_column: int) -> Look:
    """`rows` are the last ones that hold text or the cursor, with wrapped ones joined."""
    line = rows[cursor_row].rstrip() if cursor_column else ""
    if _is_menu(rows):
        return "choice"
    if line:
        return _look_of_line(line)
    above = rows[cursor_row - 1].rstrip() if cursor_row else ""
    if re.search(_OPTIONS, above) or (above.startswith("└") and any(row.startswith("◆ ") for row in rows)):
        return "question"
    return "nothing"


def asks_in_line_above(rows: list[str], cursor_row: int) -> bool:
    """Whether a question was printed as a whole line, as by `echo` before `read`."""
    return cursor_row > 0 and _look_of_line(rows[cursor_row - 1].rstrip()) in ("question", "password", "field")


def offers_yes_or_no(line: str) -> bool:
    return re.search(_OPTIONS, line.rstrip()) is not None


def like(prompt: str) -> str:
    """A regular expression for a later prompt of the same program, which may count its lines."""
    return re.sub(r"\d+", r"\\d+", re.escape(prompt.strip()[-_LONGEST_PROMPT:]))


def before_prompt(line: str, prompt: str) -> str | None:
    """What stands before such a prompt, if one ends the line."""
    line = line.rstrip()
    start = max(len(line) - 2 * _LONGEST_PROMPT, 0)
    found = re.compile(f"{like(prompt)}$").search(line, start) if prompt.strip() else None
    return line[: found.start()] if found else None


def editor_shown(rows: list[str]) -> str | None:
    if sum(row.rstrip() == "~" for row in rows) > 1:
        return "vi"
    return "nano" if any(row.startswith("^X ") for row in rows[-2:]) else None


def _look_of_line(line: str) -> Look:
    line = line[-400:]
    looks: tuple[tuple[str, Look], ...] = (
        (_PAGER, "pager"),
        (_OPTIONS, "question"),
        (_PASSWORD, "password"),
        (_PROMPT, "prompt"),
        (_ASKS, "question"),
        (_FIELD, "field"),
    )
    return next((look for pattern, look in looks if re.search(pattern, line)), "text")


def _is_menu(rows: list[str]) -> bool:
    """A title, and under it options of which one has a pointer, with nothing but indented rows after them."""
    pointers = [number for number, row in enumerate(rows) if re.search(_POINTER, row)]
    if not pointers:
        return False
    titles = [number for number in range(pointers[-1]) if re.search(_MENU_TITLE, rows[number].rstrip())]
    if not titles:
        return False
    if "arrow" in rows[titles[-1]]:
        return True  # The hint is removed with the answer.
    options = "\n".join(rows[titles[-1] + 1 :]).rstrip().split("\n")
    while options and (not options[-1] or options[-1].lstrip().startswith("↑")):
        options.pop()  # It explains the keys.
    return len(options) > 1 and all(
        row.startswith((" ", "│", "┃", "└", "(")) or re.search(_POINTER, row) for row in options
    )
