"""Operations called as JSON over one kept connection: what local operations, the library and MCP use.

Each message is a JSON object with the `id` of its call. Calls run concurrently.

    to the server     call (the name), request, and optionally cwd, env and resumed
                      cancel
    from the server   begun      the call has effects from here on and must not be sent again
                      resume     if the server is lost, send the call again with this as `resumed`
                      partial    one result of a stream
                      result, or error (code and message), which ends the call
"""
