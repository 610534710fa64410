"""Key tables. Only what differs from the defaults is stored, and a binding is parsed when it is first used."""

from dataclasses import dataclass
from functools import cached_property

from shimux.tmux_lang.syntax import Commands
from shimux_core.base.store import Store, Table

_DEFAULT_TABLES = ("prefix", "copy-mode", "copy-mode-vi")
_WHOLE_TABLE = ""
"""In a key's place among the stored changes: the default table was dropped."""


@dataclass(frozen=True)
class Binding:
    """The commands bound to one key, with their note and repeat flag."""

    source: str
    repeat: bool = False
    note: str = ""

    @property
    def commands(self) -> Commands:
        from shimux.tmux_lang.parser import parse_stored

        return parse_stored(self.source)

    @cached_property
    def text(self) -> str:
        """As `list-keys` prints it."""
        return self.commands.text("\\;")


class Bindings:
    """The key tables. Keys are given by the names that `key_name` gives them.

    A table goes with its last binding, except that a default one stays until it is dropped and the root table always.
    """

    def __init__(self, store: Store) -> None:
        # By "key table": a key's name has no space. None is a default that was unbound.
        self._changes: Table[Binding | None] = store.table("tmux-bindings", Binding | None)

    @cached_property
    def _tables(self) -> dict[str, dict[str, Binding]]:
        from shimux.tmux_lang.default_bindings import default_tables

        tables = {
            name: {key: Binding(*fields) for key, fields in table.items()} for name, table in default_tables().items()
        }
        for place, binding in self._changes.items():
            key, _, table = place.partition(" ")
            _apply(tables, table, key, binding)
        return {name: keys for name, keys in tables.items() if keys or self._stays_empty(name)}

    def _stays_empty(self, table: str) -> bool:
        return table == "root" or (table in _DEFAULT_TABLES and f"{_WHOLE_TABLE} {table}" not in self._changes)

    def lookup(self, table: str, key: str) -> Binding | None:
        return self._tables.get(table, {}).get(key)

    def has_table(self, table: str) -> bool:
        return table in self._tables

    def table_names(self) -> list[str]:
        return sorted(self._tables)

    def table(self, table: str) -> dict[str, Binding]:
        return dict(self._tables.get(table, {}))

    def bind(self, table: str, key: str, binding: Binding | None) -> None:
        """None unbinds the key."""
        if binding != self.lookup(table, key):
            self._changes[f"{key} {table}"] = binding
            _apply(self._tables, table, key, binding)
            self._remove_if_empty(table)

    def drop(self, table: str) -> None:
        for key in self.table(table):
            self.bind(table, key, None)
        if table in _DEFAULT_TABLES:
            self._changes[f"{_WHOLE_TABLE} {table}"] = None
        self._remove_if_empty(table)

    def _remove_if_empty(self, table: str) -> None:
        if not self._tables.get(table) and not self._stays_empty(table):
            self._tables.pop(table, None)

    def reset(self) -> None:
        self._changes.clear()
        vars(self).pop("_tables", None)


def _apply(tables: dict[str, dict[str, Binding]], table: str, key: str, binding: Binding | None) -> None:
    keys = tables.setdefault(table, {})
    if binding:
        keys[key] = binding
    else:
        keys.pop(key, None)
