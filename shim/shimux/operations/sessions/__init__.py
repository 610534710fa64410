"""Starting, listing, changing and attaching to sessions."""
