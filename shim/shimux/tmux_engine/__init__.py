"""The tmux face: its language, commands, formats and options."""
