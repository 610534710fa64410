"""Projects: the file that lists them, and their git worktrees. Nothing here needs a server."""
