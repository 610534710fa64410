"""`-O` and `-r`: the orders in which things are listed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from shimux.state.buffers import Buffer
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model import Link, Pane, Session, stacking

if TYPE_CHECKING:
    from shimux.state.client import Client

T = TypeVar("T")
Keys = Mapping[str, Callable[[T], Any]]
"""The sort key of each order. That of "name" settles ties, and serves for the orders that are left out."""

_ORDERS = ("activity", "creation", "index", "modifier", "name", "order", "size", "z")
_SYNONYMS = {"key": "index", "title": "name"}

SESSIONS: Keys[Session] = {
    "activity": lambda session: -session.activity_at,
    "creation": lambda session: session.created_at,
    "index": lambda session: session.id,
    "name": lambda session: session.name,
}
WINDOWS: Keys[Link] = {
    "activity": lambda link: -link.window.activity_at,
    "creation": lambda link: link.window.id,
    "index": lambda link: link.index,
    "name": lambda link: link.window.name,
    "size": lambda link: link.window.cols * link.window.rows,
}
PANES: Keys[Pane] = {
    "activity": lambda pane: pane.active_order,
    "creation": lambda pane: pane.id,
    "index": lambda pane: pane.index,
    "name": lambda pane: pane.title,
    "size": lambda pane: pane.cols * pane.rows,
    "z": stacking.depth,
}
CLIENTS: Keys[Client] = {
    "activity": lambda client: -client.activity_at,
    "creation": lambda client: client.created_at,
    "name": lambda client: client.name,
    "size": lambda client: (client.cols, client.rows),
}
BUFFERS: Keys[Buffer] = {
    "creation": lambda buffer: -buffer.order,
    "name": lambda buffer: buffer.name,
    "size": lambda buffer: len(buffer.data),
}


def ordered(call: CommandCall, items: Iterable[T], keys: Keys[T]) -> list[T]:
    """As in tmux, `-r` does nothing without `-O`."""
    if (asked := call.get("O")) is None:
        return list(items)
    order = _SYNONYMS.get(asked.lower(), asked.lower())
    if order not in _ORDERS:
        raise TmuxError("invalid sort order")
    if order == "order":
        return list(items)[:: -1 if call.has("r") else 1]
    key, name = keys.get(order, keys["name"]), keys["name"]
    return sorted(items, key=lambda item: (key(item), name(item)), reverse=call.has("r"))
