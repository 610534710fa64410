"""Waiting for something to happen in a pane, driven by its events."""
