"""The MCP SDK's own client, talking to `shimux mcp serve` in a sandbox."""

import asyncio

from mcp import Client, StdioServerParameters


def with_mcp(box, scenario, *options):
    """Runs `async scenario(client)` and returns its result."""

    async def main():
        command = StdioServerParameters(
            command=str(box.bin / "shimux"), args=["mcp", "serve", *options], env=box.env, cwd=box.work
        )
        async with Client(command) as client:
            return await scenario(client)

    return asyncio.run(main())


async def use(client, tool, **arguments):
    """A tool's structured result, or {"error": ...}."""
    return (await client.call_tool(tool, arguments)).structured_content
