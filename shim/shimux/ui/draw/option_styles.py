"""Styles from options, whose values may be formats."""

from collections.abc import Callable

from shimux.tmux_lang.options.table import SCOPES
from shimux.tmux_lang.styles import apply_style, color_value
from shimux_core.model import Target
from shimux_core.screen.protocol import PLAIN, Color, Style

Expand = Callable[[str, Target], str]
"""`Client.expand`, or `Tmux.expand` where there is no client."""


def style_text(expand: Expand, name: str, target: Target) -> str:
    text = (target.session if SCOPES[name] == "session" else target.pane).options.text(name)
    return expand(text, target) if "#{" in text else text


def color_option(expand: Expand, name: str, target: Target) -> Color:
    return color_value(style_text(expand, name, target))


def style_option(expand: Expand, name: str, target: Target, base: Style = PLAIN) -> Style:
    return apply_style(style_text(expand, name, target), base)
