"""What is inside `#{...}`: one source of text, chosen by the modifiers, then the filters that they name."""

from __future__ import annotations

import operator
import time
from collections.abc import Callable

from shimux.tmux_formats.compiler import Expander, MalformedError, compile_format, constant, strftime
from shimux.tmux_formats.context import FormatContext, is_true
from shimux.tmux_formats.lookup import Lookup, compile_lookup
from shimux.tmux_lang import format_syntax, limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.format_syntax import Modifier
from shimux.tmux_lang.numbers import parse_integer
from shimux.tmux_lang.quoting import backslash, quote

Arguments = dict[str, list[Expander]]
Filter = Callable[[FormatContext, str], str]

_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_SHELL_SPECIAL = "|&;<>()$`\\\"'*?[# =%"
_DAY = 86400


def compile_modified(modifiers: list[Modifier], text: str) -> Expander:
    given: Arguments = {name: list(map(compile_format, arguments)) for name, arguments in _merged(modifiers).items()}
    source = _source(given, text)
    filters = _filters(modifiers, given)
    if not filters:
        return source

    def expand(context: FormatContext) -> str:
        value = source(context)
        for apply in filters:
            context.handle(len(value))
            value = apply(context, value)
        return value

    return expand


def _merged(modifiers: list[Modifier]) -> dict[str, tuple[str, ...]]:
    """The arguments of each modifier, in order of last use. Of one given twice, what the second leaves unsaid stays."""
    merged: dict[str, tuple[str, ...]] = {}
    for name, arguments in modifiers:
        before, flags = merged.pop(name, None), arguments[0] if arguments else None
        if name in ("=", "p"):
            arguments += (before or ())[len(arguments) :]
        elif name == "t":
            is_layout = flags is not None and "p" not in flags and "f" in flags and len(arguments) > 1
            old_flags, *old_layout = before or ("",)
            layout = arguments[1:2] if is_layout else old_layout
            arguments = (
                old_flags
                + "f" * is_layout
                + "".join(each for each in "prd" if each in (flags or "") and not is_layout),
                *layout,
            )
        elif name == "q":
            # `_` stands for the shell's backslashes, which have no letter.
            arguments = ((before or ("",))[0] + ("_" if flags is None else flags.replace("_", "")),)
        elif (name == "e" and not 1 <= len(arguments) <= 3) or (
            name == "N" and flags is not None and not any(map(flags.count, ("w", "s", "#{")))
        ):
            if before is None:
                continue
            arguments = before
        merged[name] = arguments
    return merged


def _argument(arguments: list[Expander], position: int, context: FormatContext) -> str:
    return arguments[position](context) if position < len(arguments) else ""


def _pair(text: str) -> tuple[Expander, Expander]:
    parts = format_syntax.split(text, 1)
    if len(parts) < 2:
        raise MalformedError
    return compile_format(parts[0]), compile_format(parts[1])


def _test(holds: Callable[[FormatContext], object]) -> Expander:
    return lambda context: "1" if holds(context) else "0"


def _source(given: Arguments, text: str) -> Expander:
    """If several modifiers could supply the text, the first in this order does."""
    if "l" in given:
        return constant(format_syntax.unescape(text))
    if "a" in given or "c" in given:
        operand = compile_format(text)
        if "a" in given:
            return lambda context: _character(operand(context))
        return lambda context: _color(context, operand(context), _argument(given["c"], 0, context))
    if loop := next((name for name in "SWPLOV" if name in given), None):
        from shimux.tmux_formats.loops import compile_loop

        return compile_loop(loop, lambda context: _argument(given[loop], 0, context), text)
    if "I" in given:
        from shimux.tmux_formats.conversions import ask_client

        return lambda context: ask_client(context, _argument(given["I"], 0, context), text)
    if "A" in given:
        return _animation(given["A"], list(map(compile_format, format_syntax.split(text))))
    if "N" in given or "C" in given:
        search, flags = (_name_exists, given["N"]) if "N" in given else (_search_pane, given["C"])
        term = compile_format(text)
        return lambda context: str(int(search(context, term(context), _argument(flags, 0, context))))
    if "R" in given:
        return _repetition(*_pair(text))
    if test := _logic(given, text) or _comparison(given, text):
        return test
    if text.startswith("?"):
        return _conditional(given, format_syntax.split(text[1:]))
    if "e" in given:
        return _arithmetic(given["e"], format_syntax.split(text, 1))
    if "#{" in text:
        return compile_format(text)
    lookup = _variable(given, text)
    return lambda context: lookup(context) or ""


