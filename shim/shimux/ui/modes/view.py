"""View mode: the output of commands, to be read as in copy mode."""

from __future__ import annotations

from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_lang import limits
from shimux.ui.modes.copy.mode import ReadingMode
from shimux.ui.modes.stack import bring_back
from shimux_core.model import Pane
from shimux_core.screen import make_screen


class ViewMode(ReadingMode):
    """The mode that shows commands' output in a pane."""

    name = "view-mode"

    def __init__(self, tmux: Tmux, pane: Pane) -> None:
        super().__init__(tmux, pane, make_screen(pane.cols, pane.rows, limits.VIEW_ROWS))
        self._separator = b""

    def add(self, text: str) -> None:
        """As further lines. The view stays where it is."""
        reader, top = self.reader, self.reader.top
        reader.page.screen.feed(self._separator + text.encode(errors="surrogateescape").replace(b"\n", b"\r\n"))
        self._separator = b"\r\n"
        reader.page.changed()
        reader.scroll_to(reader.page.history - top)
        self.redraw()


def show(tmux: Tmux, pane: Pane, text: str) -> None:
    if (mode := bring_back(pane, ViewMode)) is None:
        mode = ViewMode(tmux, pane)
        mode.enter()
    mode.add(text)
