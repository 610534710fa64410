"""What an agent answered, read from its screen when it has not said so itself. No I/O."""

from collections.abc import Sequence

_HEAD = 24
_CONTEXT_ROWS = 100


def answer_in(rows: Sequence[str], visible: int, before: Sequence[str], prompt: str) -> str:
    """`rows` end above the agent's prompt, the last `visible` of them on the screen. `before` was the screen at the
    input. The answer is what follows the echo of the prompt or, if there is none, the rows that are new.
    """
    old = {row.strip() for row in before}
    if (start := _after_echo(rows, before, prompt)) is None:
        shown = range(max(len(rows) - visible, 0), len(rows))
        start = next((at for at in shown if rows[at].strip() not in old), len(rows))
    kept = list(rows[start:])
    while kept and _is_border(kept[-1]):
        kept.pop()
    while kept and _is_border(kept[0]):
        del kept[0]
    return "\n".join(kept)


def _after_echo(rows: Sequence[str], before: Sequence[str], prompt: str) -> int | None:
    """The answer may quote the prompt, and earlier turns may have had the same. The echo follows the most old rows."""
    if not (rest := _letters(prompt)):
        return None
    filled = [at for at, row in enumerate(rows) if _letters(row)]
    head = _letters(next(line for line in prompt.split("\n") if _letters(line)))[:_HEAD]
    echoes = [place for place, at in enumerate(filled) if head in _letters(rows[at])]
    if not echoes:
        return None
    old = "".join(f"\n{row.strip()}" for row in before if _letters(row)) + "\n"

    def rank(place: int) -> tuple[int, int]:
        run, count = "\n", 0
        while count < min(place, _CONTEXT_ROWS) and (run := f"\n{rows[filled[place - count - 1]].strip()}{run}") in old:
            count += 1
        return count, place if count else -place

    place = max(echoes, key=rank)
    letters = _letters(rows[filled[place]])
    rest, end = rest[len(letters) - letters.index(head) :], filled[place] + 1
    for at in filled[place + 1 :]:
        if not rest.startswith(letters := _letters(rows[at])):
            break
        rest, end = rest[len(letters) :], at + 1
    return end


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_border(row: str) -> bool:
    return all(char.isspace() or "─" <= char <= "▟" for char in row)
