"""`api list`, `api describe` and `api call`."""

import sys
from dataclasses import dataclass
from typing import Any

from shimux.api import schemas
from shimux.operations import registry
from shimux.operations.context import LocalContext
from shimux.operations.declare import (
    CliOutput,
    Effect,
    Group,
    Nothing,
    Scope,
    argument,
    documented_field,
    local_operation,
)
from shimux.operations.errors import COMMON_ERRORS
from shimux.operations.summaries import show_json, table
from shimux_core.base import codec


@dataclass(kw_only=True)
class OperationSummary:
    """One row of `api list`."""

    name: str
    effect: Effect
    summary: str


@dataclass(kw_only=True)
class OperationDescription(OperationSummary):
    """The result of `api describe`."""

    help: str
    errors: list[str] = documented_field("the codes that it may fail with")
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]


def _show_operations(request: Nothing, operations: list[OperationSummary]) -> CliOutput:
    return CliOutput(table([(one.name, one.effect.value, one.summary) for one in operations]))


@local_operation("api.list", Group.PROGRAMS, Effect.READ, show=_show_operations, scope=Scope.NONE)
def api_list(context: LocalContext, request: Nothing) -> list[OperationSummary]:
    """List every operation with its effect: read, write or destructive."""
    return [OperationSummary(name=one.name, effect=one.effect, summary=one.summary) for one in registry.public()]


@dataclass(kw_only=True)
class DescribeRequest:
    operation: str = argument("as `api list` names it", metavar="OP", complete="operation")


@local_operation("api.describe", Group.PROGRAMS, Effect.READ, show=show_json, scope=Scope.NONE)
def api_describe(context: LocalContext, request: DescribeRequest) -> OperationDescription:
    """Print an operation's help, effect and errors, and the JSON Schemas of its input and result."""
    operation = schemas.named(request.operation)
    return OperationDescription(
        name=operation.name,
        effect=operation.effect,
        summary=operation.summary,
        help=operation.help,
        errors=list(dict.fromkeys([*operation.errors, *COMMON_ERRORS])),
        input_schema=schemas.input_schema(operation.request_type),
        output_schema=schemas.output_schema(operation),
    )


@dataclass(kw_only=True)
class CallRequest(DescribeRequest):
    input: str = argument("a JSON object, or - to read one from standard input", default="{}", metavar="JSON")


def json_input(text: str) -> dict[str, Any]:
    return schemas.parse_object(sys.stdin.buffer.read() if text == "-" else text)


@local_operation(
    "api.call", Group.PROGRAMS, Effect.DESTRUCTIVE, show=show_json, reads_stdin=lambda request: request.input == "-"
)
def api_call(context: LocalContext, request: CallRequest) -> Any:
    """Call an operation with JSON and print its result as JSON.

    The status is 0 whenever there is a result: read `met` or `exit_code` in it.
    """
    operation = schemas.named(request.operation)
    return codec.to_json(context.call(operation, schemas.request_from(operation, json_input(request.input))))
