"""`export`. The server only hands over the content; the caller's process renders and writes the file."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from shimux.operations.declare import (
    TARGET_ERRORS,
    CliOutput,
    Effect,
    Group,
    OutputFile,
    documented_field,
    local_operation,
    operation,
    option,
    target_argument,
)
from shimux.operations.output.screenshot import ContentRequest, write
from shimux.render.asciicast import Moment, Recording, render_asciicast
from shimux_core.base.error_codes import ErrorCode

if TYPE_CHECKING:
    from shimux.operations.context import CallerInfo, LocalContext, OperationContext

_PART_BYTES = 1 << 20
_PART_MOMENTS = 2000


@dataclass(kw_only=True)
class RecordingRequest:
    target: str | None = target_argument(optional=True)
    before: int | None = option("the offset at which a later part began", metavar="N")


@operation("export-recording", Group.INTERNAL, Effect.READ, errors=TARGET_ERRORS)
async def export_recording(context: OperationContext, request: RecordingRequest) -> Recording:
    """The last part of the retained output, with its times. All of it at once would hold up other clients."""
    pane, name = context.pane(request.target), context.session(request.target).name
    await pane.terminal.catch_up()
    journal = pane.terminal.journal
    timeline = journal.timeline()
    end = journal.end if request.before is None else request.before
    start = max(end - _PART_BYTES, journal.start)
    if (earlier := timeline.count_before(end) - _PART_MOMENTS) > 0:
        start = max(start, timeline[earlier].offset)
    ticks = timeline.between(start, end + (request.before is None))
    output = journal.read(start, end - start) if start < end else b""
    term = pane.launch.env.get("TERM", "xterm-256color")
    return Recording(output, [Moment(*tick) for tick in ticks], name, term, f"%{pane.id}", timeline[0].offset)


@dataclass
class PanePast:
    """What a trace page shows besides the output. The rows are those of `activity.past` and `activity.events`."""

    steps: list[Any]
    last: list[Any]
    """A snapshot of the screen as it is."""
    events: list[Any]


@operation("export-past", Group.INTERNAL, Effect.READ, errors=TARGET_ERRORS)
async def export_past(context: OperationContext, request: ContentRequest) -> PanePast:
    """A pane's resizes, snapshots, inputs, waits and commands."""
    from shimux_core.activity.events import PaneEvent
    from shimux_core.activity.past import SNAPSHOT, Step, pack

    terminal = context.pane(request.target).terminal
    activity = context.server.activity.of(terminal)
    await terminal.catch_up()
    events = activity.events.all()
    for command in activity.shell.commands():
        event = PaneEvent(command.output_start, command.started_at, "command", command.line or "", "running")
        if command.ended_at is not None:
            event = event._replace(
                offset=command.output_end or command.output_start,
                at=command.ended_at,
                outcome="ended" if command.exit_code is None else f"status {command.exit_code}",
                failed=bool(command.exit_code),
                seconds=command.ended_at - command.started_at,
            )
        events.append(event)
    if ending := terminal.exit:
        events.append(PaneEvent(terminal.offset, ending.at, "exit", f"status {ending.status}", "", ending.status != 0))
    last = Step(terminal.offset, time.time(), *terminal.size, SNAPSHOT, [], pack(terminal.screen))
    return PanePast([*activity.screen_log.steps], [*last], [*events])


def _whole_recording(context: LocalContext, target: str | None) -> Recording:
    """Newest part first, so that output which is dropped meanwhile leaves no gap."""
    parts = [context.call(export_recording, RecordingRequest(target=target))]
    while start := parts[-1].moments[0].offset:
        part = context.call(export_recording, RecordingRequest(target=parts[0].pane, before=start))
        if not part.moments:
            break
        parts.append(part)
    parts.reverse()
    moments = [moment for part in parts for moment in part.moments]
    return replace(parts[0], output=b"".join([part.output for part in parts]), moments=moments)


@dataclass(kw_only=True)
class ExportRequest:
    target: str | None = target_argument(optional=True)
    output: str | None = option(
        "the file, ending in .cast or .html; without one the recording is the result",
        "-o",
        metavar="FILE",
        complete="file",
    )
    format: Literal["cast", "html"] | None = option("the kind of recording, if the file's name does not tell")


@dataclass(kw_only=True)
class ExportResult:
    """An asciicast or a trace page, or the file that holds it."""

    path: str | None = documented_field("the file that was written")
    duration: float = documented_field("in seconds")
    dropped_bytes: int = documented_field("output before the recording that the journal no longer holds")
    untimed_bytes: int = documented_field("output at its start whose times are no longer held; it plays all at once")
    text: str | None = documented_field("the recording, if no file was named")


def _show_export(request: ExportRequest, result: ExportResult) -> CliOutput:
    err = f"shimux: {result.dropped_bytes} bytes of earlier output were dropped\n" if result.dropped_bytes else ""
    if result.untimed_bytes:
        err += f"shimux: the times of the first {result.untimed_bytes} bytes were dropped, so they play all at once\n"
    return CliOutput(result.text or f"{result.path}\n", err)


def _save_export(caller: CallerInfo, request: ExportRequest, result: ExportResult) -> None:
    if path := write(caller, request.output, (result.text or "").encode()):
        result.path, result.text = path, None


def _format(request: ExportRequest) -> Literal["cast", "html"]:
    return request.format or ("html" if (request.output or "").lower().endswith((".html", ".htm")) else "cast")


@local_operation(
    "export",
    Group.OUTPUT,
    Effect.WRITE,
    errors=(*TARGET_ERRORS, ErrorCode.CANNOT_WRITE),
    show=_show_export,
    output_file=OutputFile(lambda request: replace(request, output=None, format=_format(request)), _save_export),
)
def export(context: LocalContext, request: ExportRequest) -> ExportResult:
    """Write the retained output, with its timing, as an asciicast or as a page to open in a browser.

    The page needs no other file. It has a timeline of the screens, inputs, waits and commands. Typed text is on it only
    if the program showed it.
    """
    recording = _whole_recording(context, request.target)
    if _format(request) == "html":
        from shimux.operations.output.trace import render_trace

        data = render_trace(recording, context.call(export_past, ContentRequest(target=recording.pane)))
    else:
        data = render_asciicast(recording)
    path = write(context, request.output, data)
    dropped = recording.moments[0].offset
    return ExportResult(
        path=path,
        duration=recording.duration,
        dropped_bytes=dropped,
        untimed_bytes=max(recording.timed_from - dropped, 0),
        text=None if path else data.decode(),
    )
