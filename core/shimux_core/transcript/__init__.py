"""A pane's output as plain lines."""
