"""Parsed commands, and the step from a list of words to one of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from shimux.tmux_lang.command_table import CommandSpec, find_command
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.quoting import backslash, quote


class Statement:
    """One command with its flags and arguments. A flag that takes no value has an empty string for each use."""

    __slots__ = ("args", "command", "file", "flags", "line")

    def __init__(
        self,
        command: CommandSpec,
        flags: dict[str, list[str]],
        args: "list[Word]",
        file: str | None = None,
        line: int = 0,
    ) -> None:
        self.command = command
        self.flags = flags
        self.args = args
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return self.text()

    def text(self, exact: bool = False) -> str:
        """As tmux prints it; or, if `exact`, in a form that always parses back to the same command."""
        write = _quote_exactly if exact else quote
        flags = sorted(self.flags.items())
        spec = self.command.flags
        valued = {flag for flag, uses in flags if flag + ":" in spec and (any(uses) or flag + "::" not in spec)}
        words = [self.command.name]
        if switches := "".join(flag * len(uses) for flag, uses in flags if flag not in valued):
            words.append("-" + switches)
        words += [f"-{flag} {write(value)}" for flag, uses in flags if flag in valued for value in uses]
        if exact and self.args and str(self.args[0]).startswith("-"):
            words.append("--")
        for arg in self.args:
            words.append(write(arg) if isinstance(arg, str) else f"{{ {arg.source() if exact else arg} }}")
        return " ".join(words)


def _quote_exactly(word: str) -> str:
    """tmux's own quoting loses backslashes inside single quotes."""
    text = quote(word)
    return quote(word + " ")[:-2] + '"' if word and text[0] == "'" else text


class Commands:
    """Groups of statements, a group for each line. A failure skips the rest of its group only."""

    __slots__ = ("groups",)

    def __init__(self, groups: Iterable[list[Statement]] = ()) -> None:
        self.groups = [group for group in groups if group]

    def __iter__(self) -> Iterator[Statement]:
        return (statement for group in self.groups for statement in group)

    def __str__(self) -> str:
        return self.text()

    def text(self, semicolon: str = ";") -> str:
        """As tmux prints it, on one line."""
        return f" {semicolon * 2} ".join(f" {semicolon} ".join(map(str, group)) for group in self.groups)

    def source(self) -> str:
        """Text that parses back, as a file, to the same commands and groups."""
        return "\n".join(" ; ".join(statement.text(exact=True) for statement in group) for group in self.groups)

    def words(self) -> list[str]:
        """A command line for `parse_words`."""
        words = []
        for statement in self:
            own = [statement.command.name]
            for flag, uses in statement.flags.items():
                takes_value = flag + ":" in statement.command.flags
                own += [word for use in uses for word in (f"-{flag}", use)[: 1 + takes_value]]
            own += ["--", *(arg if isinstance(arg, str) else arg.source() for arg in statement.args)]
            words += [*(word[:-1] + "\\;" if word.endswith(";") else word for word in own), ";"]
        return words

    def filled(self, answers: Sequence[str]) -> "Commands":
        """A copy with `fill_template` applied to every argument."""

        def fill(statement: Statement) -> Statement:
            flags = {flag: [fill_template(use, answers) for use in uses] for flag, uses in statement.flags.items()}
            args = [fill_template(a, answers) if isinstance(a, str) else a.filled(answers) for a in statement.args]
            return Statement(statement.command, flags, args, statement.file, statement.line)

        return Commands([fill(statement) for statement in group] for group in self.groups)


Word = str | Commands
Aliases = Callable[[str], Commands | None]


def fill_template(template: str, answers: Sequence[str]) -> str:
    """Puts each answer in place of its `%1` to `%9` and of the next `%%`. One more `%` asks for it to be escaped."""
    pieces = []
    position = unused = 0
    while (found := template.find("%", position)) >= 0:
        pieces.append(template[position:found])
        mark = template[found + 1 : found + 2]
        if mark == "%" and unused < len(answers):
            answer = answers[unused]
            unused += 1
        elif "1" <= mark <= "9" and int(mark) <= len(answers):
            answer = answers[int(mark) - 1]
        else:
            pieces.append("%")
            position = found + 1
            continue
        escaped = template.startswith("%", found + 2)
        pieces.append(backslash(answer, '"\\$;~') if escaped else answer)
        position = found + 2 + escaped
    return "".join(pieces) + template[position:]


