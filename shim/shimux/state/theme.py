"""What the `theme*` colours are for one client."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.tmux_lang.colors import TERMINAL_THEME, THEME_COLORS, color_value, themed
from shimux_core.screen.protocol import Color, Style

if TYPE_CHECKING:
    from shimux.state.client import Client

_asked: set[Client] = set()
"""The options are formats, and may themselves ask for a theme colour."""


def theme_of(client: Client) -> tuple[Color, ...]:
    options = client.world.server_options
    if (kind := options.text("theme")) == "terminal" or client in _asked:
        return TERMINAL_THEME
    if kind == "detect":
        kind = client.theme or ("light" if _is_light(client.colors[1] if client.colors else None) else "dark")
    texts = (options.text(f"{kind}-theme-{name}") for name in THEME_COLORS)
    _asked.add(client)
    try:
        return tuple(themed(color_value(client.expand(text, None))) for text in texts)
    finally:
        _asked.remove(client)


def own_colors(client: Client) -> Style:
    """The terminal's foreground and background, as far as it has told of them."""
    if client.colors:
        return Style(*client.colors)
    return {"dark": Style(7, 0), "light": Style(0, 7)}.get(client.theme, Style())


def _is_light(background: Color) -> bool:
    return isinstance(background, tuple) and sum(background) > 3 * 127
