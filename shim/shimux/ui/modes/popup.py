"""A terminal in a box over one client's panes."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from shimux.state.overlay import Overlay, Patch
from shimux.tty.lines import fit
from shimux.ui.draw.option_styles import style_option
from shimux.ui.draw.pane_view import Tint
from shimux.ui.modes.boxes import BoxFrame
from shimux.ui.modes.menu import Item, Menu
from shimux_core.base.errors import ShimuxError
from shimux_core.input.pane_input import KeyEncoding, PaneInput
from shimux_core.keys import Key, Mod, Mouse, key_name
from shimux_core.keys.mouse import LEFT, RIGHT
from shimux_core.model import Axis
from shimux_core.model.pane_layout import Placement
from shimux_core.screen.protocol import Clipboard, Cursor, Event, Modes, Run, Style
from shimux_core.screen.sgr import parse_runs

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux_core.terminal import Exit, Launch


class Box(NamedTuple):
    """A rectangle of the client's terminal, border included."""

    x: int
    y: int
    width: int
    height: int


@dataclass
class PopupSettings:
    """The settings that a second `display-popup` can change while the popup shows."""

    border: str
    style: Style
    border_style: Style
    title: str = ""
    close_on_exit: bool = False
    close_on_success: bool = False
    close_on_any_key: bool = False
    may_become_pane: bool = True

    @classmethod
    def of(cls, client: Client) -> PopupSettings:
        names = ("popup-style", "popup-border-style")
        style, border_style = (style_option(client.expand, name, client.target) for name in names)
        return cls(client.target.window.options.text("popup-border-lines"), style, border_style)

    @property
    def margin(self) -> int:
        return 0 if self.border == "none" else 1


