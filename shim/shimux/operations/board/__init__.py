"""Watching everything at once: `events` for programs, and the board for people."""
