"""choose-tree: sessions, their windows and their panes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial

from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.styles import apply_style
from shimux.tty.lines import Line
from shimux.ui.draw.option_styles import style_option
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.previews import Tile, glimpse, side_by_side
from shimux.ui.modes.choose.sheets import PANE_FACTS, SESSION_FACTS, WINDOW_FACTS, Sheet
from shimux.ui.modes.choose.tree import Node
from shimux.ui.modes.prompt.question import ask
from shimux_core.model import Link, Pane, Session, Target, window_links


def _kind(node: Node) -> str:
    return ("session", "window", "pane")[len(list(node.ancestry()))]


def _address(node: Node) -> str:
    target: Target = node.subject
    window = f"{target.link.index}." if node.parent else ""
    return f"={target.session.name}:{window}" + (f"%{target.pane.id}" if _kind(node) == "pane" else "")


class WindowChooser(Chooser):
    """The mode of `choose-tree` and `find-window`."""

    name = "tree-mode"
    sort_fields = ("index", "name", "time")
    other_sorts = ("z",)
    default_template = "switch-client -Z -t '%%'"
    menu = (
        *(("Select", "Enter"), ("Expand", "Right"), ("Mark", "m")),
        *TAG_MENU,
        *(("Kill", "x"), ("Kill Tagged", "X"), ("", "")),
    )
    keys = (
        ("Enter", "Choose"),
        ("x X", "Kill this, those tagged"),
        (":", "Run a command on this, or those tagged"),
        ("S-Up S-Down", "Move this window"),
        ("m M", "Mark this pane; clear the mark"),
        ("H", "Go back to the pane that you came from"),
        ("< >", "Scroll the previews"),
        ("i", "Show facts or the preview"),
    )
    _shift: tuple[Hashable, int] = (None, 0)
    """How far the previews of that node are scrolled."""
    _tile_at: Sequence[int | None] = ()

    def build(self) -> list[Node]:
        own = self.request.target.session
        sessions = [session for session in self.world.visible_sessions() if self._stands_for_group(session, own)]
        sessions.sort(key=lambda it: {"index": it.id, "time": -it.activity_at}.get(self.sort, 0))
        nodes = [self._session_node(session) for session in sessions[:: -1 if self.reversed else 1]]
        return [node for node in nodes if node.children]

    def _stands_for_group(self, session: Session, own: Session) -> bool:
        group = session.group
        return not group or "G" in self.request.flags or session is (own if own.group is group else group.sessions[0])

    def _session_node(self, session: Session) -> Node:
        links = sorted(session.links, key=lambda link: link.window.name if self.sort in ("name", "time") else "")
        links.sort(key=lambda link: -link.window.activity_at if self.sort == "time" else 0)
        windows = [self._window_node(link) for link in links[:: -1 if self.reversed else 1]]
        node = self._node(session, Target.of_session(session), session.name, "session")
        node.children, node.expanded = [node for node in windows if node.children], "s" not in self.request.flags
        return node

    def _window_node(self, link: Link) -> Node:
        panes = sorted(link.window.panes, key=lambda pane: pane.active_order if self.sort == "time" else 0)
        if self.sort == "z":
            panes = list(dict.fromkeys([*link.window.shown_floats, *panes]))
        panes = [pane for pane in panes if not self._hides(pane)]
        targets = [Target(link, pane) for pane in panes[:: -1 if self.reversed else 1]]
        node = self._node((link, None), Target.of_link(link), str(link.index), "window")
        node.expanded = not {"s", "w"} & set(self.request.flags)
        admitted = [target for target in targets if self.admits(FormatContext(self.tmux, target))]
        node.children = [self._node((link, it.pane), it, str(it.pane.index), "pane") for it in admitted]
        return node

    def _hides(self, pane: Pane) -> bool:
        return pane is self.pane and "h" in self.request.flags

    def _node(self, identity: Hashable, target: Target, name: str, kind: str) -> Node:
        def describe() -> str:
            template = "#{E:tree_mode_format}" if self.request.format is None else self.request.format
            return self.expand(template, FormatContext(self.tmux).focus(target, kind))

        return Node(identity, target, name, describe)

    def context(self, node: Node) -> FormatContext:
        return FormatContext(self.tmux).focus(node.subject, _kind(node))

    def facts(self, node: Node) -> Sheet:
        return {"session": SESSION_FACTS, "window": WINDOW_FACTS, "pane": PANE_FACTS}[_kind(node)]

    def first_choice(self) -> Hashable:
        (link, pane), flags = self.request.target, self.request.flags
        if "s" in flags:
            return link.session
        return (link, None if "w" in flags or len(link.window.panes) == 1 or self._hides(pane) else pane)

    def matches(self, node: Node, text: str) -> bool:
        variable = {"session": "session_name", "window": "window_name", "pane": "pane_current_command"}[_kind(node)]
        name = self.expand(f"#{{{variable}}}", self.context(node))
        return text in (name.lower() if text.islower() else name)

    def _parts(self, node: Node) -> list[Target]:
        """What the node's preview shows side by side."""
        link = node.subject.link
        if node.parent:
            return [Target(link, pane) for pane in link.window.panes if not self._hides(pane)]
        parts = [Target.of_link(other) for other in link.session.links]
        return [Target(part.link, self.stand_in(part.pane)) for part in parts]

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        own: Target = node.subject
        if _kind(node) == "pane":
            return glimpse(own.pane, cols, rows)
        tiles, border = [], style_option(self.tmux.expand, "tree-mode-border-style", Target.of_pane(self.pane))
        for part in self._parts(node):
            context = FormatContext(self.tmux).focus(part, "pane" if node.parent else "window")
            label, style = (
                self.expand(part.pane.options.text(f"tree-mode-preview-{name}"), context)
                for name in ("format", "style")
            )
            number = part.pane.index if node.parent else part.link.index
            active = part == own if node.parent else part.link is own.link
            tiles.append(Tile(part.pane, number, label, bool(node.parent), apply_style(style), active, border))
        shift = self._shift[1] if self._shift[0] == node.identity else 0
        lines, shift, self._tile_at = side_by_side(tiles, cols, rows, shift)
        self._shift = (node.identity, shift)
        return lines

    def click_preview(self, x: int, client: Client) -> None:
        node = self.tree.current
        if _kind(node) == "pane":
            self.act("Enter", client)
        elif not 0 <= x < len(self._tile_at) or (position := self._tile_at[x]) is None:
            self.act("<" if x < len(self._tile_at) // 2 else ">", client)
        elif position < len(parts := self._parts(node)):
            self.tree.reveal((parts[position].link, parts[position].pane if node.parent else None))
            self.act("Enter", client)

    def act(self, key: str, client: Client) -> None:
        node, tagged = self.tree.current, self.tree.tagged()
        match key:
            case "Enter":
                self.leave()
                self.run(client, _address(node))
            case "<" | ">":
                self._shift = (node.identity, self._shift[1] + (1 if key == ">" else -1))
            case "H":
                self.tree.reveal(tuple(self.request.target))
            case "m" | "M":
                self.world.mark(node.subject if key == "m" else None)
            case "x":
                self.confirm(client, f"Kill {_kind(node)} {node.name}?", partial(self._kill, [node]))
            case "X" if tagged:
                self.confirm(client, f"Kill {len(tagged)} tagged?", partial(self._kill, tagged))
            case ":":
                label = f"({len(tagged)} tagged) " if tagged else "(current) "
                ask(client, label, partial(self._run_for_each, client, tagged or [node]))
            case "S-Up" | "S-Down" | "K" | "J":
                self._swap(node, -1 if key in ("S-Up", "K") else 1)

    def _run_for_each(self, client: Client, nodes: list[Node], command: str) -> None:
        for node in nodes:
            if command and node.subject.valid:
                self.run(client, _address(node), command, node.subject)

    def _kill(self, nodes: list[Node]) -> None:
        for node in nodes:
            target: Target = node.subject
            if _kind(node) == "session" and target.session.alive:
                self.world.kill_session(target.session)
            elif _kind(node) == "window" and target.window.alive:
                self.world.kill_window(target.window)
            elif _kind(node) == "pane" and target.pane.alive:
                self.world.kill_pane(target.pane)

    def _swap(self, node: Node, step: int) -> None:
        siblings = self.tree.siblings(node)
        position = siblings.index(node) + step
        if _kind(node) == "window" and self.sort == "index" and 0 <= position < len(siblings):
            one, other = node.subject.link, siblings[position].subject.link
            current = one.session.current.window
            window_links.swap_windows(self.world, one, other)
            window_links.select_window(self.world, next(link for link in one.session.links if link.window is current))
            self.tree.go_to(siblings[position].identity)
