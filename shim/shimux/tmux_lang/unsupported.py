"""What the tables declare but shimux does not do. Using any of it fails and says so."""

COMMANDS: frozenset[str] = frozenset()

FLAGS = {"choose-client": "i", "display-panes": "ksZ"}

OPTIONS = ("display-panes-border-style",)
"""How their names begin. They keep their defaults."""
