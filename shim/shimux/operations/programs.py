"""The ways in for other programs: the JSON api, MCP, and the guide for coding agents."""

import json
import sys
from dataclasses import dataclass
from typing import Any

from shimux.operations.about import Text, show_text
from shimux.operations.context import LocalContext
from shimux.operations.declare import (
    Effect,
    Group,
    Nothing,
    Shown,
    argument,
    described,
    local_operation,
    switch,
)
from shimux.operations.summaries import table
from shimux_core import codec


@dataclass(kw_only=True)
class OperationSummary:
    name: str
    effect: Effect
    summary: str


@dataclass(kw_only=True)
class OperationDescription(OperationSummary):
    help: str
    errors: list[str] = described("the codes that it may fail with")
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]


def show_json(request: object, result: object) -> Shown:
    return Shown(json.dumps(codec.to_json(result), indent=2) + "\n")


def _show_operations(request: Nothing, operations: list[OperationSummary]) -> Shown:
    return Shown(table([(one.name, one.effect.value, one.summary) for one in operations]))


@local_operation("api.list", Group.PROGRAMS, Effect.READ, show=_show_operations)
def api_list(context: LocalContext, request: Nothing) -> list[OperationSummary]:
    """List every operation with its effect: read, write or destructive."""
    from shimux.operations import registry

    return [OperationSummary(name=one.name, effect=one.effect, summary=one.summary) for one in registry.public()]


@dataclass(kw_only=True)
class DescribeRequest:
    operation: str = argument("as `api list` names it", metavar="OP", complete="operation")


@local_operation("api.describe", Group.PROGRAMS, Effect.READ, show=show_json)
def api_describe(context: LocalContext, request: DescribeRequest) -> OperationDescription:
    """Print an operation's help, effect and errors, and the JSON Schemas of its input and result."""
    from shimux.api import schemas

    operation = schemas.named(request.operation)
    return OperationDescription(
        name=operation.name,
        effect=operation.effect,
        summary=operation.summary,
        help=operation.help,
        errors=list(dict.fromkeys([*operation.errors, *schemas.COMMON_ERRORS])),
        input_schema=schemas.input_schema(operation.request_type),
        output_schema=schemas.output_schema(operation),
    )


@dataclass(kw_only=True)
class CallRequest(DescribeRequest):
    input: str = argument("a JSON object, or - to read one from standard input", default="{}", metavar="JSON")


def json_input(text: str) -> dict[str, Any]:
    from shimux.api.schemas import parse_object

    return parse_object(sys.stdin.buffer.read() if text == "-" else text)


@local_operation("api.call", Group.PROGRAMS, Effect.DESTRUCTIVE, show=show_json)
def api_call(context: LocalContext, request: CallRequest) -> Any:
    """Call an operation with JSON and print its result as JSON.

    The status is 0 whenever there is a result: read `met` or `exit_code` in it.
    """
    from shimux.api import schemas

    operation = schemas.named(request.operation)
    return codec.to_json(context.call(operation, schemas.request_from(operation, json_input(request.input))))


@dataclass(kw_only=True)
class ServeRequest:
    read_only: bool = switch("list and allow only what changes nothing")
    own_sessions: bool = switch("list and allow only the sessions that this MCP server started")


@local_operation("mcp.serve", Group.PROGRAMS, Effect.DESTRUCTIVE)
def mcp_serve(context: LocalContext, request: ServeRequest) -> None:
    """Serve the Model Context Protocol on standard input and output."""
    from shimux.mcp.server import serve

    serve(context.socket_path, read_only=request.read_only, own_sessions=request.own_sessions)


@dataclass(kw_only=True)
class ToolRequest:
    tool: str = argument("start, send, exec, wait, capture, read, screenshot, ls, kill, describe or call")
    input: str = argument("its arguments as a JSON object, or - to read standard input", default="{}", metavar="JSON")


@local_operation("mcp.call", Group.PROGRAMS, Effect.DESTRUCTIVE, show=show_json)
def mcp_call(context: LocalContext, request: ToolRequest) -> dict[str, Any]:
    """Call one MCP tool and print its result; `shimux mcp TOOL JSON` is short for it."""
    from contextlib import closing

    from shimux.api.caller import BlockingCaller, complete
    from shimux.mcp.gate import Gate
    from shimux.mcp.tools import Toolbox

    arguments = json_input(request.input)
    with closing(BlockingCaller(context.socket_path, context.env)) as caller:
        return complete(Toolbox(Gate(caller), reader="mcp").call(request.tool, arguments))


@local_operation("skill", Group.PROGRAMS, Effect.READ, show=show_text)
def skill(context: LocalContext, request: Nothing) -> Text:
    """Print a one-page guide for coding agents, in the form of a SKILL.md."""
    from importlib.resources import files

    return Text(files("shimux.operations").joinpath("skill.md").read_text(encoding="utf-8"))
