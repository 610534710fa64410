"""The client process. The modules that every call needs (flags, connection, request) import next to nothing."""