def _character(text: str) -> str:
    code = parse_integer(text)
    return chr(code) if code is not None and 32 <= code <= 126 else ""


def _color(context: FormatContext, text: str, flags: str) -> str:
    from shimux.tmux_formats.conversions import color_as

    return color_as(context, text, flags)


def _animation(arguments: list[Expander], frames: list[Expander]) -> Expander:
    from shimux.tmux_formats.conversions import frame_number

    def expand(context: FormatContext) -> str:
        number = frame_number(context, max(parse_integer(_argument(arguments, 0, context)) or 1, 1))
        return "" if number is None else frames[number % len(frames)](context)

    return expand


def _name_exists(context: FormatContext, name: str, flags: str) -> bool:
    if "s" in flags and "w" not in flags:
        session = context.world.session_named(name)
        return bool(session and not session.ended)
    return bool(context.session and any(link.window.name == name for link in context.session.links))


def _matches(context: FormatContext, pattern: str, text: str, flags: str) -> bool:
    from shimux.tmux_lang.patterns import matches

    context.before_pattern()
    return matches(pattern, text, flags)


def _match(context: FormatContext, pattern: str, text: str, flags: str) -> str:
    if "z" not in flags and "p" not in flags:
        return str(int(_matches(context, pattern, text, flags)))
    from shimux.tmux_lang.fuzzy import fuzzy_match

    context.handle(len(text) * len(pattern))
    found = fuzzy_match(pattern, text)
    return ",".join(map(str, found.columns if found else ())) if "p" in flags else str(int(found is not None))


def _search_pane(context: FormatContext, term: str, flags: str) -> int:
    rows = context.pane.terminal.screen.text().split("\n") if context.pane else []
    pattern = term if "r" in flags else f"*{term}*"
    return next((number for number, row in enumerate(rows, 1) if _matches(context, pattern, row, flags)), 0)


def _repetition(text: Expander, count: Expander) -> Expander:
    def expand(context: FormatContext) -> str:
        times = max(parse_integer(count(context)) or 0, 0)
        if times > limits.FORMAT_REPEATS:
            raise TmuxError(f"repeat count too large (limit {limits.FORMAT_REPEATS})")
        return context.spend(text(context), times) * times

    return expand


def _logic(given: Arguments, text: str) -> Expander | None:
    if "!" in given or "!!" in given:
        operand, wanted = compile_format(text), "!" not in given
        return _test(lambda context: is_true(operand(context)) is wanted)
    if "||" in given or "&&" in given:
        operands, combine = [compile_format(part) for part in format_syntax.split(text)], any if "||" in given else all
        return _test(lambda context: combine(is_true(operand(context)) for operand in operands))
    return None


def _comparison(given: Arguments, text: str) -> Expander | None:
    name = next((name for name in reversed(given) if name in _COMPARISONS or name == "m"), None)
    if name is None:
        return None
    left, right = _pair(text)
    if name == "m":
        flags = given["m"]
        return lambda context: _match(context, left(context), right(context), _argument(flags, 0, context))
    compare = _COMPARISONS[name]
    return _test(lambda context: compare(left(context), right(context)))


def _conditional(given: Arguments, parts: list[str]) -> Expander:
    otherwise = compile_format(parts.pop() if len(parts) % 2 else "")
    branches = [
        (condition, _variable(given, condition), compile_format(condition), compile_format(result))
        for condition, result in zip(parts[::2], parts[1::2], strict=True)
    ]

    def expand(context: FormatContext) -> str:
        for text, lookup, condition, result in branches:
            value = lookup(context)
            # Text that is neither a variable nor changed by expansion is false, even "1".
            if value is None and (value := condition(context)) == text:
                continue
            if is_true(value):
                return result(context)
        return otherwise(context)

    return expand


def _arithmetic(arguments: list[Expander], operands: list[str]) -> Expander:
    from shimux.tmux_lang.arithmetic import calculate

    if len(operands) < 2:
        return constant("")
    left, right = map(compile_format, operands)
    return lambda context: calculate([argument(context) for argument in arguments], left(context), right(context))


