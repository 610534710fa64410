"""Making text safe to show on a terminal."""


def escape_controls(text: str) -> str:
    """Commands and directories may hold newlines and escape sequences, which must not act on the reader's terminal."""
    return "".join(char if char >= " " and not "\x7f" <= char <= "\x9f" else repr(char)[1:-1] for char in text)
