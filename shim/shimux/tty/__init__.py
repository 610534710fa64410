"""A person's terminal: decoding its input and painting it. Nothing here knows a session."""
