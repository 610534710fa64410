"""Copy mode and view mode.

A `Page` is the frozen text. `Reader` holds the state of reading it (view, selection, search) and `motions` move it;
none of these knows of a server. `mode` ties a reader to a pane, and `commands` is what `send-keys -X` can say.
"""
