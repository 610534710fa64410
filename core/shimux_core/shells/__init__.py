"""Shell integration: start-up hooks, the marks they print, and the commands those marks delimit."""

from shimux_core.shells.hooks import with_hooks

__all__ = ["with_hooks"]
