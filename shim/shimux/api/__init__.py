"""Operations called as JSON over a kept connection: what local operations, the library and MCP use.

A connection carries one call at a time, and closing it cancels that call. Each message is a JSON object.

    to the server     call (the name), request, cwd, and optionally env, streams and resumed
    from the server   begun      the call has effects from here on and must not be sent again
                      resume     if the server is lost, send the call again with this as `resumed`
                      partial    one result of a stream, if the caller said that it `streams`
                      result, or error (code and message), which ends the call
"""
