"""Editing one line with emacs or vi keys."""

from collections.abc import Callable

from shimux_core.keys import Key, Mod, key_name

_ALIASES = {
    "C-b": "Left",
    "C-f": "Right",
    "C-a": "Home",
    "C-e": "End",
    "C-h": "BSpace",
    "C-d": "DC",
    "C-p": "Up",
    "C-n": "Down",
    "C-Left": "M-b",
    "C-Right": "M-f",
    "C-j": "Enter",
    "C-m": "Enter",
    "KPEnter": "Enter",
    "C-c": "Escape",
    "C-g": "Escape",
}
_VI_COMMANDS = {
    **dict.fromkeys(("h", "Left", "BSpace"), "Left"),
    **dict.fromkeys(("l", "a", "Right"), "Right"),
    **dict.fromkeys(("0", "^", "I"), "Home"),
    **dict.fromkeys(("$", "A"), "End"),
    **dict.fromkeys(("x", "s", "DC"), "DC"),
    **dict.fromkeys(("X", "C-h"), "BSpace"),
    **dict.fromkeys(("C", "D"), "C-k"),
    **dict.fromkeys(("d", "S"), "C-u"),
    **dict.fromkeys(("k", "Up"), "Up"),
    **dict.fromkeys(("j", "Down"), "Down"),
    **dict.fromkeys(("q", "C-c"), "Escape"),
    **dict.fromkeys(("Enter", "C-j"), "Enter"),
    **{letter: "vi-" + letter for letter in "BeEwW"},
    "b": "M-b",
    "p": "C-y",
}
_VI_INSERTS = tuple("aAiICsS")
_BLANK, _SEPARATOR, _LETTER = range(3)


def character_of(key: Key) -> str | None:
    """What the key types, if that is text."""
    code = key.code[2:] if len(key.code) == 3 and key.code.startswith("KP") else key.code
    return code if len(code) == 1 and not key.mods and code >= " " and code != "\x7f" else None


class LineEditor:
    """The text and cursor of a prompt, changed by keys."""

    def __init__(self, text: str = "", vi: bool = False, separators: str = "", paste: Callable[[], str] = str) -> None:
        self.text, self.position = text, len(text)
        self.commanding = False
        """In vi's command mode."""
        self.quoting = False
        """The next key is to be inserted whatever it is."""
        self._vi, self._separators, self._paste = vi, separators, paste
        self._killed: str | None = None

    def set(self, text: str) -> None:
        self.text, self.position = text, len(text)

    def replace(self, start: int, end: int, text: str = "") -> None:
        self.text, self.position = self.text[:start] + text + self.text[end:], start + len(text)

    def press(self, key: Key) -> str | None:
        """Returns the emacs name of a key that is not about editing, such as `Enter`, `Escape`, `Tab` or `Up`."""
        name = key_name(key)
        if self.quoting:
            self.quoting = False
            self.replace(self.position, self.position, _literal(key))
            return None
        if self.commanding:
            self.commanding = name not in _VI_INSERTS
            return self._act(_VI_COMMANDS.get(name, ""))
        if self._vi and name == "Escape":
            self.commanding = True
        elif character := character_of(key):
            self.replace(self.position, self.position, character)
        else:
            return self._act(_ALIASES.get(name, name))
        return None

    def _act(self, name: str) -> str | None:
        at, text = self.position, self.text
        match name:
            case "Left" | "Right":
                self.position = max(0, at - 1) if name == "Left" else min(at + 1, len(text))
            case "Home" | "End":
                self.position = 0 if name == "Home" else len(text)
            case "M-b" | "vi-B":
                self.position = self._word_start("" if name == "vi-B" else self._separators)
            case "M-f":
                self.position = self._skip_word(self._skip(at, _BLANK, ""), self._separators)
            case "vi-w" | "vi-W":
                self.position = self._skip(self._skip_word(at, self._separators * name.islower()), _BLANK, "")
            case "vi-e" | "vi-E":
                start = self._skip(at + 1, _BLANK, "")
                end = self._skip_word(start, self._separators * name.islower())
                self.position = end - 1 if start < len(text) else len(text)
            case "BSpace":
                self.replace(max(0, at - 1), at)
            case "DC":
                self.replace(at, at + 1)
            case "C-u":
                self.set("")
            case "C-k":
                self.replace(at, len(text))
            case "C-w":
                start = self._word_start(self._separators)
                self._killed = text[start:at]
                self.replace(start, at)
            case "C-y":
                self.replace(at, at, self._paste() if self._killed is None else self._killed)
            case "C-t":
                if (end := min(at + 1, len(text))) >= 2:
                    self.replace(end - 2, end, text[end - 1] + text[end - 2])
            case "C-v":
                self.quoting = True
            case _:
                return name or None
        return None

    def _kind(self, position: int, separators: str) -> int:
        character = self.text[position]
        return _BLANK if character == " " else _SEPARATOR if character in separators else _LETTER

    def _skip(self, position: int, kind: int, separators: str) -> int:
        while position < len(self.text) and self._kind(position, separators) == kind:
            position += 1
        return position

    def _skip_word(self, position: int, separators: str) -> int:
        if position >= len(self.text):
            return position
        return self._skip(position, self._kind(position, separators), separators)

    def _word_start(self, separators: str) -> int:
        position = len(self.text[: self.position].rstrip(" "))
        kind = self._kind(position - 1, separators) if position else _BLANK
        while position and self._kind(position - 1, separators) == kind:
            position -= 1
        return position


def _literal(key: Key) -> str:
    if key.code == "BSpace":
        return "\x7f"
    if len(key.code) != 1:
        return ""
    return chr(ord(key.code) & 0x1F) if key.mods & Mod.CTRL else key.code
