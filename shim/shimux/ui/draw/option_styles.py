"""Styles from options, whose values may be formats."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.tmux_lang.options.table import SCOPES
from shimux.tmux_lang.styles import apply_style
from shimux_core.screen.protocol import PLAIN, Style

if TYPE_CHECKING:
    from shimux.daemon.server import Server
    from shimux.state.client import Client
    from shimux_core.model import Target


def style_text(server: Server, name: str, target: Target, client: Client | None = None) -> str:
    text = (target.session if SCOPES[name] == "session" else target.pane).options.text(name)
    return server.tmux.expand(text, target, client) if "#{" in text else text


def style_option(server: Server, name: str, target: Target, client: Client | None = None, base: Style = PLAIN) -> Style:
    return apply_style(style_text(server, name, target, client), base)
