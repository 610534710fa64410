"""bind-key, unbind-key and list-keys."""

from __future__ import annotations

from typing import NamedTuple

from shimux.state.bindings import Binding
from shimux.tmux_commands.sorting import Keys, ordered
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.parse_context import ServerParseContext
from shimux.tmux_formats import Value
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.quoting import quote
from shimux.tmux_lang.syntax import parse_words
from shimux_core.keys.names import MOUSE_PLACES, key_name, parse_key
from shimux_core.keys.order import key_order
from shimux_core.screen.widths import text_width


def _canonical(name: str, error_text: str = "unknown key") -> str:
    key = parse_key(name)
    if key is None or key.code == "None":
        raise TmuxError(f"{error_text}: {name}")
    return key_name(key)


def _table_name(call: CommandCall) -> str:
    name = call.get("T")
    return ("root" if call.has("n") else "prefix") if name is None else name


def bind_key(call: CommandCall) -> None:
    bindings, table, key = call.server.bindings, _table_name(call), _canonical(call.args[0])
    words, note = call.statement.args[1:], call.get("N")
    if words:
        aliases = ServerParseContext(call.tmux).alias
        commands = call.stored_commands(words[0]) if len(words) == 1 else parse_words(words, aliases)
        bindings.bind(table, key, Binding(commands.source(), call.has("r"), note or ""))
    elif old := bindings.lookup(table, key):
        bindings.bind(table, key, Binding(old.source, old.repeat or call.has("r"), old.note if note is None else note))


def unbind_key(call: CommandCall) -> None:
    bindings, table = call.server.bindings, _table_name(call)
    try:
        if call.has("a") == bool(call.args):
            raise TmuxError("key given with -a" if call.args else "missing key")
        key = _canonical(call.args[0]) if call.args else None
        if (call.has("T") or call.has("a")) and not bindings.has_table(table):
            raise TmuxError(f"table {table} doesn't exist")
    except TmuxError:
        if not call.has("q"):
            raise
        call.failed = True
        return
    if key is None:
        bindings.drop(table)
    else:
        bindings.bind(table, key, None)


class _Entry(NamedTuple):
    table: str
    key: str
    binding: Binding


_ORDERS: Keys[_Entry] = {
    "index": lambda entry: key_order(entry.key),
    "modifier": lambda entry: (key.mods if (key := parse_key(entry.key)) else 0, entry.table, key_order(entry.key)),
    "name": lambda entry: (entry.table, key_order(entry.key)),
}


def list_keys(call: CommandCall) -> None:
    bindings, table = call.server.bindings, call.get("T")
    only = _canonical(call.args[0], "invalid key") if call.args else None
    if table is not None and not bindings.has_table(table):
        raise TmuxError(f"table {table} doesn't exist")
    tables = [table] if table is not None else ["root", "prefix"] if call.has("N") else bindings.table_names()
    entries = [
        _Entry(name, key, binding)
        for name in tables
        for key, binding in sorted(bindings.table(name).items(), key=lambda item: key_order(item[0]))
        if only in (None, key)
    ]
    entries = ordered(call, entries, _ORDERS)
    if call.has("F"):
        lines = _formatted(call, entries)
    else:
        lines = _notes(call, entries) if call.has("N") else _commands(entries)
    if only and not lines:
        raise TmuxError(f"unknown key: {call.args[0]}")
    if lines and call.has("1") and (client := call.found_client):
        client.show_message(lines[0].replace("#", "##"))
    elif lines:
        call.print("\n".join(lines[:1] if call.has("1") else lines))


def _formatted(call: CommandCall, entries: list[_Entry]) -> list[str]:
    entries = [entry for entry in entries if entry.binding.note or call.has("a") or not call.has("N")]
    prefix, given = call.world.session_options.text("prefix"), call.get("P")
    shared: dict[str, Value] = {
        "key_has_repeat": any(entry.binding.repeat for entry in entries),
        "key_prefix": given if given is not None else "" if prefix == "None" else prefix,
        "key_string_width": max((text_width(entry.key) for entry in entries), default=0),
        "key_table_width": max((text_width(entry.table) for entry in entries), default=0),
        "notes_only": call.has("N"),
    }
    lines = []
    for table, key, binding in entries:
        shared |= {"key_table": table, "key_string": key, "key_command": binding.text}
        shared |= {"key_note": binding.note, "key_repeat": binding.repeat}
        lines.append(call.expand(call.template(""), extra=shared))
    return list(filter(None, lines))


def _padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def _commands(entries: list[_Entry]) -> list[str]:
    any_repeat = any(entry.binding.repeat for entry in entries)
    table_width = max((text_width(entry.table) for entry in entries), default=0)
    key_width = max((text_width(quote(entry.key)) for entry in entries), default=0)
    return [
        f"bind-key {'-r ' if binding.repeat else '   ' * any_repeat}-T {_padded(table, table_width)} "
        f"{_padded(quote(key), key_width)} " + binding.text
        for table, key, binding in entries
    ]


def _notes(call: CommandCall, entries: list[_Entry]) -> list[str]:
    """Mouse keys are left out, and so are keys without a note unless `-a` is given."""
    prefix = call.get("P")
    if prefix is None:
        key = call.world.session_options.text("prefix")
        prefix = "" if call.has("T") or key == "None" else key + " "
    entries = [
        entry
        for entry in entries
        if (entry.binding.note or call.has("a")) and not entry.key.endswith(tuple(MOUSE_PLACES))
    ]
    width = max((text_width(entry.key) for entry in entries if entry.binding.note), default=0) + 1
    return [
        (" " * text_width(prefix) if table == "root" and not call.has("T") else prefix)
        + _padded(key, width)
        + (binding.note or binding.text)
        for table, key, binding in entries
    ]
