"""Shell integration: start-up hooks, the marks they print, and the commands those marks delimit."""

from shimux_core.shells.hooks import with_hooks, without_start_up_files

__all__ = ["with_hooks", "without_start_up_files"]
