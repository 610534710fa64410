"""Whether a command line calls for a server. The client imports this, so it stays light."""

from shimux.client.flags import TmuxFlags
from shimux.tmux.errors import TmuxError
from shimux.tmux.syntax import parse_words


def needs_server(argv: list[str]) -> bool:
    words = TmuxFlags(argv).command
    try:
        return not words or any(statement.command.starts_server for statement in parse_words(words))
    except TmuxError:
        return False
