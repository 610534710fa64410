"""`grep`."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    argument,
    documented_field,
    operation,
    option,
    switch,
)
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.model import Pane, Session

MAX_MATCHES = 5000


@dataclass(kw_only=True)
class GrepRequest:
    pattern: str = argument("a regular expression, tried on each line", metavar="PATTERN")
    targets: list[str] = argument(
        "sessions or panes; by default all", default=[], metavar="TARGET", complete="target", is_target=True
    )
    ignore_case: bool = switch("match in any case", "-i")
    fixed_strings: bool = switch("the pattern is plain text", "-F")
    limit: int = option(f"only the latest so many lines, at most {MAX_MATCHES}", default=1000, metavar="N")


@dataclass(kw_only=True)
class GrepMatch:
    """A line of output that matches."""

    session: str = documented_field("the session's name")
    pane: str = documented_field("the pane, as a TARGET")
    time: float | None = documented_field("when it was printed, as Unix time; null if that is no longer known")
    line: str = documented_field("the line; of a very long one, the part around the match")
    command: str | None = documented_field("the shell command or the pane's program that printed it, if known")
    cursor: int = documented_field("the place just after it, for `capture --at` and `read --cursor`")


@dataclass(kw_only=True)
class GrepResult:
    """The lines that match, oldest first."""

    matches: list[GrepMatch] = documented_field("the lines")
    more: bool = documented_field("whether the limit left earlier ones out", default=False)
    dropped_bytes: int = documented_field("earlier output that the journals no longer hold", default=0)


def clock(at: float | None) -> str:
    """A Unix time in the server's time zone, as ISO 8601."""
    return "-" if at is None else datetime.fromtimestamp(at).astimezone().isoformat(timespec="milliseconds")


def _show_grep(request: GrepRequest, result: GrepResult) -> CliOutput:
    out = "".join([f"{match.session} {clock(match.time)} {match.line}\n" for match in result.matches])
    err = ""
    if result.more:
        err = f"shimux: these are only the latest {len(result.matches)} lines; see --limit\n"
    elif result.dropped_bytes:
        err = f"shimux: {result.dropped_bytes} bytes of earlier output were dropped, and not searched\n"
    return CliOutput(out, err, 0 if result.matches else 1)


def _without_server(request: GrepRequest) -> GrepResult:
    if request.targets:
        raise ShimuxError(ErrorCode.NOT_FOUND, f"no session {request.targets[0]!r}; there are none")
    return GrepResult(matches=[])


@operation(
    "grep",
    Group.OUTPUT,
    Effect.READ,
    errors=(*TARGET_ERRORS, ErrorCode.PATTERN_TOO_SLOW),
    show=_show_grep,
    without_server=_without_server,
)
async def grep(context: OperationContext, request: GrepRequest) -> GrepResult:
    """Search the output of all sessions, ended ones too, and print the session, time and line of each match.

    Lines are those of `read`. A session stands for all its panes. The exit status is 1 if no line matches.
    """
    from shimux.operations.output.grep_runner import search

    if not 1 <= request.limit <= MAX_MATCHES:
        raise ShimuxError(ErrorCode.USAGE, f"the limit must be 1 to {MAX_MATCHES}")
    return await search(context, request, _panes(context, request.targets))


def _panes(context: OperationContext, targets: list[str]) -> dict[Pane, Session]:
    if not targets:
        return {pane: session for session in context.world.sessions.values() for pane in session.panes}
    return {
        pane: found.session
        for found in map(context.resolve, targets)
        for pane in ([found.pane] if found.names_pane else found.session.panes)
    }
