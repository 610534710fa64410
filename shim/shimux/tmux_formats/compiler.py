"""From a template to a function that expands it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from shimux.tmux_formats.context import FormatContext
from shimux.tmux_formats.lookup import Lookup, compile_lookup
from shimux.tmux_lang import format_syntax, limits
from shimux.tmux_lang.errors import TmuxError

Expander = Callable[[FormatContext], str]

_SHORT_NAMES = {
    "D": "pane_id",
    "F": "window_flags",
    "H": "host",
    "I": "window_index",
    "P": "pane_index",
    "S": "session_name",
    "T": "pane_title",
    "W": "window_name",
    "h": "host_short",
}
_MAX_CACHED = 16384


class MalformedError(Exception):
    """A syntax error in a format. As in tmux, the expansion ends silently where a malformed `#{...}` begins."""


def compile_format(template: str) -> Expander:
    return _compile_cached(template) if len(template) <= _MAX_CACHED else _compile(template)


def _compile(template: str) -> Expander:
    if "%" not in template:
        return _compile_without_time(template)
    # strftime comes first and sees the whole template, so what is left to compile changes with the time.
    return lambda context: _compile_plain(strftime(template, time.time()) if context.time else template)(context)


def _compile_plain(template: str) -> Expander:
    return _compile_plain_cached(template) if len(template) <= _MAX_CACHED else _compile_without_time(template)


def _compile_without_time(template: str) -> Expander:
    if len(template) > limits.FORMAT_LENGTH and "#" in template:
        raise TmuxError(f"format too long to expand (limit {limits.FORMAT_LENGTH} characters)")
    parts: list[Lookup] = []
    literals: list[list[str]] = [[]]
    for piece in _pieces(template):
        if isinstance(piece, str):
            literals[-1].append(piece)
        else:
            parts.append(piece)
            literals.append([])
    # The text around the parts, with a gap for each.
    frame = [text for literal in literals for text in ("".join(literal), "")][:-1]
    if not parts:
        return constant(frame[0])
    if frame == ["", "", ""]:
        return lambda context: parts[0](context) or ""

    def expand(context: FormatContext) -> str:
        texts = frame.copy()
        texts[1::2] = [part(context) or "" for part in parts]
        context.handle(sum(map(len, texts)))
        return "".join(texts)

    return expand


_compile_cached = lru_cache(maxsize=1024)(_compile)
_compile_plain_cached = lru_cache(maxsize=256)(_compile_without_time)


def constant(text: str) -> Expander:
    return lambda _: text


def strftime(template: str, when: float) -> str:
    try:
        return time.strftime(template, time.localtime(when))
    except (ValueError, OverflowError, OSError):
        return ""


def _pieces(template: str) -> Iterator[str | Lookup]:
    at = 0
    style_end, last_bracket = -1, template.rfind("]")
    while (mark := template.find("#", at)) >= 0:
        yield template[at:mark]
        char, at = template[mark + 1 : mark + 2], mark + 2
        if char == "{":
            if (end := format_syntax.find(template, "}", mark)) < 0:
                return
            try:
                yield _compile_braces(template[at:end])
            except MalformedError:
                return
            at = end + 1
        elif char == "(":
            if (end := format_syntax.closing_parenthesis(template, mark + 1)) < 0:
                return
            yield _compile_job(template[at:end])
            at = end + 1
        elif char in ("#", "["):
            at = mark + 1
            while template.startswith("#", at):
                at += 1
            if template.startswith("[", at):
                # Styles, escaped or not, are left whole for whoever draws the text.
                yield template[mark:at]
                if style_end < at < last_bracket:
                    style_end = format_syntax.find(template, "]", at)
            else:
                pairs = (at - mark) // 2
                yield "#" * pairs
                at = mark + 2 * pairs
        elif char in _SHORT_NAMES and mark > style_end:
            yield _compile_short_name(char)
        else:
            yield char if char in (",", "}") else "#" + char
    yield template[at:]


@cache
def _compile_short_name(letter: str) -> Lookup:
    return _compile_braces(_SHORT_NAMES[letter])


def _compile_braces(text: str) -> Lookup:
    if ":" in text or "#" in text or text.startswith("?"):
        from shimux.tmux_formats.modifiers import compile_modified

        return compile_modified(*format_syntax.read_modifiers(text))
    return compile_lookup(text)


def _compile_job(command: str) -> Expander:
    return lambda context: context.host.job_output(context, command) if context.jobs else ""
