"""customize-mode: options, hooks, environments and key bindings, changed by the commands that a user would type."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import Level
from shimux.tmux_lang.syntax import parse_words
from shimux.tty.lines import Line, drawable, mask_controls
from shimux.ui.modes.choose import additions
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.editing import edit
from shimux.ui.modes.choose.settings import KeySetting, OptionSetting, Scope, VariableSetting, option_settings
from shimux.ui.modes.choose.tree import Node
from shimux.ui.modes.prompt.question import ask
from shimux_core.keys.order import key_order
from shimux_core.model import Target
from shimux_core.screen.protocol import Run

_HEADINGS: dict[Level, str] = {
    "server": "Server Options",
    "session": "Session Options",
    "window": "Window & Pane Options",
}
_HOOK_HEADINGS: dict[Level, str] = {"session": "Session Hooks", "window": "Window & Pane Hooks"}
_GLOBAL, _SESSION = "Global Environment", "Session Environment"
_OPTION_FORMAT = (
    "#{?option_is_global,,#[reverse](#{option_scope})#[default] }"
    "#[ignore]#{option_value}#{?option_unit, #{option_unit},}"
)

Setting = OptionSetting | VariableSetting | KeySetting


class OptionChooser(Chooser):
    """The mode of `customize-mode`."""

    name = "options-mode"
    menu = (("Select", "Enter"), ("Expand", "Right"), *TAG_MENU)
    keys = (
        ("Enter s", "Set this, or add under a heading"),
        ("w S", "Set it for the window, globally"),
        ("e", "Open its value in the editor"),
        ("a", "Give an array's member another key"),
        ("u U", "Unset this, those tagged"),
        ("d D", "Reset this, those tagged"),
        ("C", "List only what is changed, or all"),
    )
    _only_changed = False
    _additions: dict[Hashable, additions.Addition]
    """By heading."""

    def build(self) -> list[Node]:
        target = Target.of_pane(self.pane)
        options = {level: option_settings(self.tmux, target, level) for level in _HEADINGS}
        groups: dict[str, list[Node]] = {}
        self._additions = {}
        for hooks, headings in ((False, _HEADINGS), (True, _HOOK_HEADINGS)):
            for level, heading in headings.items():
                listed = (setting for setting in options[level] if setting.is_hook == hooks and self._lists(setting))
                groups[heading] = list(map(self._option_node, listed))
                self._additions[heading] = additions.of_options(level, hooks)
        for heading, environment, scope in (
            (_GLOBAL, self.world.environment, ""),
            (_SESSION, target.session.environment, f"session {target.session.name}"),
        ):
            variables = (VariableSetting(*item, scope) for item in sorted(environment.variables.items()))
            groups[heading] = [self._variable_node(heading, each) for each in variables if self._lists(each)]
            self._additions[heading] = additions.of_environment(globally=not scope)
        for table in self.server.bindings.table_names():
            bindings = self.server.bindings.table(table)
            keys = (KeySetting(table, key, bindings[key]) for key in sorted(bindings, key=key_order))
            groups[heading := f"Key Table - {table}"] = [self._key_node(key) for key in keys if self._lists(key)]
            self._additions[heading] = additions.of_key_table(table)
        shown = (heading for heading, nodes in groups.items() if nodes or self._only_changed)
        return [Node(heading, None, heading, str, groups[heading], expanded=False) for heading in shown]

    def _lists(self, setting: Setting) -> bool:
        return (not self._only_changed or setting.is_changed) and self.admits(self._about(setting))

    def _option_node(self, setting: OptionSetting) -> Node:
        template = "" if setting.is_whole_array else self.request.format or _OPTION_FORMAT
        members = list(map(self._option_node, setting.members()))
        describe = partial(self._describe, template, setting)
        return Node(f"{setting.level}/{setting.name}", setting, setting.name, describe, members, expanded=False)

    def _variable_node(self, heading: str, setting: VariableSetting) -> Node:
        removed = setting.variable.value is None
        describe = str if removed else partial(_literally, setting)
        return Node(f"{heading}/{setting.name}", setting, "-" * removed + mask_controls(setting.name), describe)

    def _key_node(self, key: KeySetting) -> Node:
        identity = f"key/{key.table}/{key.name}"
        parts = [key._replace(part=part) for part in ("Command", "Note", "Repeat")]
        nodes = [Node(f"{identity}/{each.part}", each, each.part, partial(_literally, each)) for each in parts]
        name = self._describe(self.request.format, key) if self.request.format else key.name
        return Node(identity, key, name, str, nodes, expanded=False)

    def _describe(self, template: str, setting: Setting) -> str:
        return self.expand(template, self._about(setting))

    def _about(self, setting: Setting | None) -> FormatContext:
        extra: dict[str, str | bool] = {}
        if isinstance(setting, KeySetting):
            extra = {"is_option": False, "is_key": True, "key": setting.name, "key_note": setting.binding.note}
        elif isinstance(setting, VariableSetting):
            extra = {"is_option": False, "is_key": False, "is_environment": True}
            extra |= {"environment_name": setting.name, "environment_value": setting.value}
        elif setting:
            extra = {"is_option": True, "is_key": False, "option_name": setting.name, "option_value": setting.value}
            extra |= {"option_is_global": not setting.scope.name, "option_is_array": setting.option.is_array}
            extra |= {"option_scope": setting.scope.name, "option_unit": setting.unit}
            extra["option_is_hook"] = setting.option.is_hook
        return FormatContext(self.tmux, Target.of_pane(self.pane), extra=extra)

    def context(self, node: Node) -> FormatContext:
        return self._about(node.subject)

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        facts = node.subject.facts() if node.subject else ()
        return [(Run(drawable(line)),) for fact in facts for line in textwrap.wrap(mask_controls(fact), cols) or [""]]

    def act(self, key: str, client: Client) -> None:
        nodes = self.tree.tagged() if key in ("D", "U") else [self.tree.current]
        settings: list[Setting] = [node.subject for node in nodes if node.subject]
        self._only_changed ^= key == "C"
        if key in ("Enter", "s") and (addition := self._additions.get(self.tree.current.identity)):
            ask(client, addition.label, partial(self._add, addition, client), addition.initial)
        if not settings:
            return
        first = settings[0]
        if key in ("Enter", "s") and isinstance(first, KeySetting):
            self._set_key(first, client)
        elif key in ("Enter", "s", "w", "S", "W") and isinstance(first, OptionSetting):
            self._set_option(first, key, client)
        elif key in ("Enter", "s", "S") and isinstance(first, VariableSetting):
            self._set_variable(first._replace(scope_name="") if key == "S" else first, client)
        elif key == "e":
            self._edit(first, client)
        elif key == "a" and isinstance(first, OptionSetting) and first.member is not None:
            ask(client, f"({first.name}) ".replace("#", "##"), partial(self._rekey, first, client), str(first.member))
        elif key in ("u", "U", "D") or (key == "d" and not isinstance(first, VariableSetting)):
            what = first.name if key.islower() else f"{len(settings)} tagged"
            question = f"Unset {what}?" if key in "uU" else f"Reset {what} to default?"
            self.confirm(client, question, partial(self._unset, settings, key in "dD", client))

    def _run(self, client: Client, *words: str) -> None:
        self._run_all(client, [words])

    def _run_all(self, client: Client, commands: Sequence[Sequence[str]]) -> None:
        """Up to the first that fails."""
        # A word that ends in a semicolon would end the command.
        kept = [[word[:-1] + "\\;" if word.endswith(";") else word for word in words] for words in commands]
        joined = [word for words in kept for word in (*words, ";")]
        self.tmux.start(parse_words(joined[:-1]), client.caller, Target.of_pane(self.pane))

    def _edit(self, setting: Setting, client: Client) -> None:
        """An option changes in the scope that its value comes from. An array has a member on each line."""
        change: Callable[[str], None] | None = None
        text = setting.value
        if isinstance(setting, KeySetting):
            change = self._key_changer(setting, client)
        elif isinstance(setting, VariableSetting):
            change = partial(self._run, client, *_variable_setter(setting))
        elif setting.is_whole_array:
            text = "\n".join(member.value for member in setting.members())
            change = partial(self._set_members, setting, client)
        elif setting.option.kind != "flag" and not setting.option.choices:
            change = partial(self._run, client, *_setter(setting.scope, setting.name))

        def done(data: bytes) -> None:
            if change and client.session and self.pane.alive:
                change(data.decode(errors="surrogateescape"))

        if change:
            edit(self.tmux, client, "value", text.encode(errors="surrogateescape"), done)

    def _set_members(self, array: OptionSetting, client: Client, text: str) -> None:
        """The lines take the keys that there are, in order. Nothing is removed if one of them is refused."""
        lines, old = [line for line in text.split("\n") if line], array.members()
        free = max((each.member for each in old if isinstance(each.member, int)), default=-1) + 1
        members = [*old, *(array._replace(member=free + at) for at in range(len(lines) - len(old)))]
        commands = [[*_setter(array.scope, each.name), line] for each, line in zip(members, lines, strict=False)]
        self._run_all(client, commands + [_setter(array.scope, each.name, "-u") for each in old[len(lines) :]])

    def _rekey(self, setting: OptionSetting, client: Client, key: str) -> None:
        name = f"{setting.option.name}[{key}]"
        if key and name != setting.name and self.pane.alive:
            add = [*_setter(setting.scope, name, "-o"), setting.value]
            self._run_all(client, [add, _setter(setting.scope, setting.name, "-u")])

    def _set_option(self, setting: OptionSetting, key: str, client: Client) -> None:
        option, scopes = setting.option, setting.scopes
        if option.is_array:
            scope = setting.scope
        elif key in ("S", "W"):
            scope = scopes[-1]
        else:
            for_pane = key != "w" and (option.pane or setting.scope.flag == "-p")
            scope = scopes[setting.level == "window" and not for_pane]
        change = partial(self._run, client, *_setter(scope, setting.name, *["-a"] * setting.is_whole_array))
        if choices := ["off", "on"] if option.kind == "flag" else option.choices.split():
            change(choices[(choices.index(setting.value) + 1) % len(choices)])
        else:
            place = f", for {scope.name}" if scope.name else "" if setting.level == "server" else ", global"
            label = f"({setting.name}{'[+]' * setting.is_whole_array}{place}) "
            ask(client, label.replace("#", "##"), change, setting.value)

    def _set_variable(self, setting: VariableSetting, client: Client) -> None:
        label = f"({setting.name}, {f'for {setting.scope_name}' if setting.scope_name else 'global'}) "
        ask(client, label.replace("#", "##"), partial(self._run, client, *_variable_setter(setting)), setting.value)

    def _add(self, addition: additions.Addition, client: Client, text: str) -> None:
        if text and self.pane.alive:
            try:
                self._run(client, *addition.command_for(text))
            except TmuxError as error:
                client.caller.error(error.message)

    def _set_key(self, key: KeySetting, client: Client) -> None:
        if key.part == "Repeat":
            self._rebind(key, repeat=not key.binding.repeat)
        elif change := self._key_changer(key, client):
            ask(client, f"({key.name}) ".replace("#", "##"), change, key.value)

    def _key_changer(self, key: KeySetting, client: Client) -> Callable[[str], None] | None:
        """For the parts that are text."""
        if key.part == "Note":
            return lambda note: self._rebind(key, note=note)
        flags = [*["-r"] * key.binding.repeat, "-N", key.binding.note, "-T", key.table]
        return partial(self._run, client, "bind-key", *flags, "--", key.name) if key.part == "Command" else None

    def _rebind(self, key: KeySetting, **parts: Any) -> None:
        self.server.bindings.bind(key.table, key.name, replace(key.binding, **parts))
        self.changed()

    def _unset(self, settings: list[Setting], to_default: bool, client: Client) -> None:
        for setting in settings:
            if isinstance(setting, KeySetting):
                self.server.bindings.bind(setting.table, setting.name, setting.default if to_default else None)
                continue
            if isinstance(setting, VariableSetting):
                if not to_default:
                    self._run(client, *_variable_setter(setting, "-u"))
                continue
            for scope in setting.scopes if to_default else [setting.scope]:
                if setting.member is not None or setting.name in scope.options.local:
                    name = setting.option.name if to_default else setting.name
                    self._run(client, *_setter(scope, name, "-u"))


def _setter(scope: Scope, name: str, *flags: str) -> list[str]:
    """The start of a command that sets an option there. The command takes the name as a format."""
    return ["set-option", *scope.flag.split(), *flags, "--", name.replace("#", "##")]


def _variable_setter(setting: VariableSetting, *flags: str) -> list[str]:
    scope, hidden = [] if setting.scope_name else ["-g"], ["-h"] * setting.variable.hidden
    return ["set-environment", *scope, *hidden, *flags, "--", setting.name]


def _literally(setting: KeySetting | VariableSetting) -> str:
    return "#[ignore]" + setting.value
