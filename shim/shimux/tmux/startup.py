"""tmux's own command line: its flags, and whether it calls for a server. The client imports this, so it stays light."""

from collections.abc import Sequence

from shimux.tmux.errors import TmuxError
from shimux.tmux.syntax import parse_words

USAGE = """\
usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]"""

_SWITCHES = "2CDdhlNqUuVv"
_WITH_VALUE = "cfLST"


class Invocation:
    """`flags` holds a count for a flag like `-C` and the last value for one like `-S`; features add up."""

    def __init__(self, argv: Sequence[str]) -> None:
        self.argv = argv
        self.flags: dict[str, int | str] = {}
        self.files: list[str] = []
        self.words = list(argv[1:])
        while self.words and self.words[0].startswith("-") and self.words[0] != "-":
            if (word := self.words.pop(0)) == "--":
                break
            self._read_cluster(word[1:])
        if self.words and ("c" in self.flags or "D" in self.flags):
            raise TmuxError(USAGE)

    def _read_cluster(self, letters: str) -> None:
        for position, letter in enumerate(letters):
            if letter in _SWITCHES:
                self.flags[letter] = int(self.flags.get(letter, 0)) + 1
                continue
            if letter not in _WITH_VALUE:
                raise TmuxError(f"tmux: unknown option -- {letter}\n{USAGE}")
            if not (value := letters[position + 1 :]):
                if not self.words:
                    raise TmuxError(f"tmux: option requires an argument -- {letter}\n{USAGE}")
                value = self.words.pop(0)
            if letter == "f":
                self.files.append(value)
            self.flags[letter] = f"{self.flags['T']},{value}" if letter == "T" and "T" in self.flags else value
            return

    def with_words(self, words: Sequence[str]) -> list[str]:
        """The same command line with other commands."""
        return [*self.argv[: len(self.argv) - len(self.words)], *words]


def needs_server(argv: Sequence[str]) -> bool:
    """Whether this command line, program name included, starts a server when none is running."""
    try:
        invocation = Invocation(argv)
        if "N" in invocation.flags:
            return False
        return not invocation.words or any(each.command.starts_server for each in parse_words(invocation.words))
    except TmuxError:
        return False
