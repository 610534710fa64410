"""The data of the model.

A session holds links, each of which gives a window an index there; a window holds panes. References point down that
chain in the store, and the references back up are restored on loading.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import field
from typing import Protocol

from shimux_core.base.records import dataclass
from shimux_core.base.store import Entity, transient
from shimux_core.model.closing_order import ClosingOrder
from shimux_core.model.environment import Environment, Variable
from shimux_core.model.layout.cell import Cell
from shimux_core.model.options import Options, OptionValue
from shimux_core.screen.protocol import Rules
from shimux_core.terminal import Launch, Terminal


class PaneMode(Protocol):
    """Copy mode, a chooser or the like, which covers a pane and takes its keys."""

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Modal:
    """How a pane that keeps the focus treats a person's input."""

    closes_on_click: bool = False
    closes_on_escape: bool = False
    takes_all_keys: bool = False


@dataclass(eq=False, repr=False)
class Pane(Entity, kind="pane"):
    """A terminal and its place in a window."""

    id: int
    terminal_id: int
    launch: Launch
    """What was started, but for shell integration."""
    start_path: str = ""
    """The directory that was asked for, which under tmux's rules need not exist."""
    command: list[str] = field(default_factory=list)
    """The command as the user gave it; empty for a shell."""
    shell: str = ""
    """The shell that runs, or would run, a one-word command."""
    title: str = ""
    label: str = ""
    """Free text from `shimux label`."""
    input_off: bool = False
    search_string: str | None = None
    """What copy mode last searched for."""
    dead: bool = False
    """Its program has ended, and the model has dealt with that; `terminal.exit` says how."""
    active_order: int = 0
    """Greater for the pane that was made active later."""
    option_values: dict[str, OptionValue] = field(default_factory=dict)
    unplaced: bool = False
    """Made behind a zoomed pane. As in tmux, it has the whole window's size until that is unzoomed or resized."""
    over_zoom: bool = False
    """While it floats, it shows above a zoomed pane."""
    modal: Modal | None = None
    former_float: Cell | None = None
    """Where its place in the layout last floated."""
    scrollbar_style: str = ""
    """`pane-scrollbars-style` as last expanded, if it has formats. A new server needs it before it can expand any."""

    window: Window = transient(default=None)
    terminal: Terminal = transient(default=None)
    options: Options = transient(default=None)
    alive: bool = transient(default=True)
    """False once it has left the model."""
    modes: list[PaneMode] = transient(factory=list)
    """The modes it is in, the one on show first."""
    scrollbar_revealed: bool = transient(default=False)
    """For `pane-scrollbars auto-hide`."""
    x: int = transient(default=0)
    y: int = transient(default=0)
    cols: int = transient(default=0)
    rows: int = transient(default=0)
    """Its place in the window, decorations excluded. The terminal follows at the next `World.settle`."""

    def enter(self, window: Window) -> None:
        """For a pane that has just been put among the window's."""
        self.window, self.options.parent = window, window.options
        self.configure_terminal()

    def configure_terminal(self) -> None:
        self.terminal.set_options(self.options.flag("alternate-screen"), self.options.flag("scroll-on-clear"))

    def set_rules(self, native: bool, extended_keys: bool) -> None:
        self.terminal.replay.set_rules(Rules(kitty_keyboard=native or extended_keys, as_tmux=not native))
        self.terminal.note("unstoppable", not native)

    @property
    def index(self) -> int:
        return self.window.options.number("pane-base-index") + self.window.panes.index(self)

    @property
    def visible(self) -> bool:
        """False while another pane of its window is zoomed."""
        return self.window.zoomed_pane in (None, self) or (self.over_zoom and self.floating)

    @property
    def floating(self) -> bool:
        """It has no place in the layout. See `Window.shown_floats` for whether it is drawn so."""
        return any(cell.pane == self.id for cell in self.window.floats)

    @property
    def cell(self) -> Cell:
        """Its place when nothing is zoomed."""
        window = self.window
        return next(cell for cell in (*window.floats, *window.layout.leaves()) if cell.pane == self.id)

    @property
    def border(self) -> int:
        """How thick its border is while it floats."""
        return int(self.options.text("pane-border-lines") != "none")

    @property
    def empty(self) -> bool:
        """It has no program."""
        return not self.launch.argv


