"""The keeper: the process that holds the ptys, their programs and their journals, and keeps a server running.

It outlives the files it was started from, so it imports everything at its start and reads no file later.
"""
