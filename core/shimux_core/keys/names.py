"""Keys and their names, in tmux's spelling and in the native one."""

import re
from enum import IntFlag
from functools import cache

from shimux_core.base.records import NamedTuple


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


USER_KEYS = 1000
_CHARACTER_NAMES = {"\r": "Enter", "\t": "Tab", "\x1b": "Escape", " ": "Space"}
_CONTROL_NAMES = (
    "NUL SOH STX ETX EOT ENQ ASC BEL BS - LF VT FF - SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB - FS GS RS US"
)
_TYPED_NAMES = (
    "Up Down Left Right Home End IC DC NPage PPage BTab BSpace F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 "
    "KP/ KP* KP- KP+ KP. KPEnter KP0 KP1 KP2 KP3 KP4 KP5 KP6 KP7 KP8 KP9"
)
_ALIASES = {"Insert": "IC", "Delete": "DC", "PageDown": "NPage", "PgDn": "NPage", "PageUp": "PPage", "PgUp": "PPage"}
_NATIVE_ALIASES = {
    "Esc": "\x1b",
    "Return": "\r",
    "Backspace": "BSpace",
    "BackSpace": "BSpace",
    "BackTab": "BTab",
    "Del": "DC",
    "Ins": "IC",
    "ArrowUp": "Up",
    "ArrowDown": "Down",
    "ArrowLeft": "Left",
    "ArrowRight": "Right",
}
_MOUSE_ACTIONS = ("MouseDown", "MouseUp", "MouseDrag", "MouseDragEnd", "SecondClick", "DoubleClick", "TripleClick")
MOUSE_PLACES = (
    "Pane",
    "Status",
    "StatusLeft",
    "StatusRight",
    "StatusDefault",
    "ScrollbarUp",
    "ScrollbarSlider",
    "ScrollbarDown",
    "Empty",
    *(f"Control{number}" for number in range(10)),
    "Border",
)
"""How the name of a mouse key can end, in the order of `list-keys`."""
_PREFIXES = {"c": Mod.CTRL, "m": Mod.META, "s": Mod.SHIFT}
_NATIVE_PREFIXES = {
    **dict.fromkeys(("c-", "ctrl+", "ctrl-", "control+", "control-"), Mod.CTRL),
    **dict.fromkeys(("m-", "alt+", "alt-", "meta+", "meta-", "option+", "option-"), Mod.META),
    **dict.fromkeys(("s-", "shift+", "shift-"), Mod.SHIFT),
}


def parse_key(name: str) -> Key | None:
    """The key that tmux knows by this name, in any case; None if there is none.

    `None`, which options such as `prefix2` take, is `Key("None")`: `bind-key` and `send-keys` treat it as unknown.
    """
    if name.lower() in ("any", "none"):
        return Key(name.capitalize())
    if name.startswith("0x"):
        digits = re.match(r"[0-9a-fA-F]+", name[2:])
        number = int(digits[0], 16) if digits else -1
        return Key(chr(number)) if 0 <= number < 0xD800 or 0xE000 <= number < 0x110000 else None
    mods = Mod.NONE
    if name.startswith("^") and len(name) > 1:
        mods, name = Mod.CTRL, name[1:].lower() if len(name) == 2 and name.isascii() else name[1:]
    while name[1:2] == "-":
        if name[0].lower() not in _PREFIXES:
            return None
        mods, name = mods | _PREFIXES[name[0].lower()], name[2:]
    code = _tmux_code(name)
    return Key(code, mods) if code else None


def _tmux_code(name: str) -> str | None:
    if len(name) == 1:
        return name if _is_character(name) else None
    if not name.isascii():
        return None
    if name.startswith("User"):
        digits = re.match(r"[0-9]{1,9}", name[4:])
        return f"User{int(digits[0])}" if digits and int(digits[0]) < USER_KEYS else None
    name = name.lower()
    if name.startswith(("mouse", "wheel", "second", "double", "triple")):
        return _mouse_codes().get(name)
    return _tmux_codes().get(name)


def parse_native_key(name: str, *, any_case: bool = False) -> Key | None:
    """A key that can be typed, by its tmux name or as `ctrl+c`, `PageUp`, `Esc` and the like.

    Unless `any_case` is set, a name without modifiers must have its usual capitals, and one character alone is no name.
    """
    mods = Mod.NONE
    while prefix := next((prefix for prefix in _NATIVE_PREFIXES if name[: len(prefix)].lower() == prefix), None):
        mods, name = mods | _NATIVE_PREFIXES[prefix], name[len(prefix) :]
    if any_case and len(name) == 2 and name[0] == "^":
        mods, name = mods | Mod.CTRL, name[1]
    if len(name) == 1:
        code = name if _is_character(name) and (mods or any_case) else None
    elif mods or any_case:
        code = next((code for known, code in _native_codes().items() if known.lower() == name.lower()), None)
    else:
        code = _native_codes().get(name)
    if code is None:
        return None
    # People write these for what a keyboard sends, and a keyboard has no shifted lower-case letter.
    if code.isalpha() and len(code) == len(code.upper()) == len(code.lower()) == 1:
        if mods & Mod.CTRL:
            return Key(code.lower(), mods)
        if mods & Mod.SHIFT:
            return Key(code.upper(), mods & ~Mod.SHIFT)
    if code == "\t" and mods & Mod.SHIFT:
        return Key("BTab", mods & ~Mod.SHIFT)
    return Key(code, mods)


def key_name(key: Key) -> str:
    """As `list-keys` prints it, before quoting."""
    name = key.code
    if name in _CHARACTER_NAMES:
        name = _CHARACTER_NAMES[name]
    elif name < " ":
        name = f"[{_CONTROL_NAMES.split()[ord(name)]}]"
    elif name == "\x7f":
        name = "C-?"
    if not key.mods:
        return name
    return "".join([f"{letter.upper()}-" for letter, mod in _PREFIXES.items() if key.mods & mod]) + name


def _is_character(name: str) -> bool:
    return name >= " " and not "\ud800" <= name <= "\udfff"


@cache
def _typed_codes() -> dict[str, str]:
    characters = {name: code for code, name in _CHARACTER_NAMES.items()}
    return {name: name for name in _TYPED_NAMES.split()} | characters | _ALIASES


@cache
def _native_codes() -> dict[str, str]:
    return _typed_codes() | _NATIVE_ALIASES


@cache
def _tmux_codes() -> dict[str, str]:
    controls = {f"[{name}]": chr(code) for code, name in enumerate(_CONTROL_NAMES.split()) if name != "-"}
    return {name.lower(): code for name, code in (_typed_codes() | controls).items()}


@cache
def _mouse_codes() -> dict[str, str]:
    buttons = (1, 2, 3, 6, 7, 8, 9, 10, 11)
    events = [f"{action}{button}" for action in _MOUSE_ACTIONS for button in buttons] + ["WheelUp", "WheelDown"]
    return {(event + place).lower(): event + place for event in events for place in MOUSE_PLACES}