def _variable(given: Arguments, name: str) -> Lookup:
    """With the modifiers that apply only to a variable, and not to a nested format."""
    lookup = compile_lookup(name)
    if given.keys().isdisjoint("tbdq"):
        return lookup

    def modified(context: FormatContext) -> str | None:
        value = lookup(context)
        if value is None:
            return None
        context.handle(len(value))
        if "t" in given:
            return _time(value, _argument(given["t"], 0, context), given["t"][1:], context)
        if "b" in given:
            value = _base_name(value)
        if "d" in given:
            value = _directory_name(value)
        quoting = _argument(given.get("q", []), 0, context)
        if "_" in quoting:
            value = backslash(value, _SHELL_SPECIAL)
        if "s" in quoting:
            return "'" + value.replace("'", "'\\''") + "'"
        if "e" in quoting or "h" in quoting:
            return value.replace("#", "##")
        return quote(value) if "a" in quoting else value

    return modified


def _base_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2] or path[:1] or "."


def _directory_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[0].rstrip("/") or ("/" if path.startswith("/") else ".")


def _time(value: str, flags: str, layouts: list[Expander], context: FormatContext) -> str | None:
    when = parse_integer(value)
    if not when or when < 0:
        return None
    if "p" in flags:
        return short_time(when, time.time())
    if "d" in flags:
        return str(int(time.time()) - when)
    if "r" in flags:
        from shimux.tmux_formats.conversions import age

        return age(int(time.time()) - when) if when <= time.time() else None
    if "f" in flags and layouts:
        return strftime(format_syntax.strip_hashes(layouts[0](context)), when)
    return strftime("%a %b %e %H:%M:%S %Y", when)


def short_time(when: float, now: float) -> str:
    """The further back, the coarser."""
    if now - when < _DAY:
        return strftime("%H:%M", when)
    then, today = time.localtime(when), time.localtime(now)
    months = (today.tm_year - then.tm_year) * 12 + today.tm_mon - then.tm_mon
    return strftime("%a%d" if not months or now - when < 28 * _DAY else "%d%b" if months < 12 else "%b%y", when)


def _filters(modifiers: list[Modifier], given: Arguments) -> list[Filter]:
    """In tmux's fixed order, whatever the order of the modifiers."""
    filters: list[Filter] = []
    if "E" in given or "T" in given:
        filters.append(FormatContext.expand if "E" in given else _expand_with_time)
    filters += [_substitution(arguments) for name, arguments in modifiers if name == "s" and len(arguments) > 1]
    if given.get("="):
        filters.append(lambda context, value: _truncate(context, value, given["="]))
    if given.get("p"):
        filters.append(lambda context, value: _pad(context, value, parse_integer(given["p"][0](context)) or 0))
    if "n" in given:
        filters.append(lambda _, value: str(len(value.encode(errors="surrogateescape"))))
    if "w" in given:
        from shimux.tmux_formats.columns import shown_width

        filters.append(lambda _, value: str(shown_width(value)))
    return filters


def _expand_with_time(context: FormatContext, value: str) -> str:
    before, context.time = context.time, True
    try:
        return context.expand(value)
    finally:
        context.time = before


def _substitution(texts: tuple[str, ...]) -> Filter:
    from shimux.tmux_lang.patterns import substitute

    arguments = [compile_format(text) for text in texts]

    def apply(context: FormatContext, value: str) -> str:
        pattern, replacement, flags = (_argument(arguments, position, context) for position in range(3))
        # As in tmux, these two are expanded a second time.
        pattern, replacement = context.expand(pattern), context.expand(replacement)
        context.before_pattern()
        return context.spend(substitute(pattern, replacement, value, "i" in flags))

    return apply


def _truncate(context: FormatContext, value: str, arguments: list[Expander]) -> str:
    from shimux.tmux_formats.columns import keep_end, keep_start

    width = parse_integer(arguments[0](context))
    if not width:
        return value
    trimmed = keep_start(value, width) if width > 0 else keep_end(value, -width)
    marker = _argument(arguments, 1, context) if trimmed != value else ""
    return trimmed + marker if width > 0 else marker + trimmed


def _pad(context: FormatContext, value: str, width: int) -> str:
    from shimux.tmux_formats.columns import plain_width

    missing = max(abs(width) - plain_width(value), 0)
    padding = context.spend(" ", missing) * missing
    return value + padding if width > 0 else padding + value
