"""Option values and their inheritance. Which options exist, and their types, is the caller's knowledge."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

# Flags are bool, numbers int, arrays and hooks a dict by key. Choices, keys, colours and styles are text.
ArrayKey = int | str
OptionValue = bool | int | str | dict[ArrayKey, str]


def in_order(keys: Iterable[ArrayKey]) -> list[ArrayKey]:
    """Numbers come before names."""
    return sorted(keys, key=lambda key: (isinstance(key, str), key))


def array_key(text: str) -> ArrayKey:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 100 else text


class Options:
    """One scope. A pane inherits from its window, a window or session from a global scope, that from defaults."""

    __slots__ = ("_changed", "local", "parent")

    def __init__(
        self,
        local: dict[str, OptionValue],
        parent: Options | Mapping[str, OptionValue],
        changed: Callable[[str], None],
    ) -> None:
        self.local: dict[str, OptionValue] = local
        """The values set in this very scope. Change them with `set` and `unset`."""
        for name, value in local.items():
            if isinstance(value, dict):
                # The store gives every key back as text.
                local[name] = {array_key(str(key)): member for key, member in value.items()}
        self.parent = parent
        self._changed = changed

    def get(self, name: str) -> OptionValue | None:
        """The value in force here, or None if no scope has one."""
        value = self.local.get(name)
        return self.parent.get(name) if value is None else value

    def flag(self, name: str) -> bool:
        return bool(self.get(name))

    def number(self, name: str) -> int:
        value = self.get(name)
        return value if isinstance(value, int) else 0

    def text(self, name: str) -> str:
        value = self.get(name)
        return value if isinstance(value, str) else ""

    def array(self, name: str) -> list[str]:
        """The members, in order of index."""
        value = self.get(name)
        return [value[index] for index in in_order(value)] if isinstance(value, dict) else []

    def set(self, name: str, value: OptionValue) -> None:
        self.local[name] = value
        self._changed(name)

    def unset(self, name: str) -> None:
        if self.local.pop(name, None) is not None:
            self._changed(name)
