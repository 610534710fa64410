"""What the `theme*` colours are for one client."""

from shimux.state.client import Client
from shimux.tmux_lang.colors import TERMINAL_THEME, THEME_COLORS, color_value, themed
from shimux_core.screen.protocol import Color


def theme_of(client: Client) -> tuple[Color, ...]:
    options = client.world.server_options
    if (kind := options.text("theme")) == "terminal":
        return TERMINAL_THEME
    if kind == "detect":
        kind = client.theme or ("light" if _is_light(client.colors[1] if client.colors else None) else "dark")
    texts = (options.text(f"{kind}-theme-{name}") for name in THEME_COLORS)
    return tuple(themed(color_value(client.expand(text, None))) for text in texts)


def _is_light(background: Color) -> bool:
    return isinstance(background, tuple) and sum(background) > 3 * 127
