"""Keys and their names, in tmux's spelling and in the native one."""

from enum import IntFlag
from typing import NamedTuple


class Mod(IntFlag):
    """The values are xterm's: a sequence carries one more than their sum."""

    NONE = 0
    SHIFT = 1
    META = 2
    CTRL = 4


class Key(NamedTuple):
    """`code` is one character, or a name as tmux prints it: `Up`, `F5`, `BSpace`, `KP7`, `User3`, `WheelUpPane`.

    Enter, Tab, Escape and Space are their characters. Control-A is `Key("a", Mod.CTRL)`.
    """

    code: str
    mods: Mod = Mod.NONE


def parse_key(name: str) -> Key | None:
    """The key that tmux knows by this name, in any case; None if there is none."""
    raise NotImplementedError


def parse_native_key(name: str, *, any_case: bool = False) -> Key | None:
    """A key that can be typed, by its tmux name or as `ctrl+c`, `PageUp`, `Esc` and the like.

    Unless `any_case` is set, a name without modifiers must have its usual capitals, and one character alone is no name.
    """
    raise NotImplementedError


def key_name(key: Key) -> str:
    """As `list-keys` prints it, before quoting."""
    raise NotImplementedError