@dataclass(eq=False, repr=False)
class Window(Entity, kind="window"):
    """Panes in a layout. Links put it in one or more sessions."""

    id: int
    name: str
    cols: int
    rows: int
    asked_cols: int
    asked_rows: int
    """The size it was made with or last given by hand, as against one that followed a client."""
    layout: Cell
    """The whole layout, also while zoomed; see `visible_layout`."""
    panes: list[Pane]
    active: Pane
    previous_panes: list[Pane] = field(default_factory=list)
    """The panes that were active before, most recent first."""
    zoomed: bool = False
    """One pane fills the window: see `zoomed_pane`."""
    preset: str | None = None
    """The preset layout applied last."""
    old_layout: str | None = None
    """The layout string that `select-layout -o` goes back to."""
    touched_at: float = 0.0
    option_values: dict[str, OptionValue] = field(default_factory=dict)
    floats: list[Cell] = field(default_factory=list)
    """The places of the floating panes, without their borders, from the front."""
    zoomed_under: Pane | None = None
    """The zoomed pane, once one that floats above it has been active."""
    stack: list[int] = field(default_factory=list)
    """Ids of panes, for `stacking.stack_of`."""

    cascade: tuple[int, int] = transient(default=(0, 0))
    """Where the last floating pane went that was given no position."""
    links: list[Link] = transient(factory=list)
    """Oldest first."""
    options: Options = transient(default=None)
    alive: bool = transient(default=True)
    output_at: float = transient(default=0.0)

    @property
    def activity_at(self) -> float:
        """When it was last made, selected or written to, in seconds since the epoch."""
        return max(self.touched_at, self.output_at)

    @property
    def visible_layout(self) -> Cell:
        return Cell(self.cols, self.rows, pane=pane.id) if (pane := self.zoomed_pane) else self.layout

    @property
    def zoomed_pane(self) -> Pane | None:
        return (self.zoomed_under or self.active) if self.zoomed else None

    @property
    def modal_pane(self) -> Pane | None:
        return self.active if self.active.modal else None

    @property
    def tiled(self) -> list[Pane]:
        return [pane for pane in self.panes if not pane.floating]

    @property
    def shown_floats(self) -> list[Pane]:
        """The panes that are drawn above the others, from the front."""
        panes = [pane for cell in self.floats for pane in self.panes if pane.id == cell.pane]
        return [pane for pane in panes if pane.visible and pane is not self.zoomed_pane]

    @property
    def sessions(self) -> list[Session]:
        return list(dict.fromkeys(link.session for link in self.links))

    @property
    def native(self) -> bool:
        return any(link.session.native for link in self.links)


@dataclass(eq=False, repr=False)
class Link(Entity, kind="link"):
    """A window's place in one session."""

    id: int
    index: int
    window: Window
    bell: bool = False
    activity: bool = False
    silence: bool = False

    session: Session = transient(default=None)
    alive: bool = transient(default=True)

    @property
    def alerted(self) -> bool:
        return self.bell or self.activity or self.silence


@dataclass(eq=False, repr=False)
class Session(Entity, kind="session"):
    """A named list of links to windows, with its own options and environment."""

    id: int
    uid: str
    """A short random hexadecimal id, which unlike `id` does not recur when the server is started afresh."""
    name: str
    cwd: str
    created_at: float
    activity_at: float
    native: bool = False
    """Made by a native verb, and so bound by the native contract: see `model.native`."""
    last_attached_at: float | None = None
    links: list[Link] = field(default_factory=list)
    """In order of index."""
    current_link: Link | None = None
    """None only while the session is being made or closed; read `current`."""
    previous_links: list[Link] = field(default_factory=list)
    """The links that were current before, most recent first."""
    option_values: dict[str, OptionValue] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    relative_cwd: str = ""
    """`cwd` as it was given, if that was a relative path."""
    characters: dict[int, int] = field(default_factory=dict)
    """The `stty` characters of the terminal from which it was made and attached."""

    group: Group | None = transient(default=None)
    options: Options = transient(default=None)
    environment: Environment = transient(default=None)
    alive: bool = transient(default=True)
    attached: int = transient(default=0)
    """How many clients are attached; whoever attaches them keeps the count."""
    closing_order: ClosingOrder = transient(factory=ClosingOrder)

    @property
    def current(self) -> Link:
        assert self.current_link is not None
        return self.current_link

    @property
    def active_pane(self) -> Pane:
        return self.current.window.active

    @property
    def panes(self) -> list[Pane]:
        return [pane for window in dict.fromkeys(link.window for link in self.links) for pane in window.panes]

    @property
    def ended(self) -> bool:
        """A native session whose programs have all ended. The name `tmux` does not see it."""
        return self.native and all(pane.dead for link in self.links for pane in link.window.panes)

    @property
    def ended_at(self) -> float:
        """When its last program ended."""
        return max((pane.terminal.exit.at for pane in self.panes if pane.terminal.exit), default=0.0)

    def link_at(self, index: int) -> Link | None:
        at = bisect_left(self.links, index, key=lambda link: link.index)
        return self.links[at] if at < len(self.links) and self.links[at].index == index else None

    def link_to(self, window: Window) -> Link | None:
        """The current link if it is to this window, else the one with the lowest index."""
        if self.current_link is not None and self.current_link.window is window:
            return self.current_link
        return min((link for link in window.links if link.session is self), key=lambda link: link.index, default=None)


@dataclass(eq=False, repr=False)
class Group(Entity, kind="group"):
    """Sessions that share one set of windows."""

    id: int
    name: str
    sessions: list[Session] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Globals(Entity, kind="globals"):
    """The stored global options, global environment and marked pane."""

    id: int = 0
    server_options: dict[str, OptionValue] = field(default_factory=dict)
    session_options: dict[str, OptionValue] = field(default_factory=dict)
    window_options: dict[str, OptionValue] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    marked_link: Link | None = None
    marked_pane: Pane | None = None
    marked_session: int | None = None
    """Once the mark has moved to another link, the session it was made in. Outside that one it is dormant."""


@dataclass(eq=False, repr=False)
class Counters(Entity, kind="counters"):
    """The next number of each kind. Apart from `Globals`, which is large and changes rarely."""

    id: int = 0
    session: int = 0
    window: int = 0
    pane: int = 0
    link: int = 0
    group: int = 0
    active_order: int = 0
    first_session: int = 0
    """The id whose session is called 0 if it is given no name."""
