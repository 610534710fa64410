"""From a command's row in the table to its handler."""

import functools
from importlib import import_module

from shimux.tmux_engine.runtime import Handler
from shimux.tmux_lang.command_table import CommandSpec


@functools.cache
def handler_for(command: CommandSpec) -> Handler:
    """Imports the handler's module on first use."""
    handler: Handler = getattr(import_module(f"shimux.tmux_commands.{command.module}"), command.name.replace("-", "_"))
    return handler
