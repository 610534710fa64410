"""Coding agents and their mail."""
