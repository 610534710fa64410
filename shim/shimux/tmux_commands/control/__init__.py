"""Control mode (`tmux -C`): commands as lines on stdin; their replies, notifications and pane output on stdout."""

from shimux.tmux_commands.control.session import recover, serve

__all__ = ["recover", "serve"]