class Popup(Overlay):
    """The overlay of `display-popup`, which owns its terminal and takes all of the client's input."""

    def __init__(
        self, client: Client, box: Box, settings: PopupSettings, launch: Launch, done: Callable[[int], None]
    ) -> None:
        """`done` gets the program's status when the popup has closed."""
        self._client, self._launch, self._done = client, launch, done
        self.settings = settings
        self._box = self._wanted = box
        self._grip: tuple[int, int, int] | None = None
        """The button that drags the box, and where in the box it went down."""
        self._menu: Menu | None = None
        self._is_pane = False
        self._terminal = terminal = client.world.spawn_popup(client.session, launch, *self._inside)
        self._unsubscribes = [
            terminal.output.subscribe(lambda _: client.redraw_overlay()),
            terminal.events.subscribe(self._on_event),
            terminal.ended.subscribe(self._on_exit),
        ]

    @property
    def _inside(self) -> tuple[int, int]:
        margins = 2 * self.settings.margin
        return max(1, self._box.width - margins), max(1, self._box.height - margins)

    @property
    def _input(self) -> PaneInput:
        return PaneInput(self._terminal, KeyEncoding.of(self._launch, self._client.world.server_options))

    def draw(self) -> Iterator[Patch]:
        settings, box, tint = self.settings, self._box, Tint(self.settings.style)
        rows = (fit(parse_runs(row), self._inside[0]) for row in self._terminal.screen.sgr_rows())
        lines = [tuple(Run(run.text, tint.apply(run.style)) for run in row) for row in rows]
        if settings.margin:
            frame = BoxFrame(box.width, settings.border, Style(settings.border_style.fg, settings.border_style.bg))
            lines = [frame.top(settings.title), *map(frame.around, lines), frame.bottom()]
        for y, line in enumerate(lines):
            yield Patch(box.x, box.y + y, line)
        if self._menu:
            yield from self._menu.draw()

    @property
    def cursor(self) -> Cursor | None:
        if self._menu:
            return None
        cursor, margin = self._terminal.screen.cursor, self.settings.margin
        return cursor._replace(x=self._box.x + margin + cursor.x, y=self._box.y + margin + cursor.y)

    @property
    def modes(self) -> Modes:
        return self._menu.modes if self._menu else self._terminal.screen.modes

    def key(self, key: Key, typed: bytes) -> bool:
        if self._menu:
            return self._menu.key(key, typed)
        settings, terminal = self.settings, self._terminal
        ended, closes_itself = terminal.exit is not None, settings.close_on_exit or settings.close_on_success
        dismisses = not typed and key_name(key) in ("Escape", "C-c") and (ended or not closes_itself)
        if dismisses or (ended and settings.close_on_any_key):
            self._client.clear_overlay()
        else:
            self._input.person_text(typed or self._input.encode_key(key) or b"")
        return True

    def paste(self, data: bytes) -> bool:
        self._input.person_text(self._input.encode_paste_part(data))
        return True

    def mouse(self, mouse: Mouse) -> bool:
        """The left button on its border moves it. With Meta, the left moves it and the right resizes it.

        The right button on its border, or outside it, opens its menu.
        """
        if self._menu:
            return self._menu.mouse(mouse)
        box, margin, (cols, rows) = self._box, self.settings.margin, self._inside
        x, y = mouse.x - box.x, mouse.y - box.y
        on_terminal = 0 <= x - margin < cols and 0 <= y - margin < rows
        if self._grip and mouse.action == "move":
            self._drag(mouse, *self._grip)
        elif self._grip:
            self._grip = None
        elif on_terminal and mouse.mods != Mod.META:
            self._input.mouse(mouse._replace(x=x - margin, y=y - margin))
        elif mouse.action == "press" and mouse.button == RIGHT and not mouse.mods:
            self._show_menu(mouse)
        elif mouse.action == "press" and mouse.button in (LEFT, RIGHT) and 0 <= x < box.width and 0 <= y < box.height:
            self._grip = (mouse.button, x, y)
        return True

    def _drag(self, mouse: Mouse, button: int, x: int, y: int) -> None:
        box, least = self._box, 2 * self.settings.margin + 1
        if button == LEFT:
            self._wanted = box._replace(x=max(0, mouse.x - x), y=max(0, mouse.y - y))
        else:
            self._wanted = box._replace(width=max(least, mouse.x - box.x), height=max(least, mouse.y - box.y))
        self.resized()

    def _show_menu(self, mouse: Mouse) -> None:
        client, top = self._client, self._client.server.buffers.top()
        items = [Item("Close", Key("q"), client.clear_overlay)]
        if top and self.settings.may_become_pane:
            name = top.name.replace("#", "##")
            items.append(Item(f"Paste #[underscore]{name}", Key("p"), partial(self._paste_buffer, top.data)))
        items += [Item(), Item("Fill Space", Key("F"), self._fill), Item("Centre", Key("C"), self._centre)]
        if self.settings.may_become_pane:
            items += [
                Item(),
                Item("To Horizontal Pane", Key("h"), partial(self._become_pane, Axis.HORIZONTAL)),
                Item("To Vertical Pane", Key("v"), partial(self._become_pane, Axis.VERTICAL)),
            ]
        menu = Menu(client, "", items)
        menu.x, menu.y = mouse.x - menu.width // 2, mouse.y
        menu.takes_mouse, menu.dismiss = True, self._close_menu
        menu.resized()
        self._menu = menu if menu.fits else None

    def _close_menu(self) -> None:
        menu, self._menu = self._menu, None
        try:
            if menu:
                menu.closed()
        except ShimuxError as error:
            self._client.caller.error(error.message)

    def _paste_buffer(self, data: bytes) -> None:
        self._input.person_text(data)

    def _fill(self) -> None:
        self._wanted = Box(0, 0, self._client.cols, self._client.rows)
        self.resized()

    def _centre(self) -> None:
        client, box = self._client, self._box
        self._wanted = box._replace(x=client.cols // 2 - box.width // 2, y=client.rows // 2 - box.height // 2)
        self.resized()

    def _become_pane(self, axis: Axis) -> None:
        client, terminal = self._client, self._terminal
        if terminal.exit is None:
            client.world.adopt_terminal(client.active_pane, terminal, self._launch, Placement(axis))
            terminal.set_history_limit(client.options.number("history-limit"))
            client.world.settle()
            self._is_pane = True
            client.clear_overlay()

    def resized(self) -> None:
        client, wanted = self._client, self._wanted
        width, height = min(wanted.width, client.cols), min(wanted.height, client.rows)
        self._box = Box(min(wanted.x, client.cols - width), min(wanted.y, client.rows - height), width, height)
        self._terminal.resize(*self._inside)
        if self._menu:
            self._menu.resized()
        client.redraw_overlay()

    def closed(self) -> None:
        for unsubscribe in self._unsubscribes:
            unsubscribe()
        ending = self._terminal.exit
        if not (self._is_pane or self._client.server.keeper.leaving):
            self._terminal.release()
        self._done(128 + signal.SIGHUP if ending is None else ending.signal or ending.status)

    def _on_event(self, event: Event) -> None:
        client = self._client
        if isinstance(event, Clipboard) and client.world.server_options.text("set-clipboard") == "on":
            client.set_clipboard(event.data)
            client.server.buffers.add(event.data)

    def _on_exit(self, ending: Exit) -> None:
        if self.settings.close_on_exit or (self.settings.close_on_success and ending.status == 0):
            self._client.clear_overlay()
