"""The native command line, made from the operation declarations."""
