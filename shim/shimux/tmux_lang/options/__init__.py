"""tmux's options.

A flag is held as a bool, a number as an int, an array or a hook as a dict from key to text, and every other kind
as text. Commands are held as `Commands.source`.
"""

from shimux.tmux_lang.options.table import BY_SCOPE, OPTIONS, Option
from shimux_core.model.options import ArrayKey, array_key, in_order

Value = bool | int | str | dict[ArrayKey, str]


def default_value(option: Option) -> Value:
    return dict(enumerate(option.default)) if isinstance(option.default, tuple) else option.default


def defaults() -> dict[str, dict[str, Value]]:
    """The defaults of the scopes "server", "session" and "window". Pane options are among the window's."""
    return {scope: {option.name: default_value(option) for option in options} for scope, options in BY_SCOPE.items()}


def split_index(text: str) -> tuple[str, ArrayKey | None]:
    """`name[3]` as its two parts. The name is empty if the brackets are malformed."""
    name, bracket, rest = text.partition("[")
    if not bracket:
        return name, None
    key = array_key(rest[:-1])
    valid = rest.endswith("]") and (key < 2**32 if isinstance(key, int) else key and "]" not in key)
    return (name, key) if valid else ("", None)


def display_value(name: str, value: Value, index: ArrayKey | None = None) -> str:
    """As `show-options -v` prints it. A whole array is its members with spaces between."""
    if isinstance(value, dict):
        return " ".join(display_value(name, value[at]) for at in in_order(value) if index in (None, at))
    if isinstance(value, bool):
        return "on" if value else "off"
    if name in OPTIONS and OPTIONS[name].kind == "command":
        from shimux.tmux_lang.parser import parse_stored

        return str(parse_stored(str(value)))
    return str(value)
