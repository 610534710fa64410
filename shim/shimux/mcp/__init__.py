"""The MCP server: a few tools over the declared operations. Only `server` imports the SDK."""
