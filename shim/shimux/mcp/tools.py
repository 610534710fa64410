"""The tools. Each takes its arguments from an operation's request; `describe` and `call` reach all other operations."""

import dataclasses
import functools
import json
import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from shimux.api import schemas, verbs
from shimux.api.caller import time_limit
from shimux.mcp.access import Access
from shimux.mcp.wording import NOT_FOR_TOOLS, in_tool_terms
from shimux.operations import registry
from shimux.operations.declare import Effect, documented_field
from shimux.operations.input import keys
from shimux.operations.output import capture, read, screenshot, wait
from shimux.operations.output.exec import execute
from shimux.operations.registry import AnyOperation
from shimux.operations.sessions import manage, start
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Json = dict[str, Any]
W = TypeVar("W", bound=wait.WaitFields)

MAX_TEXT = 20_000
"""Characters in one field of a result."""
LONG_FIELDS = ("output", "text", "before", "screen")
_SETTLE_SECONDS, _SETTLE_TIMEOUT = 0.2, 1.5
_PLAIN_WORDS = re.compile(r"[\w@%+=:,./ -]*")
_SHELL_WORDS = (".", ":", "cd", "command", "eval", "exec", "exit", "export", "read", "set", "ulimit", "umask")
_WAIT_FIELDS = [field.name for field in dataclasses.fields(wait.WaitOptions)]


@dataclass(kw_only=True)
class StartArguments(start.StartOptions):
    """The arguments of the `start` tool."""

    command: list[str] | str = documented_field(
        "a command line for sh, or a list of the program and its exact arguments; omit it for a shell", default=[]
    )
    cwd: str | None = documented_field("where it starts", default=None)
    clean: bool = documented_field("without a command: the shell reads no start-up files", default=False)


@dataclass(kw_only=True)
class SendArguments(keys.InputRequest):
    """The arguments of the `send` tool."""

    text: str | None = documented_field("exact text to type", default=None)
    enter: bool = documented_field("press Enter after the text", default=False)
    paste: bool = documented_field(
        "send the text as a paste; by default only text with newlines or tabs", default=False
    )
    as_keys: bool = documented_field("send the text as keys, even its newlines and tabs", default=False)
    delay: float | None = documented_field("send the text as keys, with this many seconds between them", default=None)
    force: bool = documented_field("type even into a question of a new shell's start-up files", default=False)
    keys: list[str] = documented_field("keys to press after any text, such as escape, ctrl+c, up, f5 or q", default=[])


@dataclass(kw_only=True)
class DescribeArguments:
    """The arguments of the `describe` tool."""

    operation: str | None = documented_field("omit it to list them all", default=None)


@dataclass(kw_only=True)
class CallArguments:
    """The arguments of the `call` tool."""

    operation: str = documented_field("as `describe` names it")
    input: Json = documented_field("as its input_schema says", default={})


@dataclass(frozen=True)
class Tool:
    """One MCP tool and the operation behind it."""

    name: str
    description: str
    arguments: type
    operation: AnyOperation | None
    """The one whose effect it has; None if that depends on the arguments."""
    run: Callable[[Any], Awaitable[Any]]
    reads_only: bool = False
    result: Any = None
    """The type of its result, if that is not the operation's."""

    @functools.cached_property
    def input_schema(self) -> Json:
        schema = schemas.input_schema(self.arguments)
        schema["properties"] = {key: value for key, value in schema["properties"].items() if key not in NOT_FOR_TOOLS}
        for field in schema["properties"].values():
            field["description"] = in_tool_terms(field.get("description", ""), self.operation)
        return schema

    @functools.cached_property
    def output_schema(self) -> Json | None:
        """None for a picture. Nothing is required, since results leave out nulls and an error has other fields."""
        if self.operation is screenshot.screenshot:
            return None
        if self.operation is None or self.result is dict:
            return {"type": "object"}
        schema: Json = _without_required(schemas.output_schema(self.operation))
        if schema.get("type") != "object":
            shared = {"$defs": schema.pop("$defs")} if "$defs" in schema else {}
            schema = {"type": "object", "properties": {"result": schema}, **shared}
        for field in schema["properties"].values():
            if "description" in field:
                field["description"] = in_tool_terms(field["description"], self.operation)
        if schema["properties"].keys() & LONG_FIELDS:
            schema["properties"]["clipped"] = {"type": "boolean", "description": "the middle of a text was left out"}
        return schema


