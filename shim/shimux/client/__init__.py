"""The client process. The modules that every call needs (flags, line, request) import next to nothing."""