def parse_words(words: Sequence[Word], aliases: Aliases | None = None) -> Commands:
    """Commands from words that a shell has already split. A word that ends in `;` ends a command."""
    statements: list[Statement] = []
    pending: list[Word] = []
    for word in words:
        if not (isinstance(word, str) and word.endswith(";")):
            pending.append(word)
        elif word.endswith("\\;"):
            pending.append(word[:-2] + ";")
        else:
            if word != ";":
                pending.append(word[:-1])
            statements += build_statements(pending, aliases)
            pending = []
    return Commands([statements + build_statements(pending, aliases)])


def build_statements(
    words: Sequence[Word], aliases: Aliases | None = None, file: str | None = None, line: int = 0
) -> list[Statement]:
    """The statement for one command's words; several if it is an alias for several."""
    if not words or not isinstance(name := words[0], str):
        return []
    if aliases and (expansion := aliases(name)) is not None:
        statements = list(expansion)
        if statements:
            last = statements.pop()
            # The words go on from the alias's last command: they may still be flags, unless it has arguments.
            flags = {flag: list(uses) for flag, uses in last.flags.items()}
            rest = ["--", *last.args, *words[1:]] if last.args else words[1:]
            statements.append(_parse_arguments(last.command, rest, flags, file, line))
        return statements
    command = find_command(name)
    try:
        return [_parse_arguments(command, words[1:], {}, file, line)]
    except TmuxError:
        if command.later_flags:
            with suppress(TmuxError):
                return [_parse_arguments(command._replace(flags=command.later_flags), words[1:], {}, file, line)]
        raise


def _parse_arguments(
    command: CommandSpec, words: Sequence[Word], flags: dict[str, list[str]], file: str | None, line: int
) -> Statement:
    args = list(words[_parse_flags(command, words, flags) :])
    for position, arg in enumerate(args):
        if not isinstance(arg, str) and not _may_be_commands(command, position):
            raise _misuse(command, f'argument {position + 1} must be "string"')
    if len(args) < command.min_args:
        raise _misuse(command, f"too few arguments (need at least {command.min_args})")
    if command.max_args is not None and len(args) > command.max_args:
        raise _misuse(command, f"too many arguments (need at most {command.max_args})")
    return Statement(command, flags, args, file, line)


def _may_be_commands(command: CommandSpec, position: int) -> bool:
    first = command.first_command_arg
    return first == 0 or (first is not None and first <= position < (command.max_args or 0))


def _parse_flags(command: CommandSpec, words: Sequence[Word], flags: dict[str, list[str]]) -> int:
    """Adds to `flags` and returns the position of the first argument."""
    position = 0
    while position < len(words):
        word = words[position]
        if not isinstance(word, str) or len(word) < 2 or word[0] != "-":
            break
        position += 1
        if word == "--":
            break
        for offset in range(1, len(word)):
            flag = word[offset]
            if flag == "?":
                raise TmuxError(f"usage: {command.name} {command.usage}")
            if not (flag.isascii() and flag.isalnum()):
                raise _misuse(command, f"invalid flag -{flag}")
            if flag not in command.flags:
                raise _misuse(command, f"unknown flag -{flag}")
            if flag + ":" not in command.flags:
                flags.setdefault(flag, []).append("")
                continue
            value: Word = word[offset + 1 :]
            omitted = flag + "::" in command.flags and (position == len(words) or _is_flag(str(words[position])))
            if not value and not omitted:
                if position == len(words):
                    raise _misuse(command, f"-{flag} expects an argument")
                value = words[position]
                position += 1
            if not isinstance(value, str):
                raise _misuse(command, f"-{flag} argument must be a string")
            flags.setdefault(flag, []).append(value)
            break
    return position


def _is_flag(word: str) -> bool:
    """A negative number is a value."""
    return word[:1] == "-" and not word[1:2].isdigit()


def _misuse(command: CommandSpec, problem: str) -> TmuxError:
    return TmuxError(f"command {command.name}: {problem}")
