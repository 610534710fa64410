"""Coding agents in sessions, and what passes between them.

`kinds` and `config` say how an agent is started and what its screen looks like, and `tracker` finds agents in panes.
`mail` holds the inboxes; `delivery` tells a session of what has come.
"""
