"""Fuzzy matching, for `#{m/z:...}` and `switch-mode`.

A pattern is groups between bars, of which one must match, and a group is terms between spaces, which all must.
Case counts only if the pattern has a capital.
"""

import re
from typing import NamedTuple

from shimux_core.screen.tmux_widths import marked
from shimux_core.screen.widths import text_width

_BOUNDARIES = " -_/.:"


class FuzzyMatch(NamedTuple):
    """How well a text matched, higher being better, and the columns of the characters that did."""

    score: int
    columns: list[int]


def fuzzy_match(pattern: str, text: str) -> FuzzyMatch | None:
    """Styles in the text are passed over."""
    text = re.sub(r"##|#\[[^\]#]*(?:#[^\]\[][^\]#]*)*\]", lambda found: "#" * (found[0] == "##"), text)
    folded = text if pattern != pattern.lower() else "".join(character.lower()[0] for character in text)
    groups = [terms for group in pattern.split("|") if (terms := group.split())] or [[]]
    found = [match for terms in groups if (match := _match_group(terms, folded))]
    if not found:
        return None
    score, places = max(found, key=lambda match: match[0])
    columns: list[int] = []
    column = 0
    for at, character in enumerate(text[: max(places, default=-1) + 1]):
        width = text_width(marked(character))
        columns += range(column, column + width) if at in places else ()
        column += width
    return FuzzyMatch(score, columns)


def _match_group(terms: list[str], text: str) -> tuple[int, set[int]] | None:
    score, places = 0, set[int]()
    for term in terms:
        inverted = term.startswith("!")
        term = term.removeprefix("!")
        start, exact = term.startswith("^"), term.startswith(("'", "^"))
        word = term[exact:].removesuffix("$")
        if not word:
            return None
        end = term.endswith("$")
        found = _substring(word, text, start, end) if exact or end or inverted else _subsequence(word, text)
        if (found is None) != inverted:
            return None
        if found:
            score += _score(found, text)
            places.update(found)
    return score, places


def _substring(word: str, text: str, start: bool, end: bool) -> list[int] | None:
    pattern = r"\A" * start + re.escape(word) + r"\Z" * end
    found = [list(range(*match.span())) for match in re.finditer(pattern, text)]
    return max(found, key=lambda places: _score(places, text), default=None)


def _subsequence(word: str, text: str) -> list[int] | None:
    """The shortest of the matches that end first."""
    at = -1
    for character in word:
        if (at := text.find(character, at + 1)) < 0:
            return None
    places = [at + 1]
    for character in reversed(word):
        places.append(text.rfind(character, 0, places[-1]))
    return places[:0:-1]


def _score(places: list[int], text: str) -> int:
    """Early, close together and at the start of a word is better."""
    first, gaps = places[0], places[-1] - places[0] + 1 - len(places)
    start = 20 if first == 0 else 10 * (text[first - 1] in _BOUNDARIES)
    return 100 + start + 4 * len(places) - min(first, 8) - 2 * gaps
