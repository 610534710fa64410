"""What keeps native sessions independent of the user's tmux configuration.

These values are set on the session and its windows themselves, where no global option can reach them.
"""

from collections.abc import Mapping

from shimux_core.model.options import OptionValue

SESSION_OPTIONS: Mapping[str, OptionValue] = {
    "base-index": 0,
    "destroy-unattached": "off",
    "detach-on-destroy": "on",
    "history-limit": 10_000,
    "renumber-windows": False,
}

WINDOW_OPTIONS: Mapping[str, OptionValue] = {
    "aggressive-resize": False,
    "alternate-screen": True,
    "pane-base-index": 0,
    "pane-border-status": "off",
    "pane-scrollbars": "off",
    "remain-on-exit": "on",
    "remain-on-exit-format": "",
    "scroll-on-clear": True,
    "synchronize-panes": False,
    "window-size": "latest",
}
