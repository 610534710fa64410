"""Literal text and regular expressions, searched for without holding up the event loop."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    import regex

MAX_PATTERN = 64 * 1024
MAX_EXPRESSION = 2048
LARGEST_REPEAT = 10_000
REGEX_REACH = 4096
"""How far back into text that was searched before a match of a regular expression may begin."""
REGEX_SECONDS = 1.0
_INLINE_SECONDS = 0.002
_TOKEN = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|\$"
_AT_OPEN_END = {"$": r"(?=\n)", r"\Z": "(?!)", r"\z": "(?!)"}


class Span(NamedTuple):
    """The start and end of a match."""

    start: int
    end: int
    groups: tuple[str | None, ...] = ()
    which: int = 0
    """Which of several patterns it is."""


class Pattern(Protocol):
    """Literal text or a regular expression, compiled by `compile_pattern`."""

    reach: int
    """How many characters of earlier text a search needs."""
    may_end_in_space: bool
    tests_line_end: bool

    async def find(self, text: str, start: int = 0, *, most: int = 1, open_end: bool = False) -> list[Span]:
        """With `open_end` the last line may go on, so the end of the text is not the end of a line."""


def compile_pattern(source: str, *, is_regex: bool = False, ignore_case: bool = False) -> Pattern:
    """Raises a usage error for a pattern that is empty, invalid or too large."""
    limit = MAX_EXPRESSION if is_regex else MAX_PATTERN
    if not source:
        raise ShimuxError(ErrorCode.USAGE, "the pattern is empty, so it would match anything")
    if len(source) > limit:
        raise ShimuxError(ErrorCode.USAGE, f"the pattern is longer than {limit} characters")
    # Output that is not UTF-8 is read with replacement characters.
    source = source.encode(errors="surrogateescape").decode(errors="replace")
    if is_regex:
        return _Expression(source, ignore_case)
    return _Literal(source.replace("\r\n", "\n"), ignore_case)


class AnyOf:
    """Several patterns. The earliest match wins, except that one of the `failures` wins over the rest of its line."""

    def __init__(self, wanted: Sequence[Pattern], failures: Sequence[Pattern] = ()) -> None:
        self._patterns, self._wanted = [*wanted, *failures], len(wanted)
        self.reach = max(pattern.reach for pattern in self._patterns)
        self.may_end_in_space = any(pattern.may_end_in_space for pattern in self._patterns)
        self.tests_line_end = any(pattern.tests_line_end for pattern in self._patterns)

    async def find(self, text: str, start: int = 0, *, most: int = 1, open_end: bool = False) -> list[Span]:
        spans = [
            span._replace(which=which)
            for which, pattern in enumerate(self._patterns)
            for span in await pattern.find(text, start, most=most, open_end=open_end)
        ]
        spans.sort(key=lambda span: span.start)
        if failure := next((span for span in spans if span.which >= self._wanted), None):
            line = text.rfind("\n", 0, failure.start) + 1
            spans.remove(failure)
            spans.insert(sum(span.start < line for span in spans), failure)
        return spans[:most]


class _Literal:
    tests_line_end = False

    def __init__(self, text: str, ignore_case: bool) -> None:
        self.reach = len(text) - 1
        self.may_end_in_space = text.endswith(" ")
        self._text = text
        self._folding = re.compile(re.escape(text), re.IGNORECASE) if ignore_case else None

    async def find(self, text: str, start: int = 0, *, most: int = 1, open_end: bool = False) -> list[Span]:
        if self._folding:
            return [Span(*match.span()) for match in itertools.islice(self._folding.finditer(text, start), most)]
        spans: list[Span] = []
        while len(spans) < most and (found := text.find(self._text, start)) >= 0:
            start = found + len(self._text)
            spans.append(Span(found, start))
        return spans


class _Expression:
    reach = REGEX_REACH

    def __init__(self, source: str, ignore_case: bool) -> None:
        import regex

        self.may_end_in_space = " " in source or "\\s" in source
        if re.search(r"(?<!\\)\(\?(?:R|[-+]?\d|&|P[>&])", source):
            raise ShimuxError(
                ErrorCode.USAGE, "the regular expression is recursive, which can use memory without bound"
            )
        if _copies(source) > LARGEST_REPEAT:
            raise ShimuxError(
                ErrorCode.USAGE, f"the regular expression repeats something more than {LARGEST_REPEAT} times"
            )
        flags = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
        for_open_end = re.sub(_TOKEN, lambda token: _AT_OPEN_END.get(token[0], token[0]), source)
        self.tests_line_end = for_open_end != source
        try:
            self._whole: regex.Pattern[str] = regex.compile(source, flags, cache_pattern=False)
            self._open = regex.compile(for_open_end, flags, cache_pattern=False) if self.tests_line_end else self._whole
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise ShimuxError(ErrorCode.USAGE, f"invalid regular expression {source!r}: {error}") from None

    async def find(self, text: str, start: int = 0, *, most: int = 1, open_end: bool = False) -> list[Span]:
        compiled = self._open if open_end else self._whole
        try:
            return _find(compiled, text, start, most, _INLINE_SECONDS)
        except TimeoutError:
            pass
        try:
            return await asyncio.to_thread(_find, compiled, text, start, most, REGEX_SECONDS)
        except (TimeoutError, MemoryError):
            raise ShimuxError(
                ErrorCode.PATTERN_TOO_SLOW,
                f"the regular expression was stopped after {REGEX_SECONDS:g} s on one piece of output; "
                "it backtracks too much, so avoid nested or leading repeats such as (a+)+ and .*",
            ) from None


def _find(compiled: regex.Pattern[str], text: str, start: int, most: int, timeout: float) -> list[Span]:
    # `concurrent` lets go of the interpreter's lock, so a search in a thread costs the loop nothing.
    matches = compiled.finditer(text, start, timeout=timeout, concurrent=timeout > _INLINE_SECONDS)
    return [Span(*match.span(), match.groups()) for match in itertools.islice(matches, most)]


def _copies(source: str) -> int:
    """The size of an expression once compiled: each repeat is written out its minimum times, and nesting multiplies."""
    totals, last = [0], 1
    for token in re.finditer(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|\{\s*(\d+)[\d,\s]*\}|\S", source):
        if token[0] == "(":
            totals.append(0)
        elif token[1]:
            totals[-1] += last * (max(int(token[1]), 1) - 1)
            last *= max(int(token[1]), 1)
        else:
            last = max(totals.pop(), 1) if token[0] == ")" and len(totals) > 1 else 1
            totals[-1] += last
    return sum(totals)
