"""What a terminal session is. Nothing here knows a command line."""

__version__ = "0.2.0"
