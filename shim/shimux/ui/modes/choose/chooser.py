"""What all choosers do."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from string import ascii_lowercase
from typing import ClassVar, NamedTuple

from shimux.state.client import Client
from shimux.state.mouse_event import MouseEvent
from shimux.state.pane_mode import PaneMode
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_formats import FormatContext, is_true
from shimux.tmux_lang.syntax import Commands, Word, fill_template
from shimux.tty.lines import Line, blank, fit, mask_controls, splice, width_of
from shimux.ui.draw.option_styles import style_option
from shimux.ui.draw.pane_view import untinted
from shimux.ui.modes.boxes import BoxFrame
from shimux.ui.modes.choose.listing import draw_node, list_rows
from shimux.ui.modes.choose.sheets import COMMON_KEYS, SORT_KEYS, Sheet, draw_sheet, lay_over
from shimux.ui.modes.choose.tree import Node, Tree
from shimux.ui.modes.menu import Item, Menu
from shimux.ui.modes.prompt.question import Field, Question, ask
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, key_name, parse_key
from shimux_core.model import Pane, Target
from shimux_core.screen.protocol import Run, Style

_SHORTCUTS = (*"0123456789", *(f"M-{letter}" for letter in ascii_lowercase))
_SORT_SYNONYMS = {"activity": "time", "creation": "time"}
_PREVIEWS = ("normal", "off", "big")
TAG_MENU = (("", ""), ("Tag", "t"), ("Tag All", "C-t"), ("Tag None", "T"), ("", ""))


class ChooserRequest(NamedTuple):
    """The arguments of the command that opened a chooser."""

    target: Target
    template: Word | None = None
    format: str | None = None
    key_format: str | None = None
    filter: str | None = None
    sort: str | None = None
    flags: str = ""
    """The command's flags that take no value."""


