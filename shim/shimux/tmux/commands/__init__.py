"""Handlers of the tmux commands. `shimux.tmux.table` says which module has which; each is imported on first use."""
