"""What is there only for a pane's mode. Modes end with their server, so the next one clears this away."""

from shimux.state.server_state import ServerState
from shimux_core.base.records import NamedTuple
from shimux_core.base.store import Table
from shimux_core.model import pane_layout


class Trace(NamedTuple):
    """What leaving one mode would do."""

    pane: int
    unzooms: bool
    kills_pane: bool


def traces(server: ServerState) -> Table[Trace]:
    return server.store.table("mode-traces", Trace)


def clear(server: ServerState) -> None:
    """A pane that has a program stays, since nobody has left its mode."""
    world, stored = server.world, traces(server)
    for key, trace in list(stored.items()):
        del stored[key]
        if pane := world.panes.get(trace.pane):
            if trace.unzooms:
                pane_layout.unzoom(world, pane.window)
            if trace.kills_pane and pane.empty:
                world.kill_pane(pane)
