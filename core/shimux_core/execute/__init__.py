"""Running a script in a pane's shell."""
