"""Finding a name's value: among the options, the variables, what the caller added, and the environments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from operator import attrgetter
from typing import Any

from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_formats.variables import pane, session
from shimux.tmux_lang.options import display_value, split_index
from shimux.tmux_lang.options.table import OPTIONS

Lookup = Callable[[FormatContext], str | None]

_TABLES: tuple[tuple[Callable[[FormatContext], Any], Mapping[str, Callable[[Any], Value]]], ...] = (
    (attrgetter("pane"), pane.OF_PANE),
    (attrgetter("window"), session.OF_WINDOW),
    (attrgetter("link"), session.OF_LINK),
    (attrgetter("session"), session.OF_SESSION),
    (lambda context: context.session and context.session.group, session.OF_GROUP),
    (lambda context: context.buffer or context.tmux.buffers.top(), session.OF_BUFFER),
    (lambda context: context, session.OF_CONTEXT),
)
_OUTSIDE_MODES: Mapping[str, Callable[[FormatContext], Value]] = {"pane_unseen_changes": lambda _: False}


def compile_lookup(name: str) -> Lookup:
    for subject_of, table in _TABLES:
        if name in table:
            return _compile_variable(subject_of, table[name])
    option, index = split_index(name)
    if option in OPTIONS or option.startswith("@"):
        return lambda context: _option(context, option, index)
    return lambda context: _elsewhere(context, name)


def _compile_variable(subject_of: Callable[[FormatContext], Any], value_of: Callable[[Any], Value]) -> Lookup:
    def lookup(context: FormatContext) -> str | None:
        subject = subject_of(context)
        value = None if subject is None else value_of(subject)
        return value if value is None or isinstance(value, str) else str(int(value))

    return lookup


def _text(value: Value) -> str | None:
    return value if value is None or isinstance(value, str) else str(int(value))


def _option(context: FormatContext, name: str, index: int | None) -> str | None:
    world = context.world
    window_scope = context.pane.options if context.pane else world.window_options
    session_scope = context.session.options if context.session else world.session_options
    for scope in (world.server_options, window_scope, session_scope):
        if (value := scope.get(name)) is not None:
            return str(int(value)) if isinstance(value, bool) else display_value(name, value, index)
    return _text(context.extra.get(name))


def _elsewhere(context: FormatContext, name: str) -> str | None:
    if name in context.extra:
        return _text(context.extra[name])
    for table in _plugged_in(context):
        if name in table:
            return _text(table[name](context))
    variable = (context.session and context.session.environment.get(name)) or context.world.environment.get(name)
    return variable.value if variable else None


def _plugged_in(context: FormatContext) -> Iterator[Mapping[str, Callable[[FormatContext], Value]]]:
    """The tables of the parts that only people use. They are not imported for scripts."""
    if context.client or context.mouse:
        yield import_module("shimux.tmux_formats.variables.client").VARIABLES
    if context.pane and context.pane.modes:
        yield import_module("shimux.tmux_formats.variables.mode").VARIABLES
    elif context.pane:
        yield _OUTSIDE_MODES


def all_variables(context: FormatContext) -> dict[str, str]:
    """Those that have a value, for `display-message -a`."""
    tables = [*(table for _, table in _TABLES), *_plugged_in(context)]
    names = [*sorted({name for table in tables for name in table}), *sorted(context.extra)]
    return {name: value for name in names if (value := compile_lookup(name)(context)) is not None}
