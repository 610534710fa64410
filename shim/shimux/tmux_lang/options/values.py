"""From what the user typed to an option's value."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_in_range
from shimux.tmux_lang.options import Value, split_index
from shimux.tmux_lang.options.table import OPTIONS, Option
from shimux.tmux_lang.syntax import Commands, Word
from shimux_core.model.options import ArrayKey

_NUMBERED = ("status-format", "pane-colours")
"""Arrays in which the key says which line or colour is meant, so that a name would do nothing."""
_FLAG_WORDS = {"1": True, "on": True, "yes": True, "0": False, "off": False, "no": False}


def find_option(text: str) -> tuple[Option, ArrayKey | None]:
    """By name or unique prefix, perhaps with `[index]`. A user option is a string."""
    name, index = split_index(text)
    if name.startswith("@"):
        return Option(name, "string", ""), index
    if name not in OPTIONS:
        name = re.sub(r"color(s?)$", r"colour\1", name)
    matches = [name] if name in OPTIONS else [known for known in OPTIONS if known.startswith(name)]
    matches = [known for known in matches if not OPTIONS[known].added] or matches
    if len(matches) != 1:
        raise TmuxError(f"{'ambiguous' if matches else 'invalid'} option: {text}")
    if isinstance(index, str) and matches[0] in _NUMBERED:
        raise TmuxError(f"ambiguous option: {text}")
    return OPTIONS[matches[0]], index


def toggled(option: Option, value: Value | None) -> Value:
    """For a flag or a choice that is given no value."""
    if option.kind == "flag":
        return not value
    if option.kind != "choice" or value is None:
        raise TmuxError("empty value")
    first, second, *_ = option.choices.split()
    return second if value == first else first if value == second else value


def convert(option: Option, word: Word, parse: Callable[[Word], Commands]) -> bool | int | str:
    """One value, or one member of an array."""
    if option.kind == "command":
        return parse(word).source()
    text = str(word)
    if option.kind == "number":
        return parse_in_range(text, option.minimum, option.maximum, "value is {}: " + text)
    value, error_text = _CHECKS[option.kind](option, text)
    if value is None:
        raise TmuxError(f"{error_text}: {text}")
    return value


def split_members(option: Option, word: Word) -> list[Word]:
    """A value for a whole array."""
    members = re.split(f"[{option.separators}]", str(word)) if option.separators else [word]
    return [member for member in members if member]


_Checked = tuple[bool | str | None, str]


def _flag(_: Option, text: str) -> _Checked:
    return _FLAG_WORDS.get(text.lower()), "bad value"


def _choice(option: Option, text: str) -> _Checked:
    return text if text in option.choices.split() else None, "unknown value"


def _string(option: Option, text: str) -> _Checked:
    if option.name == "default-shell":
        return text if is_suitable_shell(text) else None, "not a suitable shell"
    valid = option.name != "default-size" or fnmatchcase(text, "[0-9]*x[0-9]*")
    return text if valid else None, "value is invalid"


def _style(_: Option, text: str) -> _Checked:
    from shimux.tmux_lang.styles import check_style

    return text if "#{" in text or check_style(text) else None, "invalid style"


def _color(option: Option, text: str) -> _Checked:
    from shimux.tmux_lang.colors import color_name

    may_be_empty = option.name not in ("status-bg", "status-fg")
    as_typed = not option.is_array and ("#{" in text or (may_be_empty and not text))
    return text if as_typed else color_name(text), "bad colour"


def _key(_: Option, text: str) -> _Checked:
    from shimux_core.keys.names import key_name, parse_key

    key = parse_key(text)
    return key_name(key) if key else None, "bad key"


_CHECKS = {"flag": _flag, "choice": _choice, "string": _string, "style": _style, "colour": _color, "key": _key}


def is_suitable_shell(path: str) -> bool:
    return path.startswith("/") and os.path.basename(path) not in ("tmux", "shimux") and os.access(path, os.X_OK)
