"""The global and per-session environments."""

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase

from shimux_core.base.records import dataclass


@dataclass(frozen=True)
class Variable:
    """One entry of an environment, as `set-environment` leaves it."""

    value: str | None
    """None marks a variable to be removed from new programs' environments."""
    hidden: bool = False


class Environment:
    """The variables of the server or of a session. It reports each change, so that it is stored."""

    __slots__ = ("_changed", "variables")

    def __init__(self, variables: dict[str, Variable], changed: Callable[[], None]) -> None:
        self.variables: dict[str, Variable] = variables
        """Change these with `set` and `unset`."""
        self._changed = changed

    def get(self, name: str) -> Variable | None:
        return self.variables.get(name)

    def set(self, name: str, value: str | None, hidden: bool = False) -> None:
        self.variables[name] = Variable(value, hidden)
        self._changed()

    def unset(self, name: str) -> None:
        if self.variables.pop(name, None) is not None:
            self._changed()

    def update(self, variables: Mapping[str, Variable]) -> None:
        self.variables.update(variables)
        self._changed()


def pick_variables(source: Mapping[str, str], patterns: Iterable[str]) -> dict[str, Variable]:
    """What `update-environment` takes from a client. A pattern that matches nothing marks its name for removal."""
    picked: dict[str, Variable] = {}
    for pattern in patterns:
        if any(special in pattern for special in "*?["):
            names = [name for name in source if fnmatchcase(name, pattern)]
        else:
            names = [pattern] if pattern in source else []
        picked.update({name: Variable(source[name]) for name in names} or {pattern: Variable(None)})
    return picked


def exported(*layers: Mapping[str, Variable]) -> dict[str, str]:
    """What a program sees of these sets of variables, each overriding the one before."""
    merged: dict[str, Variable] = {}
    for layer in layers:
        merged.update(layer)
    return {name: item.value for name, item in merged.items() if item.value is not None and not item.hidden}
