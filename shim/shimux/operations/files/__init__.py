"""Editors, projects and worktrees."""
