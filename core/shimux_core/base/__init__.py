"""What every layer uses: errors, limits, storage, framing and sockets. Empty, so that a client imports little."""
