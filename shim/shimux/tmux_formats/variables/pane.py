"""The format variables of a pane and its screen."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Mapping

from shimux.tmux_formats.context import FormatContext, Value
from shimux.tmux_formats.variables.session import is_marked
from shimux.tmux_lang.names import default_window_name, program_name
from shimux.tmux_lang.quoting import quote
from shimux_core.model.entities import Pane
from shimux_core.terminal import Exit

_NEVER_SAVED = (2**32 - 1, 2**32 - 1)
_CURSOR_SHAPES = ("default", "block", "block", "underline", "underline", "bar", "bar")
_CURSOR_STYLES = ("default", "blinking-block", "block", "blinking-underline", "underline", "blinking-bar", "bar")
_BYTES_PER_CELL = 8


def _current_command(pane: Pane) -> str:
    from shimux_core.terminal.processes import command_line

    pid = pane.terminal.foreground_pid()
    words = command_line(pid) if pid else []
    return program_name(words[0]) if words and words[0] else default_window_name(pane.command, pane.shell)


def _current_path(pane: Pane) -> str | None:
    from shimux_core.terminal.processes import cwd

    pid = pane.terminal.foreground_pid()
    return (cwd(pid) or cwd(pane.terminal.pid)) if pid else None


def _cursor_character(pane: Pane) -> str:
    from shimux_core.screen.tmux_widths import marked
    from shimux_core.screen.widths import cells, unmarked

    screen = pane.terminal.screen
    cursor, column = screen.cursor, 0
    text = screen.text(cursor.y, cursor.y)
    for character, width in cells(marked(text) if screen.rules.as_tmux else text):
        if column <= cursor.x + cursor.pending_wrap < column + width:
            return unmarked(character) if column == cursor.x else ""
        column += width
    return " "


def _cursor_x(pane: Pane) -> int:
    cursor = pane.terminal.screen.cursor
    return cursor.x + cursor.pending_wrap + cursor.outside


def _cursor_style(pane: Pane) -> int:
    return pane.terminal.screen.cursor.style or _CURSOR_STYLES.index(pane.options.text("cursor-style"))


def _history_bytes(pane: Pane) -> int:
    screen = pane.terminal.screen
    return (screen.history_size + screen.rows) * screen.cols * _BYTES_PER_CELL


def _history_all_bytes(pane: Pane) -> str:
    """Rows, cells and extended cells, each with its bytes."""
    size = _history_bytes(pane)
    return f"{pane.terminal.screen.history_size + pane.terminal.screen.rows},0,{size // _BYTES_PER_CELL},{size},0,0"


def _of_exit(value_of: Callable[[Exit], Value]) -> Callable[[Pane], Value]:
    return lambda pane: value_of(pane.terminal.exit) if pane.dead and pane.terminal.exit else None


def _signal_name(exited: Exit) -> Value:
    """tmux prints a name only where the C library has a table of them, which the BSDs' have."""
    if exited.signal and sys.platform == "darwin":
        return signal.Signals(exited.signal).name.removeprefix("SIG").lower()
    return exited.signal


def _border_row(pane: Pane, place: str) -> bool:
    return pane.window.options.text("pane-border-status") == place


def _hex(rgb: tuple[int, int, int] | None) -> str | None:
    return "#" + bytes(rgb).hex() if rgb else None


def _cursor_color(context: FormatContext) -> str | None:
    if (pane := context.pane) is None:
        return None
    own, text = _hex(pane.terminal.screen.colors.cursor), pane.options.text("cursor-colour")
    if own or "#{" not in text:
        return own or text
    from shimux.tmux_lang.colors import color_name

    text = context.expand(text)
    return (color_name(text) or "default") if text else "none"


def _style_color(context: FormatContext, side: str) -> str | None:
    """The program's own comes after the active pane's `window-active-style`, or another pane's `window-style`."""
    if (pane := context.pane) is None:
        return None
    colors = pane.terminal.screen.colors
    own = _hex(colors.foreground if side == "fg" else colors.background)
    options = ("window-active-style", "window-style")[pane.window.active is not pane :]
    for option in options[:1] if own else options:
        text = pane.options.text(option)
        words = (context.expand(text) if "#{" in text else text).replace(",", " ").split()
        if names := [word[3:] for word in words if word.startswith(side + "=") and word[3:] != "default"]:
            from shimux.tmux_lang.colors import color_name

            return color_name(names[-1]) or "default"
    return own or "default"


