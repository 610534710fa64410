"""Leaves what tmux 3.7 and 3.8 added out of listings, for comparing them with those of 3.6a."""

import re

from shimux.tmux_lang.command_table import COMMANDS
from shimux.tmux_lang.options.table import OPTIONS

_WITH_NEW_USAGE = """
    break-pane capture-pane choose-buffer choose-client choose-tree command-prompt copy-mode customize-mode
    display-message display-panes kill-pane kill-session kill-window list-buffers list-clients list-keys list-panes
    list-sessions list-windows move-pane new-window paste-buffer resize-pane respawn-pane respawn-window run-shell
    server-access set-hook show-hooks show-options show-window-options split-window switch-client wait-for
"""
_NEW_VARIABLES = """
    bracket_paste_flag history_added history_collected history_generation pane_command_running pane_flags
    pane_floating_flag pane_last_output_time pane_modal_flag pane_output_generation pane_pb_progress pane_pb_state
    pane_private_modes pane_start_command_list pane_unzoomed_height pane_unzoomed_width pane_x pane_y pane_z
    pane_zoomed_flag synchronized_output_flag window_manual_height window_manual_width
"""
_ADDED = [each.name for each in (*COMMANDS, *OPTIONS.values()) if each.added] + _NEW_VARIABLES.split()
ADDED_LINE = f"^({'|'.join(_ADDED)})([ =*].*)?$"


def without_additions(text):
    text = re.sub(rf"(?m){ADDED_LINE}\n", "", text)
    return re.sub(rf"(?m)^((?:! )?(?:usage: )?(?:{'|'.join(_WITH_NEW_USAGE.split())})(?: \(\w+\))?) \[-.*", r"\1", text)
