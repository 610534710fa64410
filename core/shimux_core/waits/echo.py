"""Tells the echo of typed text from a program's answer. No I/O.

Nothing in the output says which is which, so this goes by who was echoing when the text was typed:

- The kernel shows it once, wherever the cursor is.
- A program in raw mode that has a prompt up shows it once, at the cursor.
- A shell with hooks shows it between its prompt mark and the command's.
- Any line editor, when it redraws or gets to what was typed ahead, shows it behind something that looks like a prompt.
- Python's editor, since 3.13, breaks a long line into rows by itself, and ends each but the last with a backslash.

A later copy is the program's own, as when `cat` gives a line back.
"""

import re
from collections import deque
from collections.abc import Iterable

from shimux_core.screen.widths import each_cell

_PROMPT = re.compile(r"(?:[$#%>❯›»λ➜]|\.\.\.:?|\([A-Za-z+]+\)|\]:)[ \xa0]+")
_FULL_SCREEN_PROMPT = re.compile(rf"^[:/?]|{_PROMPT.pattern}")
_PYTHON_PROMPT = re.compile(r"(?:>>>|\.\.\.|\(Pdb\)) ")
_LINES_KEPT = 32
_MAX_PROMPT = 1024
_RECOGNISED = 16


class Echo:
    """Blanks out the echo of typed lines in output."""

    def __init__(self) -> None:
        self.full_screen = False
        self._typed: deque[str] = deque(maxlen=_LINES_KEPT)
        self._expected: deque[tuple[str, bool]] = deque()
        self._broken: deque[list[str]] = deque(maxlen=_LINES_KEPT)

    def __bool__(self) -> bool:
        return bool(self._typed)

    def remember(self, lines: Iterable[str]) -> None:
        """Lines that may show behind a prompt."""
        for line in lines:
            if line not in self._typed:
                self._typed.append(line)

    def expect(self, lines: Iterable[str], *, anywhere: bool) -> None:
        """Lines that will show once each, in this order."""
        self._expected.extend((line, anywhere) for line in lines)

    def remember_broken(self, lines: Iterable[str], column: int, cols: int) -> None:
        """Lines that Python's editor may show from that column on."""
        for line in lines:
            rows, x = [""], column
            for character, width in each_cell(line):
                if x + width >= cols:
                    rows.append("")
                    x = 0
                rows[-1] += character
                x += width
            if len(rows) > 1:
                self._broken.append([row.strip() for row in rows])

    def _is_broken_row(self, line: str, final: bool) -> bool:
        text = line[prompt.end() :] if (prompt := _PYTHON_PROMPT.match(line)) else line
        full, text = text.rstrip().endswith("\\"), text.rstrip().removesuffix("\\").strip()
        # When colors change, Python's editor rewrites a row from the middle.
        shows = str.endswith if full else str.__eq__ if final else str.startswith
        return bool(text) and any(shows(row, text) for rows in self._broken for row in rows)

    def hide(self, line: str, *, final: bool, at_prompt: bool) -> str:
        """The line with blanks in place of echo. Unless it is `final`, it may end in the middle of one."""
        if self._broken and self._is_broken_row(line, final):
            self._expected.clear()
            return " " * len(line)
        seen = position = 0
        for typed, anywhere in self._expected:
            start = _find(line, typed, position, final) if anywhere else _at_start(line, typed, position, final)
            if start is None:
                start = self._behind_prompt(line, typed, final, at_prompt)
            if start is None:
                break
            line, position, seen = _blank(line, start, len(typed)), start + len(typed), seen + 1
        for _ in range(seen if final else 0):
            self._expected.popleft()
        return self.hide_behind_prompts(line, final=final, at_prompt=at_prompt)

    def hide_behind_prompts(self, line: str, *, final: bool = False, at_prompt: bool = False) -> str:
        for typed in sorted(self._typed, key=len, reverse=True):
            while (start := self._behind_prompt(line, typed, final, at_prompt)) is not None:
                line = _blank(line, start, len(typed))
        return line

    def _behind_prompt(self, line: str, typed: str, final: bool, at_prompt: bool) -> int | None:
        if at_prompt:
            return _find(line, typed, 0, final)
        for prompt in (_FULL_SCREEN_PROMPT if self.full_screen else _PROMPT).finditer(line, 0, _MAX_PROMPT):
            start = prompt.end()
            if _shows(line, typed, start, final) and not line[start + len(typed) : start + len(typed) + 1].strip():
                return start
        return None


class NextPrompt:
    """Finds the prompt that follows the echo of an input.

    For a wait whose pattern is found in the line editor's prompt at which the input was typed.

    That prompt shows again whenever the editor redraws, and before each line that was typed ahead. The answer is the
    one that follows the last line's echo.
    """

    def __init__(self, lines: list[str], *, drawn: bool = False) -> None:
        """Text that was `drawn` before its Enter ends with the line at the cursor."""
        self.echoed = False
        self._last = re.compile(re.escape(lines[-1][-_RECOGNISED:]) + r" *\n" if lines[-1] and not drawn else r"\n")
        """A line that was recalled with keys is known only by its end."""
        self._echo = Echo()
        self._echo.remember(filter(None, lines[-_LINES_KEPT:]))

    def after_echo(self, before: str, text: str) -> str:
        """What of these whole lines follows the last echo. `before` is the old beginning of the first."""
        if self.echoed:
            return text
        found = self._last.search(before + text)
        self.echoed = found is not None
        return text[found.end() - len(before) :] if found else ""

    def is_echo(self, line: str) -> bool:
        return self._echo.hide_behind_prompts(line) != line


def without_echoed_lines(text: str, typed: list[str]) -> str:
    """Takes one copy of each typed line, and the prompts between them, out of the output that followed.

    The first copy is in the line that had the cursor.
    """
    first, newline, rest = text.partition("\n")
    kept = [] if first.rstrip().endswith(typed[0].strip()) else [first + newline]
    pending = deque(line.strip() for line in typed[1:])
    for line in rest.splitlines(keepends=True):
        head = line.rstrip().removesuffix(pending[0]) if pending and line.rstrip().endswith(pending[0]) else None
        if head is not None and (not head.strip() or ends_in_prompt(head.rstrip() + " ")):
            pending.popleft()
        elif not (pending and len(line.split()) == 1 and ends_in_prompt(line.rstrip() + " ")):
            kept.append(line)
    return "".join(kept)


def is_pythons(prompt: str) -> bool:
    return bool(_PYTHON_PROMPT.fullmatch(prompt))


def ends_in_prompt(row: str) -> bool:
    return any(prompt.end() == len(row) for prompt in _PROMPT.finditer(row))


def _shows(line: str, typed: str, start: int, final: bool) -> bool:
    if line.startswith(typed, start):
        return True
    begun = line[start : start + len(typed)].rstrip()
    return not final and bool(begun) and typed.startswith(begun)


def _at_start(line: str, typed: str, position: int, final: bool) -> int | None:
    start = len(line) - len(line[position:].lstrip())
    return start if _shows(line, typed, start, final) else None


def _find(line: str, typed: str, position: int, final: bool) -> int | None:
    if (start := line.find(typed, position)) >= 0:
        return start
    start = max(position, len(line.rstrip()) - len(typed))
    while not final and (start := line.find(typed[0], start)) >= 0:
        if _shows(line, typed, start, final):
            return start
        start += 1
    return None


def _blank(line: str, start: int, length: int) -> str:
    return line[:start] + " " * len(line[start : start + length]) + line[start + length :]
