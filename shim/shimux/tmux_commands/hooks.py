"""set-hook and show-hooks."""

from shimux.tmux_commands.options import set_hook, show_hooks

__all__ = ["set_hook", "show_hooks"]
