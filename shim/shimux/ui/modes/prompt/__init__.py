"""Questions in the status line."""
