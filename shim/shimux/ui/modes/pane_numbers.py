"""The numbers that `display-panes` puts on panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from string import ascii_lowercase, digits

from shimux.state.client import Client
from shimux.state.overlay import Overlay, Patch
from shimux.tty import markup
from shimux.tty.lines import columns
from shimux.ui.draw.option_styles import color_option
from shimux.ui.modes.glyphs import GLYPH_COLS, GLYPH_ROWS, large
from shimux_core.keys import Key, Mouse
from shimux_core.model import Pane, Target
from shimux_core.screen.protocol import Run, Style

_KEYS = digits + ascii_lowercase


class PaneNumbers(Overlay):
    """The overlay of `display-panes`."""

    freezes_panes = True

    def __init__(self, client: Client, milliseconds: int, choosing: bool, done: Callable[[Pane | None], None]) -> None:
        self._client, self._choosing, self._done = client, choosing, done
        self._chosen: Pane | None = None
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(milliseconds / 1000, client.clear_overlay) if milliseconds else None

    def draw(self) -> Iterator[Patch]:
        window = self._client.target.window
        for pane in sorted(window.panes, key=lambda pane: pane.floating):
            if pane.visible:
                yield from self._label(pane)

    def _label(self, pane: Pane) -> Iterator[Patch]:
        view = self._client.viewport
        left, top = max(0, pane.x - view.x), max(0, pane.y - view.y)
        cols = min(view.cols, pane.x + pane.cols - view.x) - left
        rows = min(view.rows, pane.y + pane.rows - view.y) - top
        top += view.top
        option = "display-panes-active-colour" if pane is pane.window.active else "display-panes-colour"
        target = Target(self._client.target.link, pane)
        color = color_option(self._client.expand, option, target)
        number, letter = str(pane.index), _KEYS[pane.index] if 9 < pane.index < 35 else ""

        def text(x: int, y: int, words: str) -> Patch:
            return Patch(left + x, top + y, (Run(words, Style(color)),))

        if cols < len(number) or rows < 1:
            return
        if cols < GLYPH_COLS * len(number) or rows < GLYPH_ROWS:
            words = f"{number} {letter}" if cols > len(number + letter) else number
            yield text(cols // 2 - len(words) // 2, rows // 2, words)
            return
        x, y = cols // 2 - GLYPH_COLS // 2 * len(number), rows // 2 - 2
        yield from large(number, left + x, top + y, color)
        if rows > GLYPH_ROWS + 1:
            yield from self._caption(target, Patch(left, top, ()), cols, Style(color))
            yield text(x + GLYPH_COLS * len(number) - 2, y + GLYPH_ROWS, letter)

    def _caption(self, target: Target, corner: Patch, cols: int, style: Style) -> Iterator[Patch]:
        """Only the text of `display-panes-format` covers the pane."""
        pane, template = target.pane, target.pane.options.text("display-panes-format")
        sizes = {"pane_unzoomed_width": pane.cols, "pane_unzoomed_height": pane.rows}
        text = self._client.expand(template, target, sizes)
        x, gap = corner.x, Style(link="gap")
        for run in markup.draw(text, cols, style, (Run(" " * cols, gap),)).line:
            if run.style != gap:
                yield Patch(x, corner.y, (run,))
            x += columns(run.text)

    def key(self, key: Key, typed: bytes) -> bool:
        taken = self._choosing and not key.mods and len(key.code) == 1 and key.code in _KEYS
        if taken:
            panes = self._client.target.window.panes
            self._chosen = next((pane for pane in panes if pane.index == _KEYS.index(key.code)), None)
        self._client.clear_overlay()
        return taken

    def mouse(self, mouse: Mouse) -> bool:
        self._client.clear_overlay()
        return False

    def resized(self) -> None:
        self._client.clear_overlay()

    def closed(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._done(self._chosen)
