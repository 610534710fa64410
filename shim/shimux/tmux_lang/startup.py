"""Whether a command line calls for a server."""

from shimux.client.flags import TmuxFlags

RESUME_CONTROL = ["resume-control-client"]
"""The command line with which a control client comes back to a new server."""


def needs_server(argv: list[str]) -> bool:
    words = TmuxFlags(argv).command
    # Importing the parser would add a tenth to a cold start, so the usual case does without it.
    if not words or words[0] in ("new-session", "new"):
        return True
    from shimux.tmux_lang.errors import TmuxError
    from shimux.tmux_lang.syntax import parse_words

    try:
        return any(statement.command.starts_server for statement in parse_words(words))
    except TmuxError:
        return False
