"""State that outlives the server process.

The store holds JSON values under (kind, key). Entities and tables note what changed; `commit` appends those changes to
the log as one record, so a command's effects come back whole or not at all, and its cost follows what it changed
rather than how much is stored.
"""

import dataclasses
import json
import logging
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, ClassVar, TypeVar, overload

from shimux_core.base import codec
from shimux_core.base.broadcast import Broadcast
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.statelog import StateLog

T = TypeVar("T")
E = TypeVar("E", bound="Entity")

_REMOVED = object()
_REWRITE_SLACK = 1 << 20
_stored_fields: Callable[[type], tuple[str, ...]] = codec.field_names


def transient(*, default: Any = dataclasses.MISSING, factory: Any = dataclasses.MISSING) -> Any:
    """A dataclass field that is not stored. After a recovery it has its default, or is unset if it has none."""
    return dataclasses.field(default=default, default_factory=factory, repr=False, metadata={"transient": True})


class Entity(codec.Referenced):
    """Base of a stored dataclass with an `id` field: `@dataclass(eq=False) class Pane(Entity, kind="pane")`.

    Assigning a field marks the entity as changed; after changing a field's value in place, call `touch`.
    Loading sets the fields without calling `__init__` or `__post_init__`. A reference to an entity that is gone comes
    back as None, or is left out of its list.
    """

    entity_kind: ClassVar[str]
    _store: "Store | None" = None

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            cls.entity_kind = kind

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if self._store is not None and name in _stored_fields(self.__class__):
            self.touch()

    def touch(self) -> None:
        if self._store is not None:
            self._store.put(self.entity_kind, str(self.id), self)


class Table(MutableMapping[str, T]):
    """A stored mapping. After changing a value in place, assign it again."""

    def __init__(self, store: "Store", kind: str, values: dict[str, T]) -> None:
        self._store, self._kind, self._values = store, kind, values

    def __getitem__(self, key: str) -> T:
        return self._values[key]

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __setitem__(self, key: str, value: T) -> None:
        self._values[key] = value
        self._store.put(self._kind, key, value)

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self._store.put(self._kind, key, _REMOVED)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


