"""What a program in a pane made as tmux is told about its colours."""

import asyncio
from collections.abc import Callable

from shimux_core.model import Pane, Target, World
from shimux_core.screen.protocol import Color, ColorQuery


class ColorAnswers:
    """Answers from `window-style`, `window-active-style`, `cursor-colour` and `pane-colours`, else with the default."""

    def __init__(self, world: World, expand: Callable[[str, Target], str]) -> None:
        self._world, self._expand = world, expand
        self._this_turn: dict[tuple[int, ColorQuery], bytes] = {}
        """A flood of queries must not hold up the server."""

    def __call__(self, terminal_id: int, query: ColorQuery) -> bytes:
        if (terminal_id, query) not in self._this_turn:
            if not self._this_turn:
                asyncio.get_running_loop().call_soon(self._this_turn.clear)
            pane = next((pane for pane in self._world.panes.values() if pane.terminal_id == terminal_id), None)
            self._this_turn[terminal_id, query] = _answer(query, self._from_options(pane, query) if pane else None)
        return self._this_turn[terminal_id, query]

    def _from_options(self, pane: Pane, query: ColorQuery) -> Color:
        """Only the active pane's `window-active-style`, or another's `window-style`, goes before the program's own."""
        from shimux.tmux_lang.styles import apply_style, color_value

        name = query.name
        if name == "12":
            return None if query.is_own else color_value(self._text(pane, "cursor-colour"))
        if name.startswith("4;"):
            entries = None if query.is_own else pane.options.get("pane-colours")
            return color_value(entries.get(int(name[2:]), "")) if isinstance(entries, dict) else None
        active = pane is pane.window.active
        style = apply_style("" if query.is_own and active else self._text(pane, "window-style"))
        if active:
            style = apply_style(self._text(pane, "window-active-style"), style)
        return style.fg if name == "10" else style.bg

    def _text(self, pane: Pane, option: str) -> str:
        text = pane.options.text(option)
        return self._expand(text, Target.of_pane(pane)) if "#{" in text else text


def _answer(query: ColorQuery, color: Color) -> bytes:
    from shimux.tmux_lang.colors import rgb_of, themed
    from shimux_core.screen.reports import color_report, theme_report

    rgb = query.color if (color := themed(color)) is None else rgb_of(color)
    if query.name == "theme":
        return theme_report(rgb).encode()
    return color_report(query.name, rgb).encode() + query.terminator
