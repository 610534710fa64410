"""The modes that a client's terminal should be in for what it shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux.state.theme import theme_of
from shimux.tmux_lang.colors import TERMINAL_THEME
from shimux.tmux_lang.options.table import OPTIONS
from shimux.tmux_lang.styles import color_hex
from shimux.tty.lines import mask_controls
from shimux.tty.modes import TerminalModes
from shimux.ui.draw.option_styles import style_text
from shimux_core.screen.protocol import Modes

if TYPE_CHECKING:
    from shimux.ui.terminal_client import TerminalClient

_PROGRESS_CODES = {"normal": 1, "error": 2, "indeterminate": 3, "paused": 4}


def desired_modes(client: TerminalClient, title: str | None) -> TerminalModes:
    """Pastes are always bracketed, so that no pasted text is taken for a binding."""
    features, options, pane = client.features, client.world.server_options, client.active_pane
    screen, withheld = pane.terminal.screen, features.withheld
    name = "prompt-cursor-" if client.prompt else "cursor-"
    style, color = (style_text(client.expand, name + part, client.target) for part in ("style", "colour"))
    if client.prompt and client.prompt.commanding:
        own = client.options.text("prompt-command-cursor-style")
        style = style if own == "default" else own
        color = style_text(client.expand, "prompt-command-cursor-colour", client.target) or color
    if screen.colors.cursor and not client.prompt:
        color = "#" + bytes(screen.colors.cursor).hex()
    theme = theme_of(client) if color.startswith("theme") else TERMINAL_THEME
    chosen = 0 if client.prompt or pane.modes else screen.cursor.style
    shape = chosen or (style != "default" and OPTIONS["cursor-style"].choices.split().index(style))
    return TerminalModes(
        alternate_screen="alternate" in features,
        drawn_over="alternate" not in features,
        application_cursor="smkx" not in withheld,
        application_keypad="smkx" not in withheld,
        application_escape="appesc" in features,
        bracketed_paste="Enbp" not in withheld,
        focus_events=options.flag("focus-events") and "Enfcs" not in withheld,
        theme_events=True,
        mouse_tracking=0 if "kmous" in withheld else _mouse_tracking(client),
        extended_keys=options.text("extended-keys") != "off" and "extkeys" in features,
        cursor_style=int(shape) if "cstyle" in features else 0,
        cursor_color=(color_hex(color, theme) or "") if "ccolour" in features else "",
        title=mask_controls(title) if title is not None and "title" in features else None,
        directory=mask_controls(screen.working_directory) if "osc7" in features else "",
        progress=progress_of(client),
    )


def native_modes(client: TerminalClient, alternate_screen: bool) -> TerminalModes:
    """The modes that the pane's program would have set on the terminal itself."""
    pane = client.active_pane
    screen = pane.terminal.screen
    modes = Modes() if client.read_only else screen.modes
    desired = desired_modes(client, screen.title)
    return desired._replace(
        alternate_screen=alternate_screen and desired.alternate_screen,
        drawn_over=alternate_screen and desired.drawn_over,
        application_cursor=modes.application_cursor,
        application_keypad=modes.application_keypad,
        application_escape=False,
        focus_events=modes.focus_events,
        theme_events=False,
        mouse_tracking=desired.mouse_tracking if alternate_screen and not client.read_only else 0,
        extended_keys=bool(modes.modify_other_keys),
        kitty_keyboard=bool(modes.kitty_keyboard),
    )


def progress_of(client: TerminalClient) -> tuple[int, int]:
    """What the active pane's program has reported, for a terminal that shows it."""
    if "progressbar" not in client.features:
        return 0, 0
    reported = client.tmux.reports.of(client.active_pane)
    code = _PROGRESS_CODES.get(reported.progress_state, 0)
    return code, reported.progress if code else 0


def _mouse_tracking(client: TerminalClient) -> int:
    """With the `mouse` option it is on for bindings; without, as the active program asks."""
    active = client.active_pane
    if client.overlay:
        asked = client.overlay.modes.mouse_tracking
    elif client.options.flag("mouse"):
        panes = (pane for pane in active.window.panes if pane.visible and not pane.modes)
        asked = max((pane.terminal.screen.modes.mouse_tracking for pane in panes), default=0)
        if client.options.flag("focus-follows-mouse") or active.options.text("pane-scrollbars") == "auto-hide":
            asked = 1003
    else:
        asked = 0 if active.modes else active.terminal.screen.modes.mouse_tracking
    return max(asked, 1002) if client.options.flag("mouse") else asked
