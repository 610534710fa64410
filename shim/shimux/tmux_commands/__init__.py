"""Handlers of the tmux commands. The command table says which module has which; each is imported on first use."""
