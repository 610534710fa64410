"""The numbers that `display-panes` puts on panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator

from shimux.state.client import Client
from shimux.state.overlay import Overlay, Patch
from shimux.tmux_lang.options.table import OPTIONS
from shimux.ui.draw.option_styles import style_option
from shimux.ui.modes.panes import marks
from shimux_core.keys import Key, Mouse
from shimux_core.model import Pane, Target

_BORDER_STYLE = OPTIONS["display-panes-border-style"]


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
        yield from self._borders()
        for pane in sorted(window.panes, key=lambda pane: pane.floating):
            if pane.visible:
                yield from self._label(pane)

    def _borders(self) -> Iterator[Patch]:
        """They look as usual until their option is changed."""
        client, view = self._client, self._client.viewport
        window = client.target.window
        if window.options.text(_BORDER_STYLE.name) != _BORDER_STYLE.default:
            style = style_option(client.expand, _BORDER_STYLE.name, client.target)
            for x, y, line in marks.draw_dividers(list(marks.dividers(window.visible_layout)), style):
                covered = any(
                    -1 <= x - pane.x <= pane.cols and -1 <= y - pane.y <= pane.rows for pane in window.shown_floats
                )
                if 0 <= y - view.y < view.rows and not covered:
                    yield Patch(x - view.x, y - view.y + view.top, line)

    def _label(self, pane: Pane) -> Iterator[Patch]:
        client, view = self._client, self._client.viewport
        left, top = max(0, pane.x - view.x), max(0, pane.y - view.y)
        cols = min(view.cols, pane.x + pane.cols - view.x) - left
        rows = min(view.rows, pane.y + pane.rows - view.y) - top
        target, area = Target(client.target.link, pane), marks.Area(left, top + view.top, cols, rows)
        yield from marks.draw_number(client.expand, target, area)
        if marks.has_room(pane, area):
            sizes = {"pane_unzoomed_width": pane.cols, "pane_unzoomed_height": pane.rows}
            caption = client.expand(pane.options.text("display-panes-format"), target, sizes)
            yield from marks.draw_caption(client.expand, target, area, caption)

    def key(self, key: Key, typed: bytes) -> bool:
        taken = self._choosing and marks.is_pane_key(key)
        if taken:
            self._chosen = marks.pane_with_key(self._client.target.window, key)
        self._client.clear_overlay()
        return taken

    def mouse(self, mouse: Mouse) -> bool:
        self._client.clear_overlay()
        return False

    def paste(self, data: bytes) -> bool:
        self._client.clear_overlay()
        return False

    def resized(self) -> None:
        self._client.clear_overlay()

    def closed(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._done(self._chosen)
