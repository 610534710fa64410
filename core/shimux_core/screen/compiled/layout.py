"""The numbers and structures that Python shares with core/engine/engine.h. Checkpoints hold them, so they are fixed."""

import struct

from shimux_core.screen import grid, state
from shimux_core.screen.protocol import Mark

KITTY_DEPTH = 10
FIELDS = (
    *("cols", "rows", "x", "y", "top", "bottom", "modes", "mouse_tracking", "modify_other_keys", "cursor_style"),
    *("charset", "saved_x", "saved_y", "saved_origin", "saved_charset", "has_return", "return_x", "return_y"),
    *("hidden_cols", "hidden_rows", "history_limit", "history_size", "scrolled", "returnable", "repeatable"),
    *("text_base", "allows_alternate", "scrolls_on_clear", "offers_kitty", "as_tmux", "overflowed"),
    *("kitty_depth_0", "kitty_depth_1"),
    *(f"kitty_{screen}_{index}" for screen in (0, 1) for index in range(KITTY_DEPTH)),
)
"""Of `Values`, each of eight bytes."""
SETTINGS = ("max_string", "selector_widens", "open_string", "pushed_titles", "untitled")
"""Of `Settings`, likewise. No dump holds them."""
SHARED_WITH_STATE = (
    *("mouse_tracking", "modify_other_keys", "cursor_style", "charset", "saved_charset"),
    *("allows_alternate", "scrolls_on_clear", "offers_kitty", "as_tmux"),
)

GRID_MODES = {grid.INSERT: 1, grid.ORIGIN: 2, grid.WRAP: 4, grid.CURSOR_VISIBLE: 8}
SWITCH_MODES = {
    state.APPLICATION_CURSOR: 16,
    state.CURSOR_BLINK: 32,
    state.APPLICATION_KEYPAD: 64,
    state.FOCUS_EVENTS: 128,
    state.MOUSE_UTF8: 256,
    state.MOUSE_SGR: 512,
    state.BRACKETED_PASTE: 1024,
    state.SYNCHRONIZED: 2048,
    state.CURSOR_VERY_VISIBLE: 4096,
}
"""The bits of `modes`, by the number of the mode."""

WRAPPED, PROMPT, OUTPUT = 1, 2, 4
BASIC, INDEXED, RGB = 1 << 24, 2 << 24, 3 << 24
DRAWING = 8192
COLOR_NAMES = (*(f"4;{index}" for index in range(256)), "10", "11", "12")
"""The names in `State.colors` of the entries of `Palette`."""
NEW_STYLE, STYLE_BITS = 1, 3
MAX_CLUSTER = MAX_TAB = 32
JOIN, STYLES, KEEP_SPACES, WRITTEN_ONLY, SAVED, CONTINUED, UNFINISHED = (1 << bit for bit in range(7))
REPLY, BELL, PASSTHROUGH, COLOR_QUERY, CLIPBOARD_QUERY, ANSWERS, TITLE_STACK = range(1, 8)

VALUES = struct.Struct(f"={len(FIELDS)}q")
STYLE = struct.Struct("=IIIIH")
LINKS = struct.Struct("=II")
EXTENT = struct.Struct("=HHHH")
RUN = struct.Struct("=HBBBB")
COLOR_QUERY_BODY = struct.Struct("=II")
EVENT = struct.Struct("=IIBB?x")


def mark_of(flags: int) -> Mark:
    return Mark.PROMPT if flags & PROMPT else Mark.OUTPUT if flags & OUTPUT else Mark.NONE
