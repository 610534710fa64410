"""customize-mode: the options and key bindings. Changes are made by the commands that a user would type."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shimux.state.bindings import Binding
from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.default_bindings import default_tables
from shimux.tmux_lang.options.table import BY_SCOPE, OPTIONS, SCOPES, Level
from shimux.tmux_lang.syntax import parse_words
from shimux.tty.lines import Line, mask_controls
from shimux.ui.modes.choose.chooser import Chooser
from shimux.ui.modes.choose.tree import Node
from shimux.ui.modes.prompt.question import ask
from shimux_core.model import Target
from shimux_core.screen.protocol import Run

_HEADINGS: dict[Level, str] = {
    "server": "Server Options",
    "session": "Session Options",
    "window": "Window & Pane Options",
}


class Setting(NamedTuple):
    """An option or a key binding listed by `customize-mode`."""

    name: str
    """An option, a member of one, or a key."""
    value: str
    table: str | None = None
    """Of a key."""


class OptionChooser(Chooser):
    """The mode of `customize-mode`."""

    name = "options-mode"
    menu = (("Select", "Enter"), ("Expand", "Right"), ("", ""))

    def build(self) -> list[Node]:
        groups = {heading: self._options(scope) for scope, heading in _HEADINGS.items()}
        for table in self.server.bindings.table_names():
            bindings = sorted(self.server.bindings.table(table).items())
            groups[f"Key Table - {table}"] = [Setting(key, bound.source, table) for key, bound in bindings]
        roots = []
        for heading, settings in groups.items():
            admitted = [(setting, context) for setting in settings if self.admits(context := self._about(setting))]
            template = self.request.format or "#{s/##/####/:option_value}"
            children = [
                Node(f"{heading}/{setting.name}", setting, setting.name, partial(self.expand, template, context))
                for setting, context in admitted
            ]
            roots += [Node(heading, None, heading, str, children, expanded=False)] if children else []
        return roots

    def _options(self, scope: Level) -> list[Setting]:
        owners = {"session": Target.of_pane(self.pane).session.options, "window": self.pane.options}
        values, settings = owners.get(scope, self.world.server_options), []
        for option in BY_SCOPE[scope]:
            value = values.get(option.name)
            if isinstance(value, dict):
                settings += [Setting(f"{option.name}[{index}]", text) for index, text in sorted(value.items())]
            elif not option.is_hook:
                settings.append(Setting(option.name, ("off", "on")[value] if isinstance(value, bool) else str(value)))
        return settings

    def _about(self, setting: Setting | None) -> FormatContext:
        extra: dict[str, str | bool] = {}
        if setting:
            extra = {"is_option": setting.table is None, "is_key": setting.table is not None}
            extra |= {"key" if setting.table else "option_name": setting.name, "option_value": setting.value}
        return FormatContext(self.tmux, Target.of_pane(self.pane), extra=extra)

    def context(self, node: Node) -> FormatContext:
        return self._about(node.subject)

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        setting: Setting | None = node.subject
        if setting is None:
            return []
        if setting.table:
            facts = [f"This key is in the {setting.table} table.", f"Command: {setting.value}"]
        else:
            option = OPTIONS[setting.name.partition("[")[0]]
            facts = [f"This is a {SCOPES[option.name]} option.", f"Option value: {setting.value}"]
            facts += [f"Available values are: {', '.join(option.choices.split())}"] if option.choices else []
        return [(Run(line),) for fact in facts for line in (*textwrap.wrap(mask_controls(fact), cols), "")]

    def act(self, key: str, client: Client) -> None:
        def run(*words: str) -> None:
            # A word that ends in a semicolon would end the command.
            kept = [word[:-1] + "\\;" if word.endswith(";") else word for word in words]
            self.tmux.start(parse_words(kept), client.caller, Target.of_pane(self.pane))

        nodes = self.tree.tagged() if key in ("D", "U") else [self.tree.current]
        settings: list[Setting] = [node.subject for node in nodes if node.subject]
        if settings and key in ("Enter", "s", "w", "S", "W"):
            self._set(settings[0], "-g" if key.isupper() else "", client, run)
        elif settings and key in ("u", "U", "d", "D"):
            what = settings[0].name if key.islower() else f"{len(settings)} tagged"
            verb = "Unset" if key in "uU" else "Reset"
            self.confirm(client, f"{verb} {what}?", partial(self._unset, settings, key in "dD", run))

    def _set(self, setting: Setting, scope: str, client: Client, run: Callable[..., None]) -> None:
        if setting.table:
            command = ["bind-key", "-T", setting.table, "--", setting.name]
        else:
            command = ["set-option", *scope.split(), "--", setting.name]
        label = f"({setting.name}{', global' if scope and not setting.table else ''}) "
        ask(client, label.replace("#", "##"), partial(run, *command), setting.value)

    def _unset(self, settings: list[Setting], to_default: bool, run: Callable[..., None]) -> None:
        for name, _, table in settings:
            if table and to_default:
                fields = default_tables().get(table, {}).get(name)
                self.server.bindings.bind(table, name, Binding(*fields) if fields else None)
            elif table:
                run("unbind-key", "-T", table, "--", name)
            else:
                run("set-option", "-U" if SCOPES.get(name) == "window" else "-u", "--", name)
                if to_default:
                    run("set-option", "-gu", "--", name)
