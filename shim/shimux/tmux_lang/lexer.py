"""Splitting tmux's configuration language into tokens.

Tokens are made one at a time, as the parser asks, because a line may use a variable that the line before assigned.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError


class TokenKind(Enum):
    """The kinds of token in the configuration language."""

    WORD = auto()
    ASSIGNMENT = auto()
    FORMAT = auto()
    DIRECTIVE = auto()
    SEMICOLON = auto()
    OPEN = auto()
    CLOSE = auto()
    NEWLINE = auto()
    END = auto()


class Token(NamedTuple):
    """One token of the configuration language, with its line number."""

    kind: TokenKind
    text: str
    line: int


class ParseError(TmuxError):
    """A syntax error in a configuration file or a command string."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.line = line


_PUNCTUATION = {";": TokenKind.SEMICOLON, "{": TokenKind.OPEN, "}": TokenKind.CLOSE, "\n": TokenKind.NEWLINE}
_DIRECTIVES = frozenset({"%if", "%elif", "%else", "%endif", "%hidden"})
_ESCAPES = dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True))
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_UNTIL_SPACE = re.compile(r"[^ \t\n]*")
_SPACES = re.compile(r"[ \t]+")
_CONTINUATION = re.compile(r"(?<!\\)(?:\\\\)*+\\\n")
_BARE_WORD = re.compile(r"""[ \t]*+([-\w@.:/][-\w@.:/,+]*+)(?=[ \t\n])""", re.ASCII)
_ORDINARY = {
    "": re.compile(r"""[^ \t\n;}\\~$'"]+"""),
    '"': re.compile(r'[^\n\\~$"]+'),
    "'": re.compile(r"[^\n']+"),
}


def _join_continued_lines(source: str) -> tuple[str, Sequence[int]]:
    """The text without its line continuations, and the offsets in it at which they were."""
    joins = array("q")

    def drop(match: re.Match[str]) -> str:
        joins.append(match.end() - 2 * (len(joins) + 1))
        return match[0][:-2]

    return _CONTINUATION.sub(drop, source) if "\\\n" in source else source, joins


