"""Choosers: modes that show a list or a tree, with a preview of the current item."""
