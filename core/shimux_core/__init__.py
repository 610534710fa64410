"""What a terminal session is. Nothing here knows a command line."""
