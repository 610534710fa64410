"""Sessions, windows and panes.

`entities` holds the data and `world` makes and ends it. `window_links` arranges windows in sessions, `pane_layout`
arranges panes in windows, and `targets` finds all three by name. Read the entities freely; change them only through
those modules, which keep the rules and emit the events.
"""

from shimux_core.model.entities import Group, Link, Pane, Session, Window
from shimux_core.model.events import Event, EventName, OptionChange
from shimux_core.model.launch import Program
from shimux_core.model.layout.cell import Axis
from shimux_core.model.pane_layout import Placement
from shimux_core.model.targets import Origin, Target, TargetError
from shimux_core.model.world import World

__all__ = [
    "Axis",
    "Event",
    "EventName",
    "Group",
    "Link",
    "OptionChange",
    "Origin",
    "Pane",
    "Placement",
    "Program",
    "Session",
    "Target",
    "TargetError",
    "Window",
    "World",
]
