"""`#{S:...}`, `#{W:...}`, `#{P:...}` and `#{L:...}`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from shimux.tmux_formats.compiler import Expander, compile_format
from shimux.tmux_formats.context import FormatContext
from shimux.tmux_lang import format_syntax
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


def _ordered(rounds: Iterable[_Round], flags: str) -> list[_Round]:
    ordered = sorted(rounds, key=lambda each: each.position)
    if "i" not in flags and "n" in flags:
        ordered.sort(key=lambda each: each.name)
    elif "i" not in flags and "t" in flags:
        ordered.sort(key=lambda each: (-each.activity, each.name))
    return ordered[::-1] if "r" in flags else ordered


def compile_loop(letter: str, flags: Expander, text: str) -> Expander:
    """The text after a comma is for the current session, window or pane."""
    rounds_of, kind = _LOOPS[letter]
    bodies = [compile_format(part) for part in (format_syntax.split(text, 1) if letter != "L" else [text])]

    def expand(context: FormatContext) -> str:
        rounds = _ordered(rounds_of(context), flags(context))
        target, outer_kind, client, last = context.target, context.kind, context.client, context.loop_last
        pieces, script = [], context.script
        try:
            for each in rounds:
                context.focus(each.target, kind or outer_kind)
                context.client, context.loop_last = each.client, each is rounds[-1]
                context.script = each.script or script
                pieces.append(context.spend(bodies[-1 if each.current else 0](context)))
        finally:
            context.focus(target, outer_kind)
            context.client, context.loop_last, context.script = client, last, script
        return "".join(pieces)

    return expand
