"""An attached client's keys and mouse events, on their way to a binding or a pane."""
