"""What covers a pane or a client for a while: copy mode, choosers, the clock, prompts, menus and popups."""
