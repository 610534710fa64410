"""How a window's area is divided among its panes. Pure: a tree of cells, with panes known only by id."""
