"""Control mode (`tmux -C`): commands as lines on stdin; their replies, notifications and pane output on stdout."""

from shimux.tmux.control.dialogue import serve

__all__ = ["serve"]
