"""glob(7) patterns and POSIX extended regular expressions, as tmux's users write them."""

from __future__ import annotations

import fnmatch
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError

if TYPE_CHECKING:
    import regex

_BRACKET = r"\[[!^]?\]?(?:\[:\w+:\]|[^\]])*+\]"
# In a substitution `^` matches wherever the last match ended.
_RESPELLED = {"^": r"\G", "\\w": r"[\p{L}\p{N}_]", "\\W": r"[^\p{L}\p{N}_]"}
_RESPELLED |= {"\\<": r"(?:\m|\G(?=\w))", "\\>": r"\M", "\\`": r"\A", "\\'": r"\Z", "$": r"\Z"}
_CLASSES = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit"
_STAND_INS = {f"[:{name}:]": chr(0xFDD0 + number) for number, name in enumerate(_CLASSES.split())}
"""Noncharacters, which hold the places of the classes while `fnmatch` translates a pattern."""
_MAX_REPEATS = 32767


@lru_cache(maxsize=256)
def compile_glob(pattern: str, ignore_case: bool = False) -> re.Pattern[str] | regex.Pattern[str]:
    """Use it with `match`."""

    def respell(match: re.Match[str]) -> str:
        piece = match[0]
        if piece[0] == "\\":
            return f"[{piece[1]}]" if piece[1] in "*?[" else piece[1]
        piece = "[" + re.sub(r"\[:\w+:\]", lambda name: _STAND_INS.get(name[0], ""), piece[1:-1]) + "]"
        return "[!" + piece[2:] if piece[1] == "^" else piece

    portable = re.sub(rf"(?s)\\.|{_BRACKET}", respell, pattern)
    translated, flags = fnmatch.translate(portable), re.IGNORECASE if ignore_case else 0
    with_classes = translated.translate({ord(stand_in): name for name, stand_in in _STAND_INS.items()})
    if with_classes == translated:
        return re.compile(translated, flags)
    import regex

    return regex.compile(with_classes, flags)


@lru_cache(maxsize=256)
def compile_regex(pattern: str, ignore_case: bool = False) -> regex.Pattern[str] | None:
    """None if it is not valid. Match with a timeout: the pattern is the user's."""
    import regex

    repeats, depth = 1, 0

    def respell(match: re.Match[str]) -> str:
        nonlocal repeats, depth
        piece = match[0]
        if piece in _RESPELLED:
            return _RESPELLED[piece]
        if piece[0] == "[":
            return piece.replace("\\", "\\\\")
        if piece[0] == "\\":
            return piece if piece[1] in "sSbB123456789" else regex.escape(piece[1])
        if piece in ("(", ")"):
            unopened = piece == ")" and not depth
            depth = depth + 1 if piece == "(" else max(depth - 1, 0)
            return "\\)" if unopened else piece
        if piece[0] == "*":
            return "*"
        if piece[0] == "{" and piece[1:]:
            repeats *= max(int(piece[1:]), 1)
            return piece
        # POSIX has no `(?...)` and no `{` without a count, and this makes them errors here too.
        return "(*?)"

    portable = re.sub(rf"(?s)\\.|{_BRACKET}|[$^]|\{{(?!,)\d{{0,9}}|\(\?|[()]|\*\*+", respell, pattern)
    # The engine unrolls counted repeats, and nested ones multiply.
    if repeats > _MAX_REPEATS * 32:
        return None
    try:
        return regex.compile(portable, regex.POSIX | regex.DOTALL | (regex.IGNORECASE if ignore_case else 0))
    except (regex.error, RecursionError):
        return None


def _too_slow() -> TmuxError:
    return TmuxError(f"regular expression too slow (limit {limits.PATTERN_SECONDS} s)")


def _check_length(pattern: str) -> None:
    """Compiling has no timeout."""
    if len(pattern) > limits.PATTERN_LENGTH:
        raise TmuxError(f"pattern too long (limit {limits.PATTERN_LENGTH} characters)")


def matches(pattern: str, text: str, flags: str) -> bool:
    """`flags` may have `r` for a regular expression and `i` to ignore case."""
    _check_length(pattern)
    if "r" not in flags:
        return bool(compile_glob(pattern, "i" in flags).match(text))
    expression = compile_regex(pattern, "i" in flags)
    try:
        return bool(expression and expression.search(text, timeout=limits.PATTERN_SECONDS))
    except TimeoutError:
        raise _too_slow() from None


def substitute(pattern: str, replacement: str, text: str, ignore_case: bool) -> str:
    """With tmux's quirks: a reference to an empty group gives its digit, and an empty match counts only where it does
    not touch the start of the text or the match before. Such a match after `^` drops the first character.
    """
    _check_length(pattern)
    expression = compile_regex(pattern, ignore_case)
    if not expression or not text:
        return text
    pieces = re.split(r"(?s)\\(.?)", replacement)
    # A backslash with nothing after it ends the whole result.
    pieces[1::2] = [escaped or "\0" for escaped in pieces[1::2]]
    anchored = pattern.startswith("^")
    previous_end = size = 0
    dropped = False

    def replace(match: regex.Match[str]) -> str:
        nonlocal previous_end, size, dropped
        if match.end() == previous_end:
            dropped = anchored
            return ""
        previous_end = match.end()
        groups = {str(number): group for number, group in enumerate((match[0], *match.groups())) if group}
        result = "".join([groups.get(piece, piece) if position % 2 else piece for position, piece in enumerate(pieces)])
        size += len(result)
        if size > limits.FORMAT_SIZE:
            raise TmuxError(f"format too long (limit {limits.FORMAT_SIZE} characters)")
        return result

    try:
        result = expression.sub(replace, text, count=anchored, timeout=limits.PATTERN_SECONDS)
    except TimeoutError:
        raise _too_slow() from None
    return result[dropped:].partition("\0")[0]
