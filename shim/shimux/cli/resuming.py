"""The words that a command line sends to the next server after it has lost one."""

RESUME = "--resume-from"
"""With a state as JSON, put before the command line."""
RESUME_ANSWER = "--resume-answer"
"""The same, from a caller that has printed a JSON answer up to the middle of its first field's text."""
FINISHED = "--resume-finished"
"""With an exit status: all that is left of a call whose last output has been printed."""


def first_words(argv: list[str]) -> list[str]:
    """The command line that a call began with, whether or not it has been resumed."""
    return argv[2:] if argv[:1] in ([RESUME], [RESUME_ANSWER]) else argv


def error_after(argv: list[str], error: str) -> str:
    """An error's JSON object, as the end of what the call has printed."""
    return '",' + error[1:] if argv[:1] == [RESUME_ANSWER] else error
