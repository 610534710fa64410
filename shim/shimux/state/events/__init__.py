"""What has happened in the panes: the log that `events` prints, and what no person has seen yet."""
