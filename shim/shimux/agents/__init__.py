"""Coding agents in sessions, and what passes between them.

`kinds`, `config` and `hooks` say how an agent is started, and `tracker` finds agents in panes. `evidence` decides what
one is doing; `states` and `turns` follow that over time. `mail` holds the inboxes; `delivery` tells a session of what
has come.
"""
