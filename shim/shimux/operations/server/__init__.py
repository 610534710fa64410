"""The server and its installation."""
