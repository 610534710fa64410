"""The names that tmux gives to programs and windows."""

import os
from collections.abc import Sequence

from shimux.tmux_lang.quoting import quote


def default_window_name(command: Sequence[str], shell: str) -> str:
    return program_name(" ".join(map(quote, command)) or shell)


def program_name(command: str) -> str:
    """The first word of a command line, without the directory if that is absolute."""
    word = command.removeprefix('"').partition('"')[0].removeprefix("exec ").lstrip(" -").partition(" ")[0]
    return os.path.basename(word.rstrip("/")) or "/" if word.startswith("/") else word
