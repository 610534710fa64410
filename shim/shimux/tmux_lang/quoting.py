"""Writing text so that tmux's parser, or a shell, reads it back unchanged."""

_CONTROLS = {code: f"\\{code:03o}" for code in (*range(32), 127)}
_CONTROLS |= {ord(char): "\\" + letter for char, letter in zip("\a\b\t\n\v\f\r", "abtnvfr", strict=True)}
_STRAY_BYTES = {0xDC00 + byte: f"\\{byte:03o}" for byte in range(128, 256)}
_VISIBLE = _CONTROLS | _STRAY_BYTES | {ord("\\"): "\\\\"}
_NEEDS_DOUBLE_QUOTES = frozenset(" #';${}%")


def visible(text: str) -> str:
    """Control characters, backslashes and bytes that are not UTF-8 as C-style escapes."""
    first, *rest = (part.translate(_VISIBLE) for part in text.split("\0"))
    return first + "".join([("\\000" if "0" <= part[:1] <= "7" else "\\0") + part for part in rest])


def quote(word: str) -> str:
    """One argument, as tmux prints it in `show-options` and `list-keys`."""
    if not word:
        return "''"
    double = not _NEEDS_DOUBLE_QUOTES.isdisjoint(word)
    if len(word) == 1 and word != " " and (double or word in '"~'):
        return "\\" + word
    text = visible(word)
    if not double and '"' in word:
        return f"'{text}'"
    if text[0] == "~":
        text = "\\" + text
    if not double:
        return text
    first, *rest = text.replace('"', '\\"').split("$")
    return '"' + first + "".join(("\\$" if _starts_variable(part) else "$") + part for part in rest) + '"'


def _starts_variable(text: str) -> bool:
    first = text[:1]
    return first in ("_", "{") or (first.isascii() and first.isalpha())


def backslash(text: str, special: str) -> str:
    """A backslash before each of the `special` characters."""
    return text.translate({ord(char): "\\" + char for char in special})
