"""What the tables declare but shimux does not do. Using any of it fails and says so."""

COMMANDS = frozenset({"switch-mode"})

FLAGS = {
    "choose-buffer": "k",
    "choose-client": "hik",
    "choose-tree": "hk",
    "command-prompt": "eCP",
    "copy-mode": "k",
    "customize-mode": "k",
    "display-panes": "ksZ",
}

OPTIONS = (
    "clear-on-attach",
    "copy-mode-current-line-",
    "copy-mode-line-number",
    "dark-theme-",
    "display-panes-border-style",
    "display-panes-format",
    "light-theme-",
    "message-format",
    "pane-prompt-",
    "pane-scrollbars-timeout",
    "prompt-command-cursor-",
    "switch-mode-match-style",
    "theme",
    "tree-mode-",
    "window-pane-current-status-format",
    "window-pane-status-format",
)
"""How their names begin. They keep their defaults."""
