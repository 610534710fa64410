"""A terminal session server for scripts, coding agents and people."""
