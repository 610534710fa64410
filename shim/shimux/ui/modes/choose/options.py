"""customize-mode: the options and key bindings. Options are changed by the commands that a user would type."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from functools import partial
from typing import Any

from shimux.state.bindings import Binding
from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.default_bindings import default_tables
from shimux.tmux_lang.options.table import Level
from shimux.tmux_lang.syntax import parse_words
from shimux.tty.lines import Line, mask_controls
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.settings import KeySetting, OptionSetting, option_settings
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
_OPTION_FORMAT = (
    "#{?option_is_global,,#[reverse](#{option_scope})#[default] }"
    "#[ignore]#{option_value}#{?option_unit, #{option_unit},}"
)

Setting = OptionSetting | KeySetting


class OptionChooser(Chooser):
    """The mode of `customize-mode`."""

    name = "options-mode"
    menu = (("Select", "Enter"), ("Expand", "Right"), *TAG_MENU)

    def build(self) -> list[Node]:
        groups = {
            heading: [
                self._option_node(setting)
                for setting in option_settings(self.world, Target.of_pane(self.pane), level)
                if self.admits(self._about(setting))
            ]
            for level, heading in _HEADINGS.items()
        }
        for table in self.server.bindings.table_names():
            bindings = self.server.bindings.table(table)
            keys = (KeySetting(table, key, bindings[key]) for key in sorted(bindings, key=key_order))
            groups[f"Key Table - {table}"] = [self._key_node(key) for key in keys if self.admits(self._about(key))]
        return [Node(heading, None, heading, str, nodes, expanded=False) for heading, nodes in groups.items() if nodes]

    def _option_node(self, setting: OptionSetting) -> Node:
        template = "" if setting.is_whole_array else self.request.format or _OPTION_FORMAT
        members = list(map(self._option_node, setting.members()))
        describe = partial(self._describe, template, setting)
        return Node(f"{setting.level}/{setting.name}", setting, setting.name, describe, members, expanded=False)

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
        elif setting:
            extra = {"is_option": True, "is_key": False, "option_name": setting.name, "option_value": setting.value}
            extra |= {"option_is_global": not setting.scope.name, "option_is_array": setting.option.is_array}
            extra |= {"option_scope": setting.scope.name, "option_unit": setting.unit}
        return FormatContext(self.tmux, Target.of_pane(self.pane), extra=extra)

    def context(self, node: Node) -> FormatContext:
        return self._about(node.subject)

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        facts = node.subject.facts() if node.subject else ()
        return [(Run(line),) for fact in facts for line in textwrap.wrap(mask_controls(fact), cols) or [""]]

    def act(self, key: str, client: Client) -> None:
        nodes = self.tree.tagged() if key in ("D", "U") else [self.tree.current]
        settings: list[Setting] = [node.subject for node in nodes if node.subject]
        if not settings:
            return
        first = settings[0]
        if key in ("Enter", "s") and isinstance(first, KeySetting):
            self._set_key(first, client)
        elif key in ("Enter", "s", "w", "S", "W") and isinstance(first, OptionSetting):
            self._set_option(first, key, client)
        elif key in ("u", "U", "d", "D"):
            what = first.name if key.islower() else f"{len(settings)} tagged"
            question = f"Unset {what}?" if key in "uU" else f"Reset {what} to default?"
            self.confirm(client, question, partial(self._unset, settings, key in "dD", client))

    def _run(self, client: Client, *words: str) -> None:
        # A word that ends in a semicolon would end the command.
        kept = [word[:-1] + "\\;" if word.endswith(";") else word for word in words]
        self.tmux.start(parse_words(kept), client.caller, Target.of_pane(self.pane))

    def _set_option(self, setting: OptionSetting, key: str, client: Client) -> None:
        option, scopes = setting.option, setting.scopes
        if option.is_array:
            scope = setting.scope
        elif key in ("S", "W"):
            scope = scopes[-1]
        else:
            for_pane = key != "w" and (option.pane or setting.scope.flag == "-p")
            scope = scopes[setting.level == "window" and not for_pane]
        flags = [*scope.flag.split(), *["-a"] * setting.is_whole_array]
        change = partial(self._run, client, "set-option", *flags, "--", setting.name)
        if choices := ["off", "on"] if option.kind == "flag" else option.choices.split():
            change(choices[(choices.index(setting.value) + 1) % len(choices)])
        else:
            place = f", for {scope.name}" if scope.name else "" if setting.level == "server" else ", global"
            label = f"({setting.name}{'[+]' * setting.is_whole_array}{place}) "
            ask(client, label.replace("#", "##"), change, setting.value)

    def _set_key(self, key: KeySetting, client: Client) -> None:
        def change(**parts: Any) -> None:
            self.server.bindings.bind(key.table, key.name, replace(key.binding, **parts))
            self.changed()

        binding, label = key.binding, f"({key.name}) ".replace("#", "##")
        if key.part == "Repeat":
            change(repeat=not binding.repeat)
        elif key.part == "Note":
            ask(client, label, lambda note: change(note=note), key.value)
        elif key.part == "Command":
            flags = [*["-r"] * binding.repeat, "-N", binding.note, "-T", key.table]
            ask(client, label, partial(self._run, client, "bind-key", *flags, "--", key.name), key.value)

    def _unset(self, settings: list[Setting], to_default: bool, client: Client) -> None:
        for setting in settings:
            if isinstance(setting, KeySetting):
                fields = default_tables().get(setting.table, {}).get(setting.name) if to_default else None
                self.server.bindings.bind(setting.table, setting.name, Binding(*fields) if fields else None)
                continue
            for scope in setting.scopes if to_default else [setting.scope]:
                if setting.member is not None or setting.name in scope.options.local:
                    name = setting.option.name if to_default else setting.name
                    self._run(client, "set-option", "-u", *scope.flag.split(), "--", name)


def _literally(setting: KeySetting) -> str:
    return "#[ignore]" + setting.value
