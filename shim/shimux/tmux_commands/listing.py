"""list-sessions, list-windows, list-panes and list-commands."""

from collections.abc import Iterable
from itertools import chain

from shimux.tmux_commands.sorting import PANES, SESSIONS, WINDOWS, ordered
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_formats import FormatContext, Value, is_true
from shimux.tmux_lang.command_table import COMMANDS, find_command
from shimux_core.model import Link, Session, Target

_SESSION = (
    "#{session_name}: #{session_windows} windows (created #{t:session_created})"
    "#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}"
)
_WINDOW = (
    "#{window_index}: #{window_name}#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] "
)
_WINDOW_DETAILS = "[layout #{window_layout}] #{window_id}#{?window_active, (active),}"
_PANE = (
    "#{pane_index}: [#{pane_width}x#{pane_height}#{?pane_floating_flag, #{pane_x}#,#{pane_y}#,#{pane_z},}] "
    "[history #{history_size}/#{history_limit}, #{history_bytes} bytes] "
    "#{pane_id}#{?pane_active, (active),}#{?pane_dead, (dead),}"
)
_COMMAND = "#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}"


class Listing:
    """Prints a line in the format of `-F` for each item that passes `-f`."""

    def __init__(self, call: CommandCall, default: str) -> None:
        self._call, self._template, self._filter = call, call.template(default), call.get("f")
        self.variables: dict[str, Value] = {"command": call.command.name, **call.state.variables}
        self.context = FormatContext(call.tmux, extra=self.variables)
        self.context.caller = call.caller
        self._lines: list[str] = []

    def add(self) -> None:
        """A line about whatever the context now describes."""
        if self._filter is None or is_true(self.context.expand(self._filter)):
            self._lines.append(self.context.expand(self._template))

    def add_targets(self, kind: str, targets: Iterable[Target]) -> None:
        for self.variables["line"], target in enumerate(targets):
            self.context.focus(target, kind)
            self.add()

    def print(self) -> None:
        if self._lines:
            self._call.print("\n".join(self._lines))


def list_sessions(call: CommandCall) -> None:
    listing = Listing(call, _SESSION)
    listing.add_targets("session", map(Target.of_session, ordered(call, call.world.visible_sessions(), SESSIONS)))
    listing.print()


def _sessions(call: CommandCall) -> list[Session]:
    return call.world.visible_sessions() if call.has("a") else [call.session]


def list_windows(call: CommandCall) -> None:
    listing = Listing(call, "#{session_name}:" + _WINDOW if call.has("a") else _WINDOW + _WINDOW_DETAILS)
    groups = [session.links for session in _sessions(call)]
    for links in [ordered(call, chain(*groups), WINDOWS)] if call.has("O") else groups:
        listing.add_targets("window", map(Target.of_link, links))
    listing.print()


def list_panes(call: CommandCall) -> None:
    links: list[Link] = [call.target.link]
    prefix = ""
    if call.has("a") or call.has("s"):
        links = [link for session in _sessions(call) for link in session.links]
        prefix = "#{session_name}:" * call.has("a") + "#{window_index}."
    listing = Listing(call, prefix + _PANE)
    for link in links:
        listing.add_targets("pane", (Target(link, pane) for pane in ordered(call, link.window.panes, PANES)))
    listing.print()


def list_commands(call: CommandCall) -> None:
    listing = Listing(call, _COMMAND)
    for command in [find_command(call.args[0])] if call.args else COMMANDS:
        listing.variables["command_list_name"] = command.name
        listing.variables["command_list_alias"] = command.alias
        listing.variables["command_list_usage"] = command.usage
        listing.add()
    listing.print()
