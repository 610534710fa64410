"""tmux's format language.

`compiler` turns a template into a function of a `Context`, once; `modifiers` and `loops` supply the pieces. Variables
are tables of small functions, so that a format costs only what it asks for.
"""

from shimux.tmux.formats.context import Context, Value, is_true

__all__ = ["Context", "Value", "is_true"]
