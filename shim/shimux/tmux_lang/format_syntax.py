"""The syntax of formats: where a `#{...}` ends, its comma-separated parts and its modifiers."""

import re
from collections.abc import Iterator
from functools import cache

from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.records import NamedTuple

_ESCAPABLE = frozenset(",#{}:")
_PLAIN_MODIFIERS = ("||", "&&", "!!", "!=", "==", "<=", ">=", *"labdnwET!<>")
_MODIFIERS_WITH_ARGUMENTS = frozenset("mCNSWPLRst=peqcOVIA")
_DELIMITERS = frozenset("!\"#$%&'()*+,./<=>?@[\\]^_`{|}~")
_ENDS = (":", ";")


class Modifier(NamedTuple):
    """One modifier of a `#{...}`, such as `s/a/b/`, with its arguments."""

    name: str
    arguments: tuple[str, ...] = ()


def find(text: str, stops: str, start: int = 0) -> int:
    """The first of the `stops` that is neither escaped nor inside a `#{...}`; -1 if there is none."""
    depth = 0
    for match in _landmarks(stops).finditer(text, start):
        mark = match[0]
        depth += (mark == "#{") - (mark == "}")
        if depth > limits.FORMAT_DEPTH:
            raise too_deep()
        if not depth and len(mark) == 1 and mark in stops:
            return match.start()
    return -1


@cache
def _landmarks(stops: str) -> re.Pattern[str]:
    return re.compile("#[,#{}:]|[}" + re.escape(stops) + "]")


def too_deep() -> TmuxError:
    return TmuxError(f"format nested too deeply (limit {limits.FORMAT_DEPTH})")


def split(text: str, most: int = -1) -> list[str]:
    """At the commas, `most` times at most."""
    parts: list[str] = []
    start = 0
    while len(parts) != most and (comma := find(text, ",", start)) >= 0:
        parts.append(text[start:comma])
        start = comma + 1
    return [*parts, text[start:]]


def unescape(text: str) -> str:
    """Without the `#` that escapes a character; inside a `#{...}` they stay."""

    def characters() -> Iterator[str]:
        depth = at = 0
        while at < len(text):
            char, following = text[at], text[at + 1 : at + 2]
            depth += (char + following == "#{") - (char == "}")
            if char == "#" and following in _ESCAPABLE and not depth:
                at += 1
            yield text[at]
            at += 1

    return "".join(characters())


def strip_hashes(text: str) -> str:
    """For a time's layout, where even `##` leaves nothing."""
    return re.sub(r"#(?=[,#}:]|\Z)", "", text)


def closing_parenthesis(text: str, opening: int) -> int:
    depth = 0
    for at in range(opening, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if not depth:
            return at
    return -1


def read_modifiers(text: str) -> tuple[list[Modifier], str]:
    """The modifiers before the colon and what follows it. Text that does not fit that form has no modifiers."""
    modifiers = []
    at = 0
    while not text.startswith(":", at):
        at += text.startswith(";", at)
        if text.startswith(":", at):
            break
        found = _read_modifier(text, at)
        if found is None:
            return [], text
        modifier, at = found
        modifiers.append(modifier)
    return modifiers, text[at + 1 :]


def _read_modifier(text: str, at: int) -> tuple[Modifier, int] | None:
    for name in _PLAIN_MODIFIERS:
        if text.startswith(name, at) and text.startswith(_ENDS, at + len(name)):
            return Modifier(name), at + len(name)
    name, delimiter = text[at : at + 1], text[at + 1 : at + 2]
    if name not in _MODIFIERS_WITH_ARGUMENTS:
        return None
    at += 1
    if delimiter in _ENDS:
        return Modifier(name), at
    if delimiter not in _DELIMITERS:
        end = find(text, ":;", at)
        return (Modifier(name, (text[at:end],)), end) if end >= 0 else None
    arguments = []
    while not text.startswith(_ENDS, at):
        at += 1
        if text.startswith(_ENDS, at):
            break
        end = find(text, delimiter + ":;", at)
        if end < 0:
            return None
        arguments.append(text[at:end])
        at = end
    return Modifier(name, tuple(arguments)), at