OF_PANE: Mapping[str, Callable[[Pane], Value]] = {
    "alternate_on": lambda pane: pane.terminal.screen.modes.alternate_screen,
    "alternate_saved_x": lambda pane: (pane.terminal.screen.saved_cursor or _NEVER_SAVED)[0],
    "alternate_saved_y": lambda pane: (pane.terminal.screen.saved_cursor or _NEVER_SAVED)[1],
    "cursor_blinking": lambda pane: pane.terminal.screen.modes.cursor_blink or _cursor_style(pane) % 2,
    "cursor_character": _cursor_character,
    "cursor_flag": lambda pane: pane.terminal.screen.cursor.visible,
    "cursor_shape": lambda pane: _CURSOR_SHAPES[pane.terminal.screen.cursor.style],
    "cursor_very_visible": lambda pane: pane.terminal.screen.modes.cursor_very_visible,
    "cursor_x": _cursor_x,
    "cursor_y": lambda pane: pane.terminal.screen.cursor.y,
    "history_all_bytes": _history_all_bytes,
    "history_bytes": _history_bytes,
    "history_limit": lambda pane: pane.terminal.screen.history_limit,
    "history_size": lambda pane: pane.terminal.screen.history_size,
    "insert_flag": lambda pane: pane.terminal.screen.modes.insert,
    "keypad_cursor_flag": lambda pane: pane.terminal.screen.modes.application_cursor,
    "keypad_flag": lambda pane: pane.terminal.screen.modes.application_keypad,
    "mouse_all_flag": lambda pane: pane.terminal.screen.modes.mouse_tracking == 1003,
    "mouse_any_flag": lambda pane: pane.terminal.screen.modes.mouse_tracking != 0,
    "mouse_button_flag": lambda pane: pane.terminal.screen.modes.mouse_tracking == 1002,
    "mouse_sgr_flag": lambda pane: pane.terminal.screen.modes.mouse_sgr,
    "mouse_standard_flag": lambda pane: pane.terminal.screen.modes.mouse_tracking == 1000,
    "mouse_utf8_flag": lambda pane: pane.terminal.screen.modes.mouse_utf8,
    "origin_flag": lambda pane: pane.terminal.screen.modes.origin,
    "pane_active": lambda pane: pane.window.active is pane,
    "pane_at_bottom": lambda pane: pane.y + pane.rows == pane.window.rows - _border_row(pane, "bottom"),
    "pane_at_left": lambda pane: pane.x == 0,
    "pane_at_right": lambda pane: pane.x + pane.cols == pane.window.cols,
    "pane_at_top": lambda pane: pane.y == _border_row(pane, "top"),
    "pane_bottom": lambda pane: pane.y + pane.rows - 1,
    "pane_current_command": _current_command,
    "pane_current_path": _current_path,
    "pane_dead": lambda pane: pane.dead or pane.empty,
    "pane_dead_signal": _of_exit(_signal_name),
    "pane_dead_status": _of_exit(lambda exited: exited.code),
    "pane_dead_time": _of_exit(lambda exited: int(exited.at)),
    "pane_height": lambda pane: pane.rows,
    "pane_id": lambda pane: f"%{pane.id}",
    "pane_in_mode": lambda pane: len(pane.modes),
    "pane_index": lambda pane: pane.index,
    "pane_input_off": lambda pane: pane.input_off,
    "pane_last": lambda pane: pane in pane.window.previous_panes[:1],
    "pane_left": lambda pane: pane.x,
    "pane_mode": lambda pane: pane.modes[0].name if pane.modes else None,
    "pane_path": lambda pane: pane.terminal.screen.working_directory,
    "pane_pid": lambda pane: 0 if pane.empty else pane.terminal.pid,
    "pane_right": lambda pane: pane.x + pane.cols - 1,
    "pane_search_string": lambda pane: pane.search_string or "",
    "pane_start_command": lambda pane: " ".join(map(quote, pane.command)),
    "pane_start_path": lambda pane: pane.start_path,
    "pane_synchronized": lambda pane: pane.options.flag("synchronize-panes"),
    "pane_tabs": lambda pane: ",".join(map(str, pane.terminal.screen.tab_stops)),
    "pane_title": lambda pane: pane.title,
    "pane_top": lambda pane: pane.y,
    "pane_tty": lambda pane: "" if pane.empty else pane.terminal.tty,
    "pane_width": lambda pane: pane.cols,
    "scroll_region_lower": lambda pane: pane.terminal.screen.scroll_region[1],
    "scroll_region_upper": lambda pane: pane.terminal.screen.scroll_region[0],
    "wrap_flag": lambda pane: pane.terminal.screen.modes.wrap,
}

_KEY_MODES = ("VT10x", "Ext 1", "Ext 2")


def _key_mode(context: FormatContext) -> str | None:
    if context.pane is None:
        return None
    setting = context.world.server_options.text("extended-keys")
    asked = 0 if setting == "off" else context.pane.terminal.screen.modes.modify_other_keys
    return _KEY_MODES[asked or setting == "always"]


OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "cursor_colour": _cursor_color,
    "pane_bg": lambda context: _style_color(context, "bg"),
    "pane_fg": lambda context: _style_color(context, "fg"),
    "pane_format": lambda context: context.kind == "pane",
    "pane_key_mode": _key_mode,
    "pane_marked": lambda context: is_marked(context, "pane"),
    "pane_marked_set": lambda context: context.world.marked is not None if context.pane else None,
    "pane_pipe": lambda context: context.host.is_piped(context.pane) if context.pane else None,
}
