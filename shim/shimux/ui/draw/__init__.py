"""Composing an attached client's frame."""
