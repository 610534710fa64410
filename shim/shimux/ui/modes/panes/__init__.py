"""`display-panes`: as in 3.6a an overlay of a client, and with the flags of 3.8 a mode of a pane."""
