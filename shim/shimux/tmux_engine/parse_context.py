"""Gives the parser aliases, environment variables and format expansion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.tmux_formats import FormatContext, is_true
from shimux.tmux_lang.syntax import Commands
from shimux_core.base.accounts import account_field
from shimux_core.model.targets import Target

if TYPE_CHECKING:
    from shimux.tmux_engine.runtime import Tmux


class ServerParseContext:
    """The parser's view of a running server."""

    def __init__(
        self,
        tmux: Tmux,
        target: Target | None = None,
        file: str | None = None,
        assigns: bool = True,
        aliases: bool = True,
    ) -> None:
        self._tmux, self._target, self._file = tmux, target, file
        self._assigns, self._aliases = assigns, aliases

    def variable(self, name: str) -> str:
        variable = self._tmux.world.environment.get(name)
        return (variable and variable.value) or ""

    def assign(self, name: str, value: str, hidden: bool) -> None:
        if self._assigns:
            self._tmux.world.environment.set(name, value, hidden)

    def home(self, user: str) -> str | None:
        return account_field("pw_dir", user) if user else self._tmux.server.home()

    def condition(self, template: str) -> bool:
        context = FormatContext(self._tmux, self._target, extra={"current_file": self._file})
        context.jobs = False
        return is_true(context.expand(template))

    def alias(self, name: str) -> Commands | None:
        """An alias is not looked for again inside its own expansion."""
        if self._aliases:
            prefix = name + "="
            for entry in self._tmux.world.server_options.array("command-alias"):
                if entry.startswith(prefix) and "=" not in name:
                    from shimux.tmux_lang.parser import parse

                    return parse(
                        entry[len(prefix) :],
                        ServerParseContext(self._tmux, self._target, aliases=False),
                        one_group=True,
                    )
        return None
