"""The names in tmux 3.8's manual page: each command's flags, and the "options", "hooks" and "variables"."""

from pathlib import Path

_LINES = Path(__file__).with_name("tmux_3.8_names.txt").read_text().splitlines()[1:]
_MARKED = {line.partition(":")[0]: line.partition(":")[2].split() for line in _LINES}
MANUAL = {heading: [name.lstrip("+") for name in names] for heading, names in _MARKED.items()}
ADDED = {heading: [name[1:] for name in names if name[0] == "+"] for heading, names in _MARKED.items()}
"""Those that 3.6a lacks."""
NAME_KINDS = ("options", "hooks", "variables")
