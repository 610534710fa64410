"""tmux's options.

A flag is held as a bool, a number as an int, an array or a hook as a dict from index to text, and every other kind
as the text that `show-options -v` prints.
"""

from shimux.tmux.options.table import BY_SCOPE, Option

Value = bool | int | str | dict[int, str]


def default_value(option: Option) -> Value:
    return dict(enumerate(option.default)) if isinstance(option.default, tuple) else option.default


def defaults() -> dict[str, dict[str, Value]]:
    """The defaults of the scopes "server", "session" and "window". Pane options are among the window's."""
    return {scope: {option.name: default_value(option) for option in options} for scope, options in BY_SCOPE.items()}
