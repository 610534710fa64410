"""Finding a name's value: among the options, the variables, what the caller added, and the environments."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_formats.variables import buffer, client, mode, mouse, pane, placement, reports, server, session, window
from shimux.tmux_lang.options import display_value, split_index
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.model.options import ArrayKey

Lookup = Callable[[FormatContext], str | None]

_TABLES: tuple[tuple[Callable[[FormatContext], Any], Mapping[str, Callable[[Any], Value]]], ...] = (
    (attrgetter("pane"), {**pane.OF_PANE, **mode.OF_PANE, **placement.OF_PANE, **reports.OF_PANE}),
    (lambda context: context.pane and context.host.reports.of(context.pane), reports.OF_REPORTED),
    (lambda context: context, reports.OF_CONTEXT),
    (attrgetter("window"), {**window.OF_WINDOW, **placement.OF_WINDOW}),
    (attrgetter("link"), window.OF_LINK),
    (attrgetter("session"), session.OF_SESSION),
    (lambda context: context.session and context.session.group, session.OF_GROUP),
    (lambda context: context.buffer or context.server.buffers.top(), buffer.OF_BUFFER),
    (attrgetter("client"), client.OF_CLIENT),
    (attrgetter("mouse"), mouse.OF_MOUSE),
    (lambda context: context, {**server.OF_CONTEXT, **session.OF_CONTEXT, **window.OF_CONTEXT, **pane.OF_CONTEXT}),
)
VARIABLES = {name: (subject_of, value_of) for subject_of, table in _TABLES for name, value_of in table.items()}
"""Every variable, with how to find its subject and its value. Without the subject it is empty."""


def compile_lookup(name: str) -> Lookup:
    if name in mode.OF_PANE and not name.startswith("pane_"):
        # These belong to copy mode. Outside it they are names like any other.
        in_mode = _compile_variable(*VARIABLES[name])
        return lambda context: _elsewhere(context, name) if (value := in_mode(context)) is None else value
    if name in client.OF_SCRIPT:
        attached = _compile_variable(*VARIABLES[name])
        script = _compile_variable(lambda context: context.script and context.script.hello, client.OF_SCRIPT[name])
        return lambda context: attached(context) if context.client else script(context)
    if name in VARIABLES:
        return _compile_variable(*VARIABLES[name])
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


def _option(context: FormatContext, name: str, index: ArrayKey | None) -> str | None:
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
    variable = (context.session and context.session.environment.get(name)) or context.world.environment.get(name)
    return variable.value if variable else None


def all_variables(context: FormatContext) -> dict[str, str]:
    """Those that have a value, for `display-message -a`."""
    names = [*sorted(VARIABLES), *sorted(context.extra)]
    return {name: value for name in names if (value := compile_lookup(name)(context)) is not None}
