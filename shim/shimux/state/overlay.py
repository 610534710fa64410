"""Base classes of the overlays and prompts that take a client's input before its panes do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from shimux.tty.lines import Line
from shimux_core.keys import Key, Mouse
from shimux_core.model import Pane
from shimux_core.screen.protocol import Cursor, Modes

if TYPE_CHECKING:
    from shimux.state.client import Client


class Patch(NamedTuple):
    """Covers as many cells as the line is wide, from that cell of the client's terminal."""

    x: int
    y: int
    line: Line


class Overlay(ABC):
    """A menu, a popup or the pane numbers. `Client.set_overlay` shows it and `Client.clear_overlay` ends it.

    Call `Client.redraw_overlay` when it has changed by itself; after input that is done for it.
    """

    freezes_panes = False
    """The panes beneath are not updated while it shows."""

    @abstractmethod
    def draw(self) -> Iterable[Patch]:
        """Later patches cover earlier ones."""

    @abstractmethod
    def key(self, key: Key, typed: bytes) -> bool:
        """False hands the key on as if there were no overlay. `typed` is what a program should get for it, unless
        it is empty: then the key must be encoded. A sequence that is no key comes as `Key("Unknown")`."""

    @property
    def cursor(self) -> Cursor | None:
        """In cells of the client's terminal."""
        return None

    @property
    def modes(self) -> Modes:
        """The mouse and paste modes that it wants of the terminal."""
        return Modes()

    def mouse(self, mouse: Mouse) -> bool:
        """In cells of the client's terminal. False hands the event on."""
        return True

    def paste(self, data: bytes) -> bool:
        """A piece of a bracketed paste. Each bracket is a piece of its own. False hands it on."""
        return True

    def resized(self) -> None:
        """The client has another size."""
        return

    def closed(self) -> None:
        """Called once, however it ends: also when another takes its place or the client goes."""
        return


class Prompt(ABC):
    """A question in the status line. `Client.set_prompt` shows it and `Client.clear_prompt` ends it."""

    freezes_panes = True
    """The panes are not updated while it shows. An incremental search turns this off."""
    pane: Pane | None = None
    """It belongs to that pane instead, and takes the keys of every client that shows the pane."""

    @property
    def commanding(self) -> bool:
        """In vi's command mode."""
        return False

    @abstractmethod
    def draw(self, width: int) -> tuple[Line, int]:
        """The whole line, and the cursor's column."""

    @abstractmethod
    def key(self, key: Key) -> bool:
        """False hands the key on as if there were no prompt. Pasted text comes as keys too."""

    def seen_by(self, client: Client) -> None:
        """For a pane's prompt: that client is about to draw it or type into it."""
        return

    def closed(self) -> None:
        """Called once, however it ends: also when another takes its place or the client goes."""
        return