class Lexer:
    """Reads the tokens of one text, on demand."""

    def __init__(self, source: str, variable: Callable[[str], str], home: Callable[[str], str | None]) -> None:
        self._text, self._joins = _join_continued_lines(source.replace("\r\n", "\n"))
        self._variable, self._home = variable, home
        self._at = 0
        self._counted_to = self._newlines = self._substituted = self._steps = 0
        self._after_directive = False

    def next(self) -> Token:
        text = self._text
        expects_format, self._after_directive = self._after_directive, False
        self._step()
        if bare := _BARE_WORD.match(text, self._at):
            self._at = bare.end()
            return self._token(TokenKind.WORD, bare[1])
        while self._at < len(text):
            char = text[self._at]
            if char in " \t":
                self._take(_SPACES)
            elif kind := _PUNCTUATION.get(char):
                token = self._token(kind, char)
                self._at += 1
                return token
            elif char == "#":
                if expects_format and text.startswith("#{", self._at):
                    return self._format()
                self._skip_line()
                if self._at < len(text):
                    # As in tmux, a command that a comment follows counts as being on the next line.
                    self._at += 1
                    return self._token(TokenKind.NEWLINE, "\n")
            elif char == "%":
                return self._percent()
            else:
                word = self._word()
                name = _NAME.match(word)
                assigns = name and word.startswith("=", name.end())
                return self._token(TokenKind.ASSIGNMENT if assigns else TokenKind.WORD, word)
        return self._token(TokenKind.END, "")

    def _step(self) -> None:
        self._steps += 1
        if self._steps > limits.WORDS:
            raise self._error(f"too many words, quotes and escapes (limit {limits.WORDS})")

    def _line(self) -> int:
        self._newlines += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._newlines + bisect_right(self._joins, self._at) + 1

    def _token(self, kind: TokenKind, text: str) -> Token:
        return Token(kind, text, self._line())

    def _error(self, problem: str = "syntax error") -> ParseError:
        return ParseError(problem, self._line())

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        if not match:
            return ""
        self._at = match.end()
        return match[0]

    def _skip_line(self) -> None:
        end = self._text.find("\n", self._at)
        self._at = len(self._text) if end < 0 else end

    def _percent(self) -> Token:
        word = self._take(_UNTIL_SPACE)
        if not word.strip("%0123456789"):
            return self._token(TokenKind.WORD, word)
        if word not in _DIRECTIVES:
            raise self._error()
        self._after_directive = True
        return self._token(TokenKind.DIRECTIVE, word)

    def _format(self) -> Token:
        text, start, depth = self._text, self._at, 0
        while self._at < len(text) and text[self._at] != "\n":
            self._step()
            char = text[self._at]
            depth += text.startswith("#{", self._at) - (char == "}")
            self._at += 2 if char == "#" else 1
            if not depth:
                return self._token(TokenKind.FORMAT, text[start : self._at])
        raise self._error()

    def _word(self) -> str:
        text, pieces, quote = self._text, [], ""
        # `~` is expanded unless what comes before it is quoted in the same way.
        last_quote = None
        while self._at < len(text):
            if ordinary := self._take(_ORDINARY[quote]):
                pieces.append(ordinary)
                last_quote = quote
                continue
            char = text[self._at]
            if not quote and char in " \t\n;}":
                break
            self._step()
            self._at += 1
            if char in "'\"":
                quote = "" if quote else char
                continue
            if char == "\n":
                pieces.append(char)
                self._skip_indent_and_comment()
            elif char == "\\":
                pieces.append(self._escape())
            elif char == "$":
                pieces.append(self._dollar())
            else:
                pieces.append(char if quote == last_quote else self._tilde())
            last_quote = quote
        # Octal escapes are bytes, several of which may make one character. As in C, a NUL ends the word.
        word = "".join(pieces).partition("\0")[0]
        return word if word.isascii() else word.encode(errors="surrogateescape").decode(errors="surrogateescape")

    def _skip_indent_and_comment(self) -> None:
        """Inside quotes that span lines."""
        self._take(_SPACES)
        start = self._text[self._at : self._at + 2]
        if start[:1] == "#" and start[1:] not in (",", "#", "{", "}", ":"):
            self._skip_line()

    def _escape(self) -> str:
        char = self._text[self._at : self._at + 1]
        if not char:
            raise self._error()
        if "0" <= char <= "7":
            digits = self._text[self._at : self._at + 3]
            if len(digits) < 3 or digits.strip("01234567") or char > "3":
                raise self._error("invalid octal escape")
            self._at += 3
            return bytes([int(digits, 8)]).decode(errors="surrogateescape")
        self._at += 1
        return self._code_point(char) if char in "uU" else _ESCAPES.get(char, char)

    def _code_point(self, letter: str) -> str:
        size = 4 if letter == "u" else 8
        digits = self._text[self._at : self._at + size]
        rest = digits.lstrip("0123456789abcdefABCDEF")
        if rest[:1] == "\n" or (not rest and len(digits) < size):
            raise self._error()
        if rest or (code := int(digits, 16)) > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            self._at += len(digits) - len(rest)
            raise self._error(f"invalid \\{letter} argument")
        self._at += size
        return chr(code)

    def _dollar(self) -> str:
        if self._at == len(self._text):
            raise self._error()
        if not self._text.startswith("{", self._at):
            name = self._take(_NAME)
            return self._value_of(name) if name else "$"
        self._at += 1
        name = self._take(re.compile(r"\w*", re.ASCII))
        if not self._text.startswith("}", self._at):
            raise self._error("invalid environment variable")
        self._at += 1
        return self._value_of(name)

    def _value_of(self, name: str) -> str:
        value = self._variable(name)
        self._substituted += len(value)
        if self._substituted > limits.VARIABLE_TEXT:
            raise self._error(f"too much text from variables (limit {limits.VARIABLE_TEXT} characters)")
        return value

    def _tilde(self) -> str:
        home = self._home(self._take(re.compile(r"""[^/ \t\n"']*""")))
        if home is None:
            raise self._error()
        return home
