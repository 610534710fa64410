"""The options, hooks, variables and key bindings that customize-mode lists, and what it says about each."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shimux.state.bindings import Binding
from shimux.tmux_engine.hook_scopes import key_of_scope
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang.default_bindings import default_tables
from shimux.tmux_lang.options import default_value
from shimux.tmux_lang.options.table import BY_SCOPE, OPTIONS, Level, Option
from shimux_core.model import Target, World
from shimux_core.model.environment import Variable
from shimux_core.model.options import ArrayKey, Options, in_order

_UNITS = {
    "milliseconds": "assume-paste-time display-panes-time display-time escape-time initial-repeat-time prefix-timeout "
    "repeat-time",
    "seconds": "lock-after-time status-interval",
    "lines": "history-limit",
}


class Scope(NamedTuple):
    """A place where an option can be set."""

    options: Options
    flag: str
    """As `set-option` takes it."""
    name: str = ""
    """Empty for the server and the global scopes."""


def scopes_of(world: World, target: Target, level: Level) -> list[Scope]:
    """The narrowest first."""
    session, pane = target.session, target.pane
    if level == "server":
        return [Scope(world.server_options, "-s")]
    if level == "session":
        return [Scope(session.options, "", f"session {session.name}"), Scope(world.session_options, "-g")]
    return [
        Scope(pane.options, "-p", f"pane {pane.index}"),
        Scope(pane.window.options, "-w", f"window {target.link.index}"),
        Scope(world.window_options, "-gw"),
    ]


class OptionSetting(NamedTuple):
    """An option, or one member of an array."""

    option: Option
    level: Level
    scopes: list[Scope]
    member: ArrayKey | None = None
    is_user_hook: bool = False

    @property
    def is_hook(self) -> bool:
        return self.is_user_hook or self.option.is_hook

    @property
    def name(self) -> str:
        return self.option.name if self.member is None else f"{self.option.name}[{self.member}]"

    @property
    def scope(self) -> Scope:
        """Where its value comes from."""
        return next((scope for scope in self.scopes if self.option.name in scope.options.local), self.scopes[-1])

    @property
    def is_whole_array(self) -> bool:
        return self.option.is_array and self.member is None

    @property
    def unit(self) -> str:
        return next((unit for unit, names in _UNITS.items() if self.option.name in names.split()), "")

    @property
    def value(self) -> str:
        return self._text(self.scope.options.get(self.option.name))

    @property
    def is_changed(self) -> bool:
        """From its default, or set in a narrower scope."""
        option = self.option
        value = self.scope.options.get(option.name)
        return option.name not in OPTIONS or bool(self.scope.name) or value != default_value(option)

    def members(self) -> list[OptionSetting]:
        value = self.scope.options.get(self.option.name) if self.is_whole_array else None
        return [self._replace(member=index) for index in in_order(value)] if isinstance(value, dict) else []

    def _text(self, value: object) -> str:
        if isinstance(value, dict):
            return value.get(self.member, "")  # type: ignore[no-any-return]
        return ("off", "on")[value] if isinstance(value, bool) else "" if value is None else str(value)

    def facts(self) -> Iterator[str]:
        option, unit = self.option, f" {self.unit}".rstrip()
        known = option.name in OPTIONS
        if self.is_hook:
            yield f"This is a {'window and pane' if option.pane else self.level if known else 'user'} hook."
            yield ""
            yield from (f"Command: {each.value}" for each in (self.members() if self.is_whole_array else [self]))
            return
        yield _notes().get(option.name, "This option has no description.")
        yield ""
        yield f"This is a {'window and pane' if option.pane else self.level if known else 'user'} option."
        if option.is_array:
            yield (
                "This is an array option." if self.member is None else f"This is an array option, index {self.member}."
            )
        if self.is_whole_array:
            return
        yield ""
        yield f"Option value: {self.value}{unit}"
        if option.choices:
            yield f"Available values are: {', '.join(option.choices.split())}"
        if known and not option.is_array and (default := self._text(option.default)) != self.value:
            yield f"The default is: {default}{unit}"
        yield ""
        for wider in self.scopes[self.scopes.index(self.scope) + 1 :]:
            value = wider.options.local.get(option.name) if wider.name else wider.options.get(option.name)
            if value is not None:
                label = f"Window value (from {wider.name})" if wider.name else "Global value"
                yield f"{label}: {self._text(value)}{unit}"


def option_settings(tmux: Tmux, target: Target, level: Level) -> list[OptionSetting]:
    """The user's own come first, from the widest scope in. Each part is in the order of the names."""
    scopes = scopes_of(tmux.world, target, level)
    keys = [key_of_scope(tmux.world, scope.options, target) for scope in scopes]

    def is_hook(name: str) -> bool:
        return level != "server" and (name in tmux.hooks.of_users or any(tmux.monitors.get(key, name) for key in keys))

    own = dict.fromkeys(name for scope in scopes[::-1] for name in sorted(scope.options.local) if name.startswith("@"))
    return [
        *(OptionSetting(Option(name, "string", ""), level, scopes, is_user_hook=is_hook(name)) for name in own),
        *(OptionSetting(option, level, scopes) for option in sorted(BY_SCOPE[level], key=lambda option: option.name)),
    ]


class VariableSetting(NamedTuple):
    """A variable of an environment."""

    name: str
    variable: Variable
    scope_name: str
    """Empty for the global environment."""

    @property
    def value(self) -> str:
        return self.variable.value or ""

    @property
    def is_changed(self) -> bool:
        """There are no defaults to differ from."""
        return False

    def facts(self) -> Iterator[str]:
        yield f"This variable is in the environment of {self.scope_name or 'the server'}."
        if self.variable.hidden:
            yield "It is hidden from programs."
        yield ""
        yield "It is removed for new programs." if self.variable.value is None else f"Value: {self.value}"


class KeySetting(NamedTuple):
    """A key binding, or one of its parts."""

    table: str
    name: str
    binding: Binding
    part: str = ""
    """Command, Note or Repeat."""

    @property
    def value(self) -> str:
        binding = self.binding
        return {"Note": binding.note, "Repeat": ("off", "on")[binding.repeat]}.get(self.part, binding.source)

    @property
    def default(self) -> Binding | None:
        fields = default_tables().get(self.table, {}).get(self.name)
        return Binding(*fields) if fields else None

    @property
    def is_changed(self) -> bool:
        return self.binding != self.default

    def facts(self) -> Iterator[str]:
        binding = self.binding
        yield binding.note.removesuffix(".") + "." if binding.note else "There is no note for this key."
        yield ""
        yield f"This key is in the {self.table} table."
        yield f"This key {'does' if binding.repeat else 'does not'} repeat."
        yield ""
        yield f"Command: {binding.source}"


@cache
def _notes() -> dict[str, str]:
    lines = Path(__file__).with_name("option_notes.txt").read_text().splitlines()
    return {name: note for name, _, note in (line.partition(" ") for line in lines)}
