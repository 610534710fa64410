"""tmux's format language.

`compiler` turns a template into a function of a `FormatContext`, once; `modifiers` and `loops` supply the pieces.
Variables are tables of small functions, so that a format costs only what it asks for.
"""

from shimux.tmux_formats.context import FormatContext, Value, is_true

__all__ = ["FormatContext", "Value", "is_true"]
