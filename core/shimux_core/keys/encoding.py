"""The bytes that a program gets for a key."""

from shimux_core.keys.names import Key, Mod
from shimux_core.screen.protocol import Modes, Screen

_LETTER_KEYS = {"Up": "A", "Down": "B", "Right": "C", "Left": "D", "Home": "H", "End": "F"}
_LETTER_KEYS |= {"F1": "P", "F2": "Q", "F3": "R", "F4": "S"}
_TILDE_KEYS = {"IC": 2, "DC": 3, "PPage": 5, "NPage": 6}
_TILDE_KEYS |= {"F5": 15, "F6": 17, "F7": 18, "F8": 19, "F9": 20, "F10": 21, "F11": 23, "F12": 24}
# What Control makes of the characters outside `@` to `~`.
_CONTROLLED = dict(
    zip("1!9(0)=+;:'\",<.>/-8? 234567\r\t", "119900=+;;'',,..\x1f\x1f\x7f\x7f\0\0\x1b\x1c\x1d\x1e\x1f\r\t", strict=True)
)
_KITTY_DISAMBIGUATE, _KITTY_ALL_KEYS, _KITTY_TEXT = 1, 8, 16


def encode_key(
    key: Key,
    screen: Screen,
    *,
    extended_keys: str = "on",
    extended_format: str = "xterm",
    backspace: bytes = b"\x7f",
    xterm: bool = False,
) -> bytes | None:
    """The key in the program's present modes; None if it has no encoding (`send-keys` then types its name).

    The first three keywords are tmux's options `extended-keys` (off, on, always), `extended-keys-format` and
    `backspace`. `xterm` is for programs that were told TERM=xterm-256color, where Home and End differ from tmux's.
    """
    code, mods = key
    if len(code) == 1 and not mods and " " <= code <= "~" and extended_keys == "off":
        return code.encode()
    if code == "Any" or code.startswith("User"):
        return b""
    modes = screen.modes
    level = 0 if extended_keys == "off" else modes.modify_other_keys or int(extended_keys == "always")
    kitty = 0 if extended_keys == "off" else modes.kitty_keyboard
    if not kitty & (_KITTY_DISAMBIGUATE | _KITTY_ALL_KEYS):
        kitty = 0
    if code in _LETTER_KEYS or code in _TILDE_KEYS:
        return _function_key(key, modes, xterm, kitty).encode()
    if code.startswith("KP"):
        return _keypad_key(key, modes, xterm)
    if code == "BTab":
        if level < 2 and not kitty:
            return b"\x1b[Z"
        code, mods = "\t", mods | Mod.SHIFT
    elif code == "BSpace":
        if not mods and not kitty:
            return backspace
        code = "\x7f"
    if len(code) > 1:
        return None
    if kitty:
        return _kitty_key(code, mods, kitty).encode()
    if mods and (level == 2 or (level == 1 and not _is_well_known(code, mods))):
        if extended_format == "csi-u":
            return b"\x1b[%d;%du" % (ord(code), mods + 1)
        return b"\x1b[27;%d;%d~" % (mods + 1, ord(code))
    if mods & Mod.CTRL and code.isascii():
        if "@" <= code <= "~":
            code = chr(ord(code) & 0x1F)
        elif code in _CONTROLLED:
            code = _CONTROLLED[code]
        else:
            return None
    return (b"\x1b" if mods & Mod.META else b"") + code.encode(errors="surrogateescape")


def _is_well_known(code: str, mods: Mod) -> bool:
    """Whether the first level of extended keys leaves this one as it always was."""
    if mods & Mod.CTRL:
        return code in " /2345678" or "@" <= code <= "~"
    return bool(mods & Mod.META)


def _function_key(key: Key, modes: Modes, xterm: bool, kitty: int) -> str:
    code, mods = key
    if number := 13 if kitty and code == "F3" else _TILDE_KEYS.get(code):
        return f"\x1b[{number};{mods + 1}~" if mods else f"\x1b[{number}~"
    letter = _LETTER_KEYS[code]
    if mods:
        return f"\x1b[1;{mods + 1}{letter}"
    if kitty:
        return f"\x1b[{letter}"
    if code in ("Home", "End") and not xterm:
        return "\x1b[1~" if code == "Home" else "\x1b[4~"
    return f"\x1bO{letter}" if modes.application_cursor or code.startswith("F") else f"\x1b[{letter}"


def _keypad_key(key: Key, modes: Modes, xterm: bool) -> bytes | None:
    if key.mods & ~Mod.META:
        return None
    character = "\r" if key.code == "KPEnter" else key.code[2]
    if modes.application_keypad:
        text = "\x1bO" + chr(ord(character) + 0x40)
    else:
        text = "\n" if character == "\r" and not xterm else character
    return (b"\x1b" if key.mods else b"") + text.encode()


def _kitty_key(code: str, mods: Mod, flags: int) -> str:
    if code < " " and code not in "\r\t\x1b":
        return code
    text = code if code.isprintable() and not mods & ~Mod.SHIFT else ""
    if not flags & _KITTY_ALL_KEYS and (text or (not mods and code != "\x1b")):
        return code
    if code.isupper() and len(code.lower()) == 1:
        # tmux's C-A is C-a; only without Control does a capital stand for Shift.
        code, mods = code.lower(), mods if mods & Mod.CTRL else mods | Mod.SHIFT
    if text and flags & _KITTY_TEXT:
        return f"\x1b[{ord(code)};{mods + 1};{ord(text)}u"
    return f"\x1b[{ord(code)};{mods + 1}u" if mods else f"\x1b[{ord(code)}u"