class Toolbox:
    """The MCP tools that one Access allows, called by name."""

    def __init__(self, access: Access, reader: str) -> None:
        """`reader` is the name under which `read` keeps its place."""
        self._access, self._reader = access, reader
        tools = [
            Tool(
                "start",
                "Start a program, or a shell, in a terminal session that stays up, and return its name and screen. "
                "Give wait_for to return when it is ready. A command already running in that directory is reused.",
                StartArguments,
                start.run,
                self._start,
            ),
            Tool(
                "send",
                "Type text and press keys in a session, then return the screen. Give wait_for, wait_gone or wait_exit "
                "to return when that happens; the echo of the input never matches. For shell commands prefer exec.",
                SendArguments,
                keys.type_text,
                self._send,
            ),
            self._plain(
                "exec",
                execute,
                "Run a command or script in a session's shell, and return just its output and exit_code. The shell "
                "keeps its directory, variables and functions. If it is busy, nothing is typed. After a timeout or a "
                "question the command goes on: answer with send, and get the rest with resume.",
            ),
            Tool(
                "wait",
                "Wait for text, silence, or the end of a command or the program, and return the screen. pattern is "
                "looked for in the output since the last input, so it may have come before this call; the echo of "
                "that input never matches. met is false after a timeout, or if the program ends or asks a question.",
                wait.WaitRequest,
                wait.wait,
                self._wait,
            ),
            self._plain("capture", capture.capture),
            Tool("read", _help(read.read), read.ReadRequest, read.read, self._read),
            Tool(
                "screenshot",
                "A picture of a session's screen, for when colours or layout matter.",
                screenshot.FrameRequest,
                screenshot.screenshot,
                self._screenshot,
                reads_only=True,
            ),
            self._plain(
                "ls", manage.ls, "List the sessions, oldest first. Ended ones stay for a day, or until killed."
            ),
            self._plain("kill", manage.kill),
            Tool(
                "describe",
                "List all operations (restart, resize, click, marks, agents, projects...), or give one's schemas.",
                DescribeArguments,
                verbs.api_describe,
                self._describe,
                result=dict,
            ),
            Tool("call", "Call any operation that `describe` lists.", CallArguments, None, self._call),
        ]
        self.tools = {
            tool.name: tool for tool in tools if tool.reads_only or not tool.operation or access.allows(tool.operation)
        }

    def only_reads(self, tool: Tool) -> bool:
        """Any other tool may destroy things, since what it starts or types can be any command."""
        return (
            tool.reads_only or self._access.read_only or bool(tool.operation and tool.operation.effect is Effect.READ)
        )

    async def call(self, name: str, arguments: Json) -> Json:
        """A wait that is not met is a result like any other."""
        if (tool := self.tools.get(name)) is None:
            raise ShimuxError(ErrorCode.USAGE, f"no tool is named {name!r}; there are: {', '.join(self.tools)}")
        fields = [one for one in codec.field_names(tool.arguments) if one not in NOT_FOR_TOOLS]
        if unknown := arguments.keys() - fields:
            raise ShimuxError(ErrorCode.USAGE, f"unknown field {min(unknown)!r}; the fields are: {', '.join(fields)}")
        operation = registry.find(str(arguments.get("operation"))) if name == "call" else tool.operation
        try:
            given: Any = codec.from_json(tool.arguments, arguments, strict=True)
            with time_limit(given.input.get("timeout") if name == "call" else getattr(given, "timeout", None)):
                result = codec.to_json(await tool.run(given))
        except ShimuxError as error:
            # A refusal names the option that the server was started with, which is no field.
            message = error.message if error.code == ErrorCode.FORBIDDEN else in_tool_terms(error.message, operation)
            raise ShimuxError.relayed(error.code, message) from None
        if isinstance(result, dict) and isinstance(result.get("message"), str):
            result["message"] = in_tool_terms(result["message"], operation)
        presented: Json = _presented(result if isinstance(result, dict) else {"result": result})
        if name == "ls" and (lost := await self._access.lost_sessions()):
            presented["message"] = f"lost sessions, which `call` brings back with operation restore: {', '.join(lost)}"
        return presented

    def _plain(self, name: str, operation: AnyOperation, description: str = "") -> Tool:
        """The help of a verb that speaks of exit statuses or of other machines does not suit a tool."""
        return Tool(
            name,
            description or _help(operation),
            operation.request_type,
            operation,
            lambda q: self._access.call(operation, q),
        )

    async def _start(self, arguments: StartArguments) -> start.Started:
        fields = dict(vars(arguments))
        if isinstance(arguments.command, str):
            fields["command"] = _argv(arguments.command)
        if fields["command"]:
            if fields.pop("clean"):
                raise ShimuxError(ErrorCode.USAGE, "clean is for a shell; leave out command")
            started = await self._access.call(start.run, start.RunRequest(**fields))
            return await self._with_screen(started, started.id)
        del fields["command"]
        shell = await self._access.call(start.new, start.NewRequest(**fields))
        return await self._with_screen(shell, shell.id)

    async def _send(self, arguments: SendArguments) -> keys.InputResult:
        from shimux_core.keys import parse_native_key

        if arguments.text is None and not arguments.keys and not arguments.enter:
            raise ShimuxError(ErrorCode.USAGE, "give text, keys or enter")
        # Checked here too, so that no text is typed ahead of a mistake in the rest.
        if unknown := [key for key in arguments.keys if parse_native_key(key, any_case=True) is None]:
            raise ShimuxError(
                ErrorCode.USAGE, f"{unknown[0]!r} is not a key; use names such as enter, escape, up and ctrl+c"
            )
        wait.plan_wait(arguments)
        where = _shared(arguments, keys.InputRequest, but=_WAIT_FIELDS)
        then = {name: getattr(arguments, name) for name in _WAIT_FIELDS}
        if arguments.text is not None or arguments.enter:
            last = {} if arguments.keys else then
            how = _shared(arguments, keys.TypeRequest, but=[*_WAIT_FIELDS, "text", "keys"])
            typing = keys.TypeRequest(text=arguments.text or "", keys=arguments.as_keys, **how, **last)
            result = await self._access.call(keys.type_text, typing)
            if not (arguments.keys and result.sent):
                return await self._with_screen(result, arguments.target)
        result = await self._access.call(keys.press, keys.PressRequest(keys=arguments.keys, **where, **then))
        return await self._with_screen(result, arguments.target)

    async def _with_screen(self, result: W, target: str) -> W:
        """With no wait asked for, the screen once the program has had a moment to answer."""
        if result.screen is None:
            settle = wait.WaitRequest(target=target, idle=True, idle_time=_SETTLE_SECONDS, timeout=_SETTLE_TIMEOUT)
            try:
                settled = await self._access.call(wait.wait, settle)
                result.screen, result.exit_code = settled.screen, settled.exit_code
            except ShimuxError as error:
                # The input may have closed a pane that was made by `tmux`.
                if error.code != ErrorCode.NOT_FOUND:
                    raise
        return result

    async def _wait(self, request: wait.WaitRequest) -> wait.WaitResult:
        if request.next:
            request.reader = self._reader
        return await self._access.call(wait.wait, request)

    async def _read(self, request: read.ReadRequest) -> read.ReadResult:
        # Less than MAX_TEXT, because a page runs on to the end of its line.
        request.max_bytes = min(request.max_bytes or MAX_TEXT, MAX_TEXT * 3 // 4)
        if not (request.all or request.since_mark is not None or request.cursor is not None):
            request.reader = self._reader
        return await self._access.call(read.read, request)

    async def _screenshot(self, request: screenshot.FrameRequest) -> screenshot.ScreenshotResult:
        picture = screenshot.ScreenshotRequest(**vars(request))
        return await self._access.call(screenshot.screenshot, picture, changes_nothing=True)

    async def _describe(self, arguments: DescribeArguments) -> Any:
        if arguments.operation is not None:
            return await self._access.call(verbs.api_describe, verbs.DescribeRequest(operation=arguments.operation))
        return {
            one.name: f"[{one.effect.value}] {one.summary}" for one in registry.public() if self._access.allows(one)
        }

    async def _call(self, arguments: CallArguments) -> Any:
        operation = schemas.named(arguments.operation)
        return await self._access.call(operation, schemas.request_from(operation, arguments.input))


def _shared(arguments: Any, request_type: type, but: Collection[str]) -> Json:
    """The arguments that the request has too."""
    names = codec.field_names(request_type)
    return {name: value for name, value in vars(arguments).items() if name in names and name not in but}


def _help(operation: AnyOperation) -> str:
    return in_tool_terms(operation.help, operation)


def _without_required(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _without_required(value) for key, value in schema.items() if key != "required"}


def _argv(line: str) -> list[str]:
    """Plain words need no shell, so a missing program is an error, and the same command as a list is reused."""
    words = line.split()
    if not words or (_PLAIN_WORDS.fullmatch(line) and "=" not in words[0] and words[0] not in _SHELL_WORDS):
        return words
    return ["/bin/sh", "-c", line]


def _presented(result: Any) -> Any:
    """Without nulls or undecodable bytes, and with long text clipped."""
    if isinstance(result, str):
        return result.encode(errors="replace").decode()
    if isinstance(result, list):
        return [_presented(item) for item in result]
    if not isinstance(result, dict):
        return result
    shown = {key: _presented(value) for key, value in result.items() if value is not None or key == "exit_code"}
    for key in LONG_FIELDS:
        if isinstance(text := shown.get(key), str) and (excess := len(text) - MAX_TEXT) > 0:
            cursor = shown.setdefault("cursor", 0) if key == "output" else 0
            notice = f"[{excess} characters left out; `read` with cursor={cursor} pages through the whole output]"
            shown[key] = f"{text[: MAX_TEXT // 4]}\n{notice}\n{text[MAX_TEXT // 4 + excess :]}"
            shown["clipped"] = True
    return shown


def as_text(result: Json) -> str:
    """The small fields as JSON, and then each long one as it is, which a model reads better than escapes."""
    long = {key: result[key] for key in LONG_FIELDS if isinstance(result.get(key), str)}
    facts = json.dumps({key: value for key, value in result.items() if key not in long}, ensure_ascii=False)
    return "\n".join([facts, *(f"--- {key} ---\n{text}" for key, text in long.items())])
