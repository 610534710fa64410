"""What `--host` does, as operations, for callers that have no command line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shimux.api import schemas, verbs
from shimux.operations.context import LocalContext, OperationCaller
from shimux.operations.declare import CliOutput, Effect, Group, argument, documented_field, local_operation, option
from shimux.operations.sessions import manage
from shimux.operations.summaries import show_json, table
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.remote.caller import BlockingRemoteCaller

HERE = "."
_AT_ONCE = 16


@dataclass(kw_only=True)
class RemoteServer:
    """The options that choose a server on another machine."""

    instance: str | None = option("the name of the server there", metavar="NAME")
    socket: str | None = option("the socket of the server there", metavar="PATH")


def _reach(context: LocalContext, host: str, server: RemoteServer) -> BlockingRemoteCaller:
    from shimux.remote.caller import BlockingRemoteCaller, server_options

    return BlockingRemoteCaller(host, server_options(server.socket, server.instance), context.env)


@dataclass(kw_only=True)
class HostsRequest(RemoteServer, manage.ListRequest):
    hosts: list[str] = argument("an ssh destination, or . for this machine", metavar="HOST")


@dataclass(kw_only=True)
class HostSession(manage.Listed):
    """A session and the host that it is on."""

    host: str


@dataclass(kw_only=True)
class HostFailure:
    """Why a host could not be listed."""

    host: str
    code: str
    message: str


@dataclass(kw_only=True)
class Gathered:
    """The sessions of several hosts, and the hosts that failed."""

    sessions: list[HostSession] = documented_field("host by host, in the order given")
    failures: list[HostFailure] = documented_field("the hosts that gave no list")


def _show_gathered(request: HostsRequest, gathered: Gathered) -> CliOutput:
    hosts = ["HOST", *(session.host for session in gathered.sessions)]
    rows = [(host, *row) for host, row in zip(hosts, manage.list_rows(request, gathered.sessions), strict=True)]
    out = "".join(f"{one.host}\t{one.name}\n" for one in gathered.sessions) if request.names else table(rows)
    err = "".join(f"shimux: {one.host}: {one.message}\n" for one in gathered.failures)
    if not gathered.sessions:
        out, err = "", err or manage.NO_SESSIONS * (not request.names)
    return CliOutput(out, err, int(bool(gathered.failures)))


@local_operation("remote.ls", Group.PROGRAMS, Effect.READ, show=_show_gathered)
def ls(context: LocalContext, request: HostsRequest) -> Gathered:
    """List the sessions of several machines, as `ls --host A --host B` does.

    All are asked at once. One that fails is reported beside the others' sessions, and the status is then 1.
    """
    from concurrent.futures import ThreadPoolExecutor

    lines: dict[str, OperationCaller] = {
        host: context.caller if host == HERE else _reach(context, host, request) for host in request.hosts
    }
    asked = manage.ListRequest(by_project=request.by_project, project=request.project)
    gathered = Gathered(sessions=[], failures=[])
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        answers = {host: pool.submit(line.call, manage.ls, asked) for host, line in lines.items()}
        for host, answer in answers.items():
            try:
                gathered.sessions += [HostSession(**vars(session), host=host) for session in answer.result()]
            except ShimuxError as error:
                gathered.failures.append(HostFailure(host=host, code=error.code, message=error.message))
    return gathered


@dataclass(kw_only=True)
class RemoteCallRequest(RemoteServer):
    host: str = argument("an ssh destination")
    operation: str = argument("as `api list` names it", metavar="OP", complete="operation")
    input: str = argument("a JSON object, or - to read one from standard input", default="{}", metavar="JSON")


@local_operation(
    "remote.call",
    Group.PROGRAMS,
    Effect.DESTRUCTIVE,
    errors=(ErrorCode.SSH, ErrorCode.NOT_INSTALLED),
    show=show_json,
    reads_stdin=lambda request: request.input == "-",
)
def call(context: LocalContext, request: RemoteCallRequest) -> Any:
    """Call an operation on another machine, through ssh, as `api call` does here."""
    line, operation = _reach(context, request.host, request), schemas.named(request.operation)
    return codec.to_json(line.call(operation, schemas.request_from(operation, verbs.json_input(request.input))))
