"""Another machine's shimux, reached by running it there through the user's own ssh. Nothing listens on a network."""
