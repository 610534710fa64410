"""The loops over sessions, windows, panes, clients, options and environment variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from shimux.tmux_formats.compiler import Expander, compile_format
from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_lang import format_syntax
from shimux.tmux_lang.options import display_value
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.model.environment import Variable
from shimux_core.model.options import ArrayKey, Options, in_order
from shimux_core.model.stacking import depth
from shimux_core.model.targets import Target
from shimux_core.server import Connection

if TYPE_CHECKING:
    from shimux.state.client import Client


class _Round(NamedTuple):
    target: Target | None
    client: Client | None
    current: bool
    position: int
    name: str = ""
    activity: float = 0
    script: Connection | None = None


def _sessions(context: FormatContext) -> Iterable[_Round]:
    current = context.client.session if context.client else None
    for session in context.world.visible_sessions():
        target = Target.of_session(session)
        yield _Round(target, context.client, session is current, session.id, session.name, session.activity_at)


def _windows(context: FormatContext) -> Iterable[_Round]:
    for link in context.session.links if context.session else ():
        current, window = link is link.session.current, link.window
        yield _Round(Target.of_link(link), context.client, current, link.index, window.name, window.activity_at)


def _panes(context: FormatContext) -> Iterable[_Round]:
    if link := context.link:
        for pane in link.window.panes:
            yield _Round(Target(link, pane), context.client, pane is link.window.active, pane.id)


def _clients(context: FormatContext) -> Iterable[_Round]:
    clients = list(context.server.clients)
    for index, client in enumerate(clients):
        yield _Round(context.target, client, False, index, client.name, client.activity_at)
    attached = {client.connection for client in clients}
    for index, script in enumerate(context.host.life.callers, len(clients)):
        if script not in attached:
            yield _Round(context.target, None, False, index, f"client-{script.hello.pid}", script=script)


_LOOPS: dict[str, tuple[Callable[[FormatContext], Iterable[_Round]], str]] = {
    "S": (_sessions, "session"),
    "W": (_windows, "window"),
    "P": (_panes, "pane"),
    "L": (_clients, ""),
}


def _front_first(each: _Round) -> tuple[int, str]:
    assert each.target
    return depth(each.target.pane), each.target.pane.title


def _ordered(rounds: Iterable[_Round], flags: str) -> list[_Round]:
    ordered = sorted(rounds, key=lambda each: each.position)
    if "i" not in flags and "n" in flags:
        ordered.sort(key=lambda each: each.name)
    elif "i" not in flags and "t" in flags:
        ordered.sort(key=lambda each: (-each.activity, each.name))
    return ordered[::-1] if "r" in flags else ordered


def compile_loop(letter: str, flags: Expander, text: str) -> Expander:
    """The text after a comma is for the current session, window or pane."""
    if letter in _VALUE_LOOPS:
        return _compile_value_loop(_VALUE_LOOPS[letter], flags, compile_format(text))
    rounds_of, kind = _LOOPS[letter]
    bodies = [compile_format(part) for part in (format_syntax.split(text, 1) if letter != "L" else [text])]

    def expand(context: FormatContext) -> str:
        order, found = flags(context), rounds_of(context)
        if letter == "P" and "z" in order and "i" not in order:
            found = sorted(found, key=_front_first)
        if letter == "P" and ("i" in order or "z" in order):
            found = [each._replace(position=index) for index, each in enumerate(found)]
        rounds = _ordered(found, order)
        target, outer_kind, client, last = context.target, context.kind, context.client, context.loop_last
        pieces, script, extra = [], context.script, context.extra
        try:
            for index, each in enumerate(rounds):
                context.extra = {**extra, "loop_index": index, **(_neighbours(rounds, index) if letter == "W" else {})}
                context.focus(each.target, kind or outer_kind)
                context.client, context.loop_last = each.client, each is rounds[-1]
                context.script = each.script or script
                pieces.append(context.spend(bodies[-1 if each.current else 0](context)))
        finally:
            context.focus(target, outer_kind)
            context.client, context.loop_last, context.script, context.extra = client, last, script, extra
        return "".join(pieces)

    return expand


def _neighbours(rounds: list[_Round], index: int) -> dict[str, Value]:
    variables: dict[str, Value] = {"window_after_active": False, "window_before_active": False}
    for side, place, at in (("prev", "after", index - 1), ("next", "before", index + 1)):
        if 0 <= at < len(rounds) and (target := rounds[at].target):
            variables[f"{side}_window_index"] = target.link.index
            variables[f"{side}_window_active"] = variables[f"window_{place}_active"] = rounds[at].current
            own = target.window.options.local
            variables |= {f"{side}_{name}": str(value) for name, value in own.items() if name.startswith("@")}
    return variables


_Values = Callable[[FormatContext, str], Iterator[Mapping[str, Value]]]


def _compile_value_loop(values_of: _Values, flags: Expander, body: Expander) -> Expander:
    def expand(context: FormatContext) -> str:
        rounds, pieces = list(values_of(context, flags(context))), []
        extra, last = context.extra, context.loop_last
        try:
            for index, variables in enumerate(rounds):
                context.extra = {**extra, **variables, "loop_index": index}
                context.loop_last = index == len(rounds) - 1
                pieces.append(context.spend(body(context)))
        finally:
            context.extra, context.loop_last = extra, last
        return "".join(pieces)

    return expand


def _scope(context: FormatContext, flags: str) -> Options | None:
    world = context.world
    if "v" in flags:
        return world.server_options
    if "g" in flags:
        return None if "p" in flags else world.window_options if "w" in flags else world.session_options
    owner = context.window if "w" in flags else context.pane if "p" in flags else context.session
    return owner.options if owner else None


def _options(context: FormatContext, flags: str) -> Iterator[Mapping[str, Value]]:
    if (scope := _scope(context, flags)) is None:
        return
    values = scope.local if isinstance(scope.parent, Options) else {**scope.parent, **scope.local}
    for name, value in sorted(values.items()):
        keys: list[ArrayKey | None] = [*in_order(value)] if isinstance(value, dict) else []
        option = OPTIONS.get(name)
        for key in keys or [None]:
            yield {
                "option_name": name,
                "option_value": display_value(name, value, key),
                "option_array_key": "" if key is None else key,
                "option_array_index": "" if key is None else key,
                "option_array_count": len(keys),
                "option_array_first": key in keys[:1],
                "option_array_last": key in keys[-1:],
                "option_is_array": isinstance(value, dict),
                "option_is_hook": bool(option and option.is_hook),
                "option_is_user": option is None,
            }


def _environment(context: FormatContext, flags: str) -> Iterator[Mapping[str, Value]]:
    variables: Mapping[str, Variable] = {}
    if flags in ("", "s") and context.session:
        variables = context.session.variables
    elif flags == "g":
        variables = context.world.environment.variables
    elif flags == "c" and (caller := context.caller or (context.client and context.client.caller)):
        variables = {name: Variable(value) for name, value in caller.env.items()}
    for name, variable in sorted(variables.items()):
        yield {
            "environ_name": name,
            "environ_value": variable.value or "",
            "environ_hidden": variable.hidden,
            "environ_removed": variable.value is None,
        }


_VALUE_LOOPS: dict[str, _Values] = {"O": _options, "V": _environment}
