"""The tools, served on standard input and output by the MCP SDK."""

import asyncio
import itertools
import os
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server

from shimux.api.caller import AsyncioCaller
from shimux.mcp.access import Access
from shimux.mcp.tools import Toolbox, as_text
from shimux_core import __version__
from shimux_core.base.errors import ShimuxError

_PROGRESS_SECONDS = 2
_INSTRUCTIONS = (
    "Terminal sessions that stay up between calls. Never sleep or poll: start, send and wait take what to wait for, "
    "and return the screen. A wait that times out is a normal result with met: false, and the program goes on. "
    "Sessions are shared with the user, who can watch with `shimux attach NAME`; kill your own when you are done."
)


def serve(socket_path: str, *, read_only: bool, own_sessions: bool) -> None:
    access = Access(AsyncioCaller(socket_path), read_only=read_only, own_sessions=own_sessions)
    asyncio.run(_serve(Toolbox(access, reader=f"mcp-{os.urandom(4).hex()}")))


async def _report_progress(session: ServerSession, tool: str) -> None:
    """Clients give up on a call that stays silent. The SDK sends nothing to one that asked for no progress."""
    for seconds in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
        await asyncio.sleep(_PROGRESS_SECONDS)
        await session.report_progress(seconds, message=f"{tool} has been waiting for {seconds} s")


async def _serve(toolbox: Toolbox) -> None:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool.name,
                    description=tool.description,
                    input_schema=tool.input_schema,
                    output_schema=tool.output_schema,
                    annotations=types.ToolAnnotations(
                        read_only_hint=toolbox.only_reads(tool),
                        destructive_hint=not toolbox.only_reads(tool),
                    ),
                )
                for tool in toolbox.tools.values()
            ]
        )

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        progress = asyncio.create_task(_report_progress(context.session, params.name))
        try:
            result = await toolbox.call(params.name, params.arguments or {})
        except ShimuxError as error:
            message = error.message.encode(errors="replace").decode()
            return types.CallToolResult(
                content=[types.TextContent(type="text", text=f"{error.code}: {message}")],
                structured_content={"error": {"code": error.code, "message": message}},
                is_error=True,
            )
        finally:
            progress.cancel()
        if result.get("format") == "png" and "data" in result:
            return types.CallToolResult(
                content=[types.ImageContent(type="image", data=result["data"], mime_type="image/png")]
            )
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=as_text(result))], structured_content=result
        )

    server = Server(
        "shimux", version=__version__, instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
