"""`mcp serve` and `mcp call`."""

from dataclasses import dataclass
from typing import Any

from shimux.api.verbs import json_input
from shimux.extras import require_extra
from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Group, argument, local_operation, switch
from shimux.operations.summaries import show_json
from shimux_core.base.error_codes import ErrorCode


@dataclass(kw_only=True)
class ServeRequest:
    read_only: bool = switch("list and allow only what changes nothing")
    own_sessions: bool = switch("list and allow only the sessions that this MCP server started")


@local_operation(
    "mcp.serve", Group.PROGRAMS, Effect.DESTRUCTIVE, errors=(ErrorCode.NOT_INSTALLED,), reads_stdin=lambda _: True
)
def mcp_serve(context: LocalContext, request: ServeRequest) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    require_extra("mcp", "the MCP server")
    from shimux.mcp.server import serve

    serve(context.socket_path, read_only=request.read_only, own_sessions=request.own_sessions)


@dataclass(kw_only=True)
class ToolRequest:
    tool: str = argument("start, send, exec, wait, capture, read, screenshot, ls, kill, describe or call")
    input: str = argument("its arguments as a JSON object, or - to read standard input", default="{}", metavar="JSON")


@local_operation(
    "mcp.call", Group.PROGRAMS, Effect.DESTRUCTIVE, show=show_json, reads_stdin=lambda request: request.input == "-"
)
def mcp_call(context: LocalContext, request: ToolRequest) -> dict[str, Any]:
    """Call one MCP tool and print its result; `shimux mcp TOOL JSON` is short for it."""
    from contextlib import closing

    from shimux.api.caller import BlockingCaller, complete
    from shimux.mcp.access import Access
    from shimux.mcp.tools import Toolbox

    arguments = json_input(request.input)
    with closing(BlockingCaller(context.socket_path, context.env)) as caller:
        return complete(Toolbox(Access(caller), reader="mcp").call(request.tool, arguments))
