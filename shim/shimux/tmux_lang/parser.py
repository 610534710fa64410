"""tmux's configuration language: files, the command prompt, and commands given as one string.

There are two passes. The first checks the syntax, decides each `%if` and makes the assignments; the second builds the
commands of the branches taken. So a syntax error anywhere is reported before an unknown command, and a branch that is
not taken may hold commands of another version of tmux.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, Protocol

from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.lexer import Lexer, ParseError, Token, TokenKind
from shimux.tmux_lang.syntax import Commands, Statement, Word, build_statements


class ParseContext(Protocol):
    """What parsing reads and changes outside the text."""

    def variable(self, name: str) -> str: ...

    def assign(self, name: str, value: str, hidden: bool) -> None: ...

    def home(self, user: str) -> str | None:
        """For `~user`, or for `~` if `user` is empty."""

    def condition(self, template: str) -> bool: ...

    def alias(self, name: str) -> Commands | None: ...


class _Bare:
    """For text that this program wrote: it has no variables, conditions or aliases left in it."""

    def variable(self, name: str) -> str:
        return ""

    def assign(self, name: str, value: str, hidden: bool) -> None:
        pass

    def home(self, user: str) -> str | None:
        return None

    def condition(self, template: str) -> bool:
        return False

    def alias(self, name: str) -> Commands | None:
        return None


class _Draft(NamedTuple):
    words: "list[str | list[_Draft]]"
    line: int


def parse(
    source: str,
    context: ParseContext,
    *,
    file: str | None = None,
    line: int | None = None,
    one_group: bool = False,
    echo: Callable[[str], None] | None = None,
) -> Commands:
    """Raises TmuxError, naming the line if `file` is given. `line` is where text that is part of a file begins."""
    offset = (line or 1) - 1
    try:
        drafts = _Reader(source, context).read()
        commands = _Builder(context, file, offset, echo).build(drafts)
    except ParseError as error:
        raise TmuxError(f"{file}:{error.line + offset}: {error.message}" if file else error.message) from None
    return Commands([list(commands)]) if one_group else commands


@lru_cache(maxsize=512)
def parse_stored(source: str) -> Commands:
    """The inverse of `Commands.source`."""
    return parse(source, _Bare())


_WORDS = (TokenKind.WORD, TokenKind.ASSIGNMENT)
_BRANCH_ENDS = ("%elif", "%else", "%endif")


class _Reader:
    def __init__(self, source: str, context: ParseContext) -> None:
        self._context = context
        self._lexer = Lexer(source, context.variable, context.home)
        self._token = self._lexer.next()
        self._assigning = True
        self._depth = self._commands = 0

    def read(self) -> list[_Draft]:
        drafts = self._lines()
        self._expect(TokenKind.END)
        return drafts

    def _advance(self) -> Token:
        token, self._token = self._token, self._lexer.next()
        return token

    def _expect(self, *kinds: TokenKind) -> Token:
        if self._token.kind not in kinds:
            raise ParseError("syntax error", self._token.line)
        return self._advance()

    def _at_directive(self, *names: str) -> bool:
        return self._token.kind is TokenKind.DIRECTIVE and self._token.text in names

    def _nest(self, by: int) -> None:
        self._depth += by
        if self._depth > limits.NESTED_BLOCKS:
            raise ParseError(f"too many nested blocks (limit {limits.NESTED_BLOCKS})", self._token.line)

    def _lines(self) -> list[_Draft]:
        drafts: list[_Draft] = []
        while self._token.kind not in (TokenKind.END, TokenKind.CLOSE) and not self._at_directive(*_BRANCH_ENDS):
            if self._at_directive("%hidden"):
                self._advance()
                self._assign(self._expect(TokenKind.ASSIGNMENT), hidden=True)
            elif self._token.kind is not TokenKind.NEWLINE:
                drafts += self._sequence(starts_line=True)
            if self._token.kind not in (TokenKind.END, TokenKind.CLOSE):
                self._expect(TokenKind.NEWLINE)
        return drafts

    def _sequence(self, starts_line: bool = False) -> list[_Draft]:
        """An `%if` of several lines shares none of them with other commands."""
        if starts_line and self._at_directive("%if"):
            drafts, on_one_line = self._conditional(may_span=True)
            if not on_one_line:
                return drafts
        else:
            drafts = self._command()
        while self._token.kind is TokenKind.SEMICOLON:
            self._advance()
            if self._token.kind in _WORDS or self._at_directive("%if"):
                drafts += self._command()
        return drafts

    def _command(self) -> list[_Draft]:
        if self._at_directive("%if"):
            return self._conditional(may_span=False)[0]
        if (first := self._token).kind is TokenKind.ASSIGNMENT:
            self._assign(first, hidden=False)
            self._advance()
            if self._token.kind is not TokenKind.WORD:
                return []
        self._commands += 1
        if self._commands > limits.INSERTED_COMMANDS:
            raise ParseError(f"too many commands (limit {limits.INSERTED_COMMANDS})", self._token.line)
        words: list[str | list[_Draft]] = [self._expect(TokenKind.WORD).text]
        while self._token.kind in (*_WORDS, TokenKind.OPEN):
            token = self._advance()
            words.append(self._block() if token.kind is TokenKind.OPEN else token.text)
        return [_Draft(words, self._token.line)]

    def _block(self) -> list[_Draft]:
        self._nest(1)
        drafts = self._lines()
        self._expect(TokenKind.CLOSE)
        self._nest(-1)
        return drafts

    def _assign(self, token: Token, hidden: bool) -> None:
        if self._assigning:
            name, _, value = token.text.partition("=")
            self._context.assign(name, value, hidden)

    def _conditional(self, may_span: bool) -> tuple[list[_Draft], bool]:
        """The commands of the branch taken, and whether it was all on one line."""
        self._nest(1)
        outer, undecided, holds = self._assigning, True, False
        chosen: list[_Draft] = []
        on_one_line = None
        directive = self._advance().text
        while directive != "%endif":
            if directive == "%else":
                holds = not holds
            else:
                holds = self._context.condition(self._expect(TokenKind.FORMAT, TokenKind.WORD).text)
            # As in tmux, assignments go by the latest condition alone, even after a branch has been chosen.
            self._assigning = outer and holds
            if on_one_line is None:
                on_one_line = not may_span or self._token.kind is not TokenKind.NEWLINE
            if not on_one_line:
                self._expect(TokenKind.NEWLINE)
                if self._at_directive(*_BRANCH_ENDS):
                    raise ParseError("syntax error", self._token.line)
            drafts = self._sequence() if on_one_line else self._lines()
            if holds and undecided:
                chosen, undecided = drafts, False
            if not self._at_directive(*(["%endif"] if directive == "%else" else _BRANCH_ENDS)):
                raise ParseError("syntax error", self._token.line)
            directive = self._advance().text
        self._assigning = outer
        self._nest(-1)
        return chosen, bool(on_one_line)


class _Builder:
    def __init__(
        self, context: ParseContext, file: str | None, offset: int, echo: Callable[[str], None] | None
    ) -> None:
        self._alias, self._file, self._offset, self._echo = context.alias, file, offset, echo
        # As in tmux, a command that holds braces is reported at the line of the last command inside them.
        self._line = 0
        self._count = 0

    def build(self, drafts: list[_Draft]) -> Commands:
        groups: list[list[Statement]] = []
        group_line = None
        for draft in drafts:
            if draft.line != group_line:
                self._show(groups)
                groups.append([])
            group_line = self._line = draft.line
            words: list[Word] = [word if isinstance(word, str) else self.build(word) for word in draft.words]
            try:
                statements = build_statements(words, self._alias, self._file, self._line + self._offset)
            except TmuxError as error:
                raise ParseError(error.message, self._line) from None
            groups[-1] += statements
            # An alias can stand for many commands.
            self._count += len(statements)
            if self._count > limits.INSERTED_COMMANDS:
                raise ParseError(f"too many commands (limit {limits.INSERTED_COMMANDS})", self._line)
        self._show(groups)
        return Commands(groups)

    def _show(self, groups: list[list[Statement]]) -> None:
        if self._echo and groups:
            self._echo(f"{self._file}:{self._line + self._offset}: {Commands(groups[-1:])}")
