"""Reading panes and waiting for them."""
