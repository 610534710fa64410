"""The format variables, by subject."""
