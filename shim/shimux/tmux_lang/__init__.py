"""tmux's language: commands, options, styles and the syntax of formats. No I/O."""