class Store:
    """The entities and tables that outlive the server, with their changes since the last commit."""

    def __init__(self, files: tuple[int, int]) -> None:
        self.on_first_change: Callable[[], object] = lambda: None
        """Called when something changes and nothing else was waiting to be committed."""
        self.committing: Broadcast[None] = Broadcast()
        """The last chance to store something together with the pending changes."""
        self._log = StateLog(files)
        self._pending: dict[tuple[str, str], Any] = {}
        self._entities: dict[str, dict[Any, Any]] = {}
        self._tables: dict[str, Table[Any]] = {}
        self._saved: dict[str, dict[str, str]] = {}
        self._live_size = 0
        self._rewrite_after = 0
        for record in self._log.read():
            for kind, key, *value in json.loads(record):
                self._remember(kind, key, codec.dumps(value[0]) if value else None)

    def add(self, entity: E) -> E:
        self._entities.setdefault(entity.entity_kind, {})[entity.id] = entity
        entity._store = self
        entity.touch()
        return entity

    def remove(self, entity: Entity) -> None:
        if entity._store is not None:
            del self._entities[entity.entity_kind][entity.id]
            entity._store = None
            self.put(entity.entity_kind, str(entity.id), _REMOVED)

    def all(self, cls: type[E]) -> list[E]:
        """The entities of a class, in the order they were added."""
        return list(self._entities.get(cls.entity_kind, {}).values())

    def load(self, *classes: type[Entity]) -> None:
        """Brings back the entities of these classes, which may refer to each other and to those loaded before."""
        blanks = []
        for cls in classes:
            for text in self._saved.get(cls.entity_kind, {}).values():
                data, entity = json.loads(text), cls.__new__(cls)
                entity.id = data["id"]
                self._entities.setdefault(cls.entity_kind, {})[entity.id] = entity
                blanks.append((entity, data))
        for entity, data in blanks:
            self._fill(entity, data)

    @overload
    def table(self, name: str, value_type: type[T]) -> Table[T]: ...
    @overload
    def table(self, name: str, value_type: object) -> Table[Any]: ...
    def table(self, name: str, value_type: object) -> Table[Any]:
        kind = f"table:{name}"
        if kind not in self._tables:
            values = {}
            for key, text in self._saved.get(kind, {}).items():
                try:
                    values[key] = self._decode(value_type, json.loads(text))
                except codec.Mismatch:
                    # Raising would stop every server from starting, and so cut off every session.
                    logging.error("an entry of the stored table %s has the wrong shape and is left out", name)
            self._tables[kind] = Table(self, kind, values)
        return self._tables[kind]

    def holds(self, table_name: str) -> bool:
        """Whether that table has stored entries, without decoding them."""
        return bool(self._saved.get(f"table:{table_name}"))

    def put(self, kind: str, key: str, value: Any) -> None:
        if not self._pending:
            self.on_first_change()
        self._pending[kind, key] = value

    def commit(self) -> None:
        """Stores every pending change. If that fails they stay pending."""
        if not self._pending:
            return
        self.committing.emit(None)
        changes = [
            (kind, key, text)
            for (kind, key), value in self._pending.items()
            if (text := _encode(kind, value)) != self._saved.get(kind, {}).get(key)
        ]
        try:
            if changes:
                self._log.append(_record(changes))
        except OSError as error:
            raise ShimuxError(
                ErrorCode.STORAGE, f"the change is in effect but could not be stored: {error.strerror}"
            ) from None
        self._pending.clear()
        for change in changes:
            self._remember(*change)
        if self._log.size > max(2 * self._live_size + _REWRITE_SLACK, self._rewrite_after):
            self._rewrite()

    def _rewrite(self) -> None:
        everything = [(kind, key, text) for kind, texts in self._saved.items() for key, text in texts.items()]
        try:
            self._log.rewrite(_record(everything))
        except OSError:
            # The current file is whole, so a full disk only postpones the clean-up.
            self._rewrite_after = self._log.size + _REWRITE_SLACK
        else:
            self._rewrite_after = 0

    def _remember(self, kind: str, key: str, text: str | None) -> None:
        texts = self._saved.setdefault(kind, {})
        if key in texts:
            self._live_size -= _entry_size(kind, key, texts[key])
        if text is None:
            texts.pop(key, None)
        else:
            texts[key] = text
            self._live_size += _entry_size(kind, key, text)

    def _fill(self, entity: Any, data: dict[str, Any]) -> None:
        hints = codec.field_types(entity.__class__)
        for field in dataclasses.fields(entity):
            if field.name in hints and field.name in data:
                setattr(entity, field.name, self._decode(hints[field.name], data[field.name]))
            elif field.default_factory is not dataclasses.MISSING:
                setattr(entity, field.name, field.default_factory())
            elif field.default is not dataclasses.MISSING:
                setattr(entity, field.name, field.default)
        entity._store = self

    def _decode(self, hint: Any, data: Any) -> Any:
        value: Any = codec.from_json(hint, data, self._resolve)
        if isinstance(value, list):
            return [item for item, raw in zip(value, data, strict=True) if item is not None or raw is None]
        return value

    def _resolve(self, cls: Any, entity_id: Any) -> Any:
        return self._entities.get(cls.entity_kind, {}).get(entity_id)


def _entry_size(kind: str, key: str, text: str) -> int:
    return len(kind) + len(codec.dumps(key)) + len(text) + len('["",,],')


def _encode(kind: str, value: Any) -> str | None:
    if value is _REMOVED:
        return None
    return codec.dumps(value if kind.startswith("table:") else codec.fields_of(value))


def _record(changes: list[Any]) -> bytes:
    """A JSON array of [kind, key, value], or [kind, key] for a removal."""
    entries = (
        f"[{codec.dumps(kind)},{codec.dumps(key)}{'' if text is None else ',' + text}]" for kind, key, text in changes
    )
    return f"[{','.join(entries)}]".encode()
