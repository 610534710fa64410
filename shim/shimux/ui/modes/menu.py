"""Menus."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from shimux.state.client import Client
from shimux.state.overlay import Overlay, Patch
from shimux.tmux_lang.styles import text_width, trim_right
from shimux.tty import markup
from shimux.tty.lines import Line, blank
from shimux.ui.draw.option_styles import style_option
from shimux.ui.modes.boxes import BoxFrame
from shimux_core.keys import Key, Mouse, key_name
from shimux_core.keys.mouse import LEFT, WHEEL_DOWN, WHEEL_UP
from shimux_core.screen.protocol import Attr, Modes, Style

_PAGE_ITEMS = 5


class Item(NamedTuple):
    """A menu item. Without a name it is a separator, and with a `-` before its name it cannot be chosen."""

    name: str = ""
    key: Key | None = None
    action: Callable[[], object] | None = None

    @property
    def enabled(self) -> bool:
        return self.name[:1] not in ("", "-")


@dataclass
class MenuStyle:
    """A menu's border type and styles."""

    border: str
    style: Style
    selected: Style
    border_style: Style

    @classmethod
    def of(cls, client: Client) -> MenuStyle:
        names = ("menu-style", "menu-selected-style", "menu-border-style")
        styles = (style_option(client.expand, name, client.target) for name in names)
        return cls(client.target.window.options.text("menu-border-lines"), *styles)


class Menu(Overlay):
    """The overlay of `display-menu`."""

    def __init__(self, client: Client, title: str, items: Iterable[Item]) -> None:
        """Set its place and the rest before showing it."""
        self._client, self._title = client, title
        self.items: list[Item] = []
        for item in items:
            if item.name or (self.items and self.items[-1].name):
                self.items.append(item)
        self._texts = [_label(item, client.cols - 4) for item in self.items]
        self.width = max(map(text_width, [title, *self._texts])) + 4
        self.height = len(self.items) + 2
        self.x = self.y = 0
        self.look = MenuStyle.of(client)
        self.choice: int | None = None
        self.takes_mouse = False
        self.stays_open = False
        """Letting go of the mouse button neither chooses nor closes."""
        self.tab_moves = False
        self.done: Callable[[], object] | None = None
        """Called when it has closed, after the chosen item's action."""
        self.dismiss: Callable[[], object] = client.clear_overlay
        """Takes it off the screen, and calls `closed`."""
        self._chosen: Item | None = None

    @property
    def fits(self) -> bool:
        return bool(self.items) and self.width <= self._client.cols and self.height <= self._client.rows

    def start_at(self, position: int) -> None:
        """Selects the first item from there that can be chosen; from beyond the end, the last."""
        if position >= len(self.items):
            self._step(0, -1)
        else:
            self._step(position - 1, 1)

    @property
    def modes(self) -> Modes:
        return Modes(mouse_tracking=1003 if self.takes_mouse else 0)

    def draw(self) -> Iterator[Patch]:
        frame = BoxFrame(self.width, self.look.border, self.look.border_style)
        rows = [frame.around(self._row(at)) if item.name else frame.separator() for at, item in enumerate(self.items)]
        for y, line in enumerate([frame.top(self._title), *rows, frame.bottom()]):
            yield Patch(self.x, self.y + y, line)

    def _row(self, position: int) -> Line:
        enabled = self.items[position].enabled
        style = self.look.selected if enabled and position == self.choice else self.look.style
        text_style = style if enabled else style._replace(attrs=style.attrs | Attr.DIM)
        text = markup.draw(self._texts[position], self.width - 4, text_style, blank(self.width - 4, style)).line
        return blank(1, style) + text + blank(1, style)

    def key(self, key: Key, typed: bytes) -> bool:
        name, last = key_name(key), len(self.items) - 1
        if item := next((item for item in self.items if item.enabled and item.key == key), None):
            self._close(item)
        elif name in ("Up", "k", "BTab"):
            self._step(self.choice or 0, -1)
        elif name in ("Down", "j") or (name == "Tab" and self.tab_moves and self.choice != last):
            self._step(-1 if self.choice is None else self.choice, 1)
        elif name in ("PPage", "C-b", "NPage"):
            self._page(1 if name == "NPage" else -1)
        elif name in ("Home", "g", "End", "G"):
            self.start_at(0 if name in ("Home", "g") else last + 1)
        elif name == "Enter":
            self._choose()
        elif name in ("Escape", "C-c", "C-g", "q") or (self.tab_moves and name in ("Tab", "BSpace")):
            self._close(None)
        return True

    def mouse(self, mouse: Mouse) -> bool:
        if not self.takes_mouse:
            if mouse.button != LEFT or mouse.action == "release":
                self._close(None)
            return True
        inside = self.x <= mouse.x < self.x + self.width and self.y < mouse.y < self.y + self.height - 1
        self.choice = mouse.y - self.y - 1 if inside else None
        if mouse.action == ("press" if self.stays_open else "release") and mouse.button not in (WHEEL_UP, WHEEL_DOWN):
            self._choose()
        return True

    def resized(self) -> None:
        client = self._client
        self.x, self.y = max(0, min(self.x, client.cols - self.width)), max(0, min(self.y, client.rows - self.height))

    def closed(self) -> None:
        if self._chosen and self._chosen.action:
            self._chosen.action()
        if self.done:
            self.done()

    def _step(self, start: int, step: int) -> None:
        count = len(self.items)
        positions = ((start + step * distance) % count for distance in range(1, count + 1))
        self.choice = next((position for position in positions if self.items[position].enabled), None)

    def _page(self, step: int) -> None:
        enabled = [position for position, item in enumerate(self.items) if item.enabled]
        if enabled:
            at = enabled.index(self.choice) if self.choice in enabled else 0
            self.choice = enabled[max(0, min(at + step * _PAGE_ITEMS, len(enabled) - 1))]

    def _choose(self) -> None:
        item = None if self.choice is None else self.items[self.choice]
        if item is None or item.enabled or not self.stays_open:
            self._close(item if item and item.enabled else None)

    def _close(self, chosen: Item | None) -> None:
        self._chosen = chosen
        self.dismiss()


def _label(item: Item, room: int) -> str:
    """The key is left out if it would squeeze a long name too much."""
    name = item.name.removeprefix("-")
    key = f" ({key_name(item.key)})" if item.key and item.enabled else ""
    if len(key) > room // 4 and len(name) >= room - len(key):
        key = ""
    room -= len(key)
    if text_width(name) > room:
        name = trim_right(name, max(0, room - 1)) + ">"
    return f"{name}#[default] #[align=right]{key[1:].replace('#', '##')}" if key else name
