"""The words that a command line sends to the next server after it has lost one."""

RESUME = "--resume-from"
"""With a state as JSON, put before the command line."""
FINISHED = "--resume-finished"
"""With an exit status: all that is left of a call whose last output has been printed."""


def first_words(argv: list[str]) -> list[str]:
    """The command line that a call began with, whether or not it has been resumed."""
    return argv[2:] if argv[:1] == [RESUME] else argv
