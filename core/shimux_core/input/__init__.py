"""The one way by which keys, text and mouse events reach a program."""