class Chooser(PaneMode):
    """Base class of the modes that show a tree to choose from, with a preview."""

    sort_fields: ClassVar[tuple[str, ...]] = ()
    other_sorts: ClassVar[tuple[str, ...]] = ()
    """Orders that only `-O` gives."""
    default_template: ClassVar[str] = ""
    menu: ClassVar[tuple[tuple[str, str], ...]] = ()
    """The names and keys of the right button's menu."""
    keys: ClassVar[Sheet] = ()
    """What `act` does, for the help."""

    def __init__(self, tmux: Tmux, request: ChooserRequest) -> None:
        super().__init__(tmux.server, request.target.pane)
        self.request, self.world, self.tmux = request, tmux.world, tmux
        self.tree = Tree()
        wanted = (request.sort or "").lower()
        wanted = _SORT_SYNONYMS.get(wanted, wanted) if wanted not in self.sort_fields else wanted
        self.kills_pane = "k" in request.flags
        self.sort = wanted if wanted in (*self.sort_fields, *self.other_sorts) else "".join(self.sort_fields[:1])
        self.reversed = "r" in request.flags
        self._filter, self._filtering = request.filter, False
        self._preview = _PREVIEWS[min(request.flags.count("N"), 2)]
        self._shows_facts, self._shows_help = "i" in request.flags, False
        self._search = ""
        self._top = 0
        self._stale = True
        self._unsubscribes: list[Callable[[], None]] = []

    # For subclasses

    @abstractmethod
    def build(self) -> list[Node]:
        """Only what `admits` lets through."""

    @abstractmethod
    def context(self, node: Node) -> FormatContext:
        """For formats about the node."""

    @abstractmethod
    def preview(self, node: Node, cols: int, rows: int) -> Sequence[Line]: ...

    @abstractmethod
    def act(self, key: str, client: Client) -> None:
        """A key that is not about moving around."""

    def facts(self, node: Node) -> Sheet:
        """What `i` shows in place of the preview. The texts are formats."""
        return ()

    def first_choice(self) -> Hashable:
        return None

    def matches(self, node: Node, text: str) -> bool:
        return text in (node.name.lower() if text.islower() else node.name)

    def click_preview(self, x: int, client: Client) -> None:
        return

    def expand(self, template: str, context: FormatContext) -> str:
        try:
            return context.expand(template)
        except ShimuxError as error:
            return f"<{error.message}>"

    def stand_in(self, pane: Pane) -> Pane:
        """What to preview for a pane: with `-h`, never the chooser's own, unless that is alone."""
        hidden = pane is self.pane and "h" in self.request.flags
        others = [other for other in (*pane.window.previous_panes, *pane.window.panes) if other is not pane]
        return others[0] if hidden and others else pane

    def admits(self, context: FormatContext) -> bool:
        return not (self._filtering and self._filter) or is_true(self.expand(self._filter, context))

    def run(self, client: Client, answer: str, template: Word | None = None, target: Target | None = None) -> None:
        """The command's template, or the given one, with the answer in place of `%%`."""
        template = template or self.request.template or self.tmux.parse(self.default_template)
        commands = template.filled([answer]) if isinstance(template, Commands) else fill_template(template, [answer])
        self.tmux.start(commands, client.caller, target)

    def confirm(self, client: Client, question: str, action: Callable[[], None]) -> None:
        def done(answers: list[str] | None) -> None:
            if answers in (["y"], ["Y"]):
                action()
                self.changed()

        if "y" in self.request.flags:
            action()
        else:
            prompt = Question(client, [Field(question.replace("#", "##") + " ")], done, "character")
            prompt.of_mode = True
            client.set_prompt(prompt)

    def changed(self, _: object = None) -> None:
        self._stale = True
        self.redraw()

    # As a pane's mode

    def open(self) -> None:
        self._refresh()
        self.tree.go_to(self.first_choice())
        self._unsubscribes = [
            self.world.events.subscribe(self.changed),
            self.server.commands_ran.subscribe(self.changed),
        ]
        self.enter()
        if "Z" in self.request.flags:
            self.zoom()

    def closed(self) -> None:
        for unsubscribe in self._unsubscribes:
            unsubscribe()

    def _refresh(self) -> bool:
        """A filter that lets nothing through is ignored. False if there is nothing at all."""
        if self._stale:
            self._stale, self._filtering = False, True
            if not (roots := self.build()):
                self._filtering = False
                roots = self.build()
            self.tree.plant(roots)
        return bool(self.tree.shown)

    @property
    def _list_rows(self) -> int:
        return list_rows(self.pane.rows, len(self.tree.shown), self._preview)

    def _shortcuts(self) -> list[str]:
        template, shown = self.request.key_format, self.tree.shown
        if template is None:
            return list(_SHORTCUTS[: len(shown)])
        names = []
        for line, node in enumerate(shown):
            context = self.context(node)
            context.extra = {**context.extra, "line": line}
            key = parse_key(self.expand(template, context))
            names.append(key_name(key) if key and key.code != "None" else "")
        return names

    def lines(self) -> list[Line]:
        if not self._refresh():
            return []
        tree, cols, height = self.tree, self.pane.cols, self._list_rows
        self._top = max(tree.position - height + 1, min(self._top, tree.position), 0)
        keys = [f"({name}) " if name else "" for name in self._shortcuts()]
        key_cols = max(map(len, keys))
        selected = style_option(self.tmux.expand, "tree-mode-selection-style", Target.of_pane(self.pane))
        lines = [
            draw_node(tree, node, "".join(keys[at : at + 1]).ljust(key_cols), cols, selected)
            for at, node in enumerate(tree.shown[self._top : self._top + height], self._top)
        ]
        border = style_option(self.tmux.expand, "tree-mode-border-style", Target.of_pane(self.pane))
        lines += [()] * (height - len(lines)) + self._preview_box(self.pane.rows - height, selected, border)
        if self._shows_help:
            sheet = self.keys + SORT_KEYS * bool(self.sort) + COMMON_KEYS
            return lay_over(lines, sheet, cols, self.pane.rows, border)
        return lines

    def _preview_box(self, rows: int, selected: Style, border: Style) -> list[Line]:
        cols, node = self.pane.cols, self.tree.current
        if rows <= 4 or cols <= 4:
            return []
        title = f" {mask_controls(node.name)} "
        title += f"(sort: {self.sort}{', reversed' * self.reversed}) " if self.sort else ""
        title += "(view: info) " * self._shows_facts
        state = Run("active", border) if self._filtering else Run("no matches", selected)
        full = (Run(title + "(filter: ", border), state, Run(") ", border)) if self._filter else (Run(title, border),)
        heading = next((line for line in (full, (Run(title, border),)) if width_of(line) <= cols - 2), ())
        frame = BoxFrame(cols, style=untinted(border))
        shown = self._draw_facts(node) if self._shows_facts else self.preview(node, cols - 4, rows - 2)
        inside = [*shown, *[()] * rows][: rows - 2]
        body = (frame.around(blank(1) + fit(line, cols - 4) + blank(1)) for line in inside)
        return [splice(frame.top(), 1, heading), *body, frame.bottom()]

    def _draw_facts(self, node: Node) -> list[Line]:
        context = self.context(node)
        return draw_sheet(tuple((label, self.expand(text, context)) for label, text in self.facts(node)))

    def key(self, key: Key, client: Client | None, mouse: MouseEvent | None = None) -> None:
        if client is None:
            return
        name = key_name(key)
        if self._shows_help:
            self._shows_help = mouse is not None
            self.redraw()
            return
        if not self._refresh() or name in ("q", "Escape", "C-g"):
            self.leave()
            return
        if mouse:
            self._click(name, client, mouse)
        elif name in (shortcuts := self._shortcuts()):
            self.tree.move_to(shortcuts.index(name))
            self.act("Enter", client)
        elif not (self._move(name) or self._arrange(name, client)):
            self.act(name, client)
            # As in tmux, acting on an item scrolls back as far as leaves it in view.
            self._stale, self._top = True, 0
        if self in self.pane.modes and not self._refresh():
            self.leave()
        self.redraw()

    def _move(self, name: str) -> bool:
        tree = self.tree
        match name:
            case "Up" | "k" | "C-p":
                tree.step(-1)
            case "Down" | "j" | "C-n":
                tree.step(1)
            case "PPage" | "C-b":
                tree.move_to(tree.position - self._list_rows)
            case "NPage" | "C-f":
                tree.move_to(tree.position + self._list_rows)
            case "Home" | "g" | "End" | "G":
                tree.move_to(0 if name in ("Home", "g") else len(tree.shown))
            case "Left" | "h" | "-":
                tree.collapse()
            case "Right" | "l" | "+":
                tree.expand()
            case "M--" | "M-+":
                tree.fold(tree.roots, expanded=name == "M-+")
            case "n" | "N":
                self._find(self._search, forward=name == "n")
            case _:
                return False
        return True

    def _arrange(self, name: str, client: Client) -> bool:
        tree = self.tree
        match name:
            case "t":
                tree.toggle_tag()
                tree.move_to(tree.position + 1)
            case "T" | "C-t":
                tree.tags = {node.identity for node in tree.roots if name == "C-t"}
            case "O" if self.sort:
                at = self.sort_fields.index(self.sort) if self.sort in self.sort_fields else -1
                self.sort = self.sort_fields[(at + 1) % len(self.sort_fields)]
                self._stale = True
            case "r":
                self.reversed, self._stale = not self.reversed, True
            case "v":
                self._preview = _PREVIEWS[(_PREVIEWS.index(self._preview) + 1) % len(_PREVIEWS)]
            case "i" if self.facts(tree.current):
                self._shows_facts = not self._shows_facts
            case "F1" | "C-h":
                self._shows_help = True
            case "C-s" | "/" | "?":
                ask(client, "(search) ", self._find, kind="search")
            case "c":
                self._set_filter("")
            case "f":
                ask(client, "(filter) ", self._set_filter, self._filter or "", kind="search")
            case _:
                return False
        return True

    def _find(self, text: str, forward: bool = True) -> None:
        self._search = text
        if text and self._refresh():
            self.tree.search(lambda node: self.matches(node, text), forward)
            self.redraw()

    def _set_filter(self, text: str) -> None:
        self._filter = text
        self.changed()

    def _click(self, name: str, client: Client, event: MouseEvent) -> None:
        if name not in ("MouseDown1Pane", "MouseDown3Pane", "DoubleClick1Pane") or not event.in_pane(self.pane):
            return
        x, y = event.at[0] - self.pane.x, event.at[1] - self.pane.y
        on_item = y < self._list_rows and self._top + y < len(self.tree.shown)
        if on_item:
            self.tree.move_to(self._top + y)
        if name == "MouseDown3Pane":
            self._show_menu(client, event)
        elif on_item and name == "DoubleClick1Pane":
            self.act("Enter", client)
        elif y >= self._list_rows and name == "MouseDown1Pane" and not self._shows_facts:
            self.click_preview(x - 2, client)

    def _show_menu(self, client: Client, event: MouseEvent) -> None:
        def press(key: Key | None) -> None:
            if key and self in self.pane.modes:
                self.key(key, client)

        entries = [(name, parse_key(key)) for name, key in (*self.menu, ("Cancel", "q"))]
        title = "#[align=centre]" + self.tree.current.name.replace("#", "##")
        menu = Menu(client, title, [Item(name, key, partial(press, key)) for name, key in entries])
        menu.x = max(0, min(event.report.x - menu.width // 2, client.cols - menu.width))
        menu.y, menu.takes_mouse = min(event.report.y, client.rows - menu.height), True
        if menu.fits:
            client.set_overlay(menu)
