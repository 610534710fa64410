"""How an operation is declared.

    @dataclass(kw_only=True)
    class RenameRequest:
        target: str = target_argument()
        name: str = argument("the new name")

    def _show(request: RenameRequest, result: SessionInfo) -> CliOutput:
        return CliOutput(out=result.name + "\\n")

    @operation("rename", Group.SESSIONS, Effect.WRITE, errors=TARGET_ERRORS, show=_show)
    def rename(context: OperationContext, request: RenameRequest) -> SessionInfo:
        '''Give a session another name.

        Further paragraphs appear in `help rename`, `api describe` and the MCP tool.
        '''

A handler may be `async`. It fails by raising ShimuxError; the code "usage" gives exit status 2, "timeout" 124 and any
other 1. A name with a dot ("server.stop") is two words on the command line. Requests and results are dataclasses of
what `shimux_core.base.codec` can carry; `--json` prints the result.

Each verb has a row in `registry`. The client imports verb modules too (for help, the library and MCP), so they
import the server's machinery only under TYPE_CHECKING or inside functions.
"""

from __future__ import annotations

import dataclasses
import functools
import inspect
import math
import re
import sys
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar, get_type_hints, overload

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import CallerInfo, LocalContext, OperationContext

Q = TypeVar("Q")
R = TypeVar("R")

TARGET_ERRORS = (ErrorCode.NOT_FOUND, ErrorCode.AMBIGUOUS)
Completion = Literal["target", "file", "directory", "verb", "operation"]


class Effect(Enum):
    """What an operation may change. Only READ is allowed by `mcp serve --read-only`."""

    READ = "read"
    WRITE = "write"
    DESTRUCTIVE = "destructive"


class Group(Enum):
    """The heading under which `help` lists an operation."""

    SESSIONS = "Sessions"
    INPUT = "Input"
    OUTPUT = "Output and waiting"
    FILES = "Files and projects"
    AGENTS = "Agents"
    PROGRAMS = "From other programs"
    SERVER = "Server"
    SETUP = "Set-up"
    INTERNAL = "Internal"
    """The server's half of a local operation; listed nowhere."""


class Scope(Enum):
    """Which sessions an operation reaches. `mcp serve --own-sessions` decides by it."""

    STARTS = "starts"
    """The one that it starts, which the request's `name` names."""
    LISTS = "lists"
    """All, but only to list them: the result is a list of sessions, or has `keep_sessions`."""
    TARGETS = "targets"
    """Those that its target fields name. The default for a request that has any."""
    NONE = "none"
    ANY = "any"
    """Any session, or the caller's files. The default for other requests."""


@dataclass(frozen=True)
class OutputFile:
    """The file that an operation writes for its caller. With `--host` it is written on the caller's machine."""

    without_file: Callable[[Any], Any]
    """Turns a request into one whose result holds the content."""
    save: Callable[[CallerInfo, Any, Any], None]
    """Given the first request and that result, moves the content to the file, if one was named."""


class CliOutput(NamedTuple):
    """A result as the command line gives it. With `--json` only the status is used."""

    out: str | bytes = ""
    err: str = ""
    status: int = 0


@dataclass(frozen=True)
class CliSyntax:
    """How a field is written on the command line."""

    positional: bool
    flags: tuple[str, ...] = ()
    metavar: str | None = None
    const: Any = None
    duration: bool = False
    complete: Completion | None = None
    takes_flags: bool = False
    is_target: bool = False


def argument(
    help: str,
    *,
    default: Any = dataclasses.MISSING,
    metavar: str | None = None,
    complete: Completion | None = None,
    is_target: bool = False,
) -> Any:
    """A positional field. A `list[str]` takes the remaining words, those after `--` too; `default=[]` allows none."""
    return _field(help, default, CliSyntax(True, metavar=metavar, complete=complete, is_target=is_target))


def target_argument(*, optional: bool = False) -> Any:
    """The TARGET of a verb. Optional (`str | None`) for verbs that only read: it is then the caller's own pane."""
    help = "a session's name or id, a unique prefix of one (=NAME is exact), a pane (%3, dev:1.0), or . for your own"
    return argument(
        help, default=None if optional else dataclasses.MISSING, metavar="TARGET", complete="target", is_target=True
    )


def option(
    help: str,
    *flags: str,
    default: Any = None,
    metavar: str | None = None,
    const: Any = None,
    duration: bool = False,
    complete: Completion | None = None,
    takes_flags: bool = False,
    is_target: bool = False,
) -> Any:
    """A field given by a flag: `--field-name`, and any of `flags`; a long one among these replaces `--field-name`.

    A `bool` is a switch, a `list[str]` repeats, a `dict[str, str]` repeats as K=V and a `Literal` offers its choices.
    With `const` the value may be left out. With `duration` it is seconds, written as 500ms, 30s or 2m.
    `default=dataclasses.MISSING` makes the flag required. With `takes_flags` the value may look like a flag.
    """
    return _field(help, default, CliSyntax(False, flags, metavar, const, duration, complete, takes_flags, is_target))


def switch(help: str, *flags: str) -> Any:
    return option(help, *flags, default=False)


def documented_field(help: str, *, default: Any = dataclasses.MISSING) -> Any:
    """A field with help but no command-line syntax: one of a result, or one that only programs give."""
    return _field(help, default, None)


def _field(help: str, default: Any, syntax: CliSyntax | None) -> Any:
    metadata = {"description": help, "syntax": syntax}
    if isinstance(default, list | dict):
        return dataclasses.field(default_factory=default.copy, metadata=metadata)
    return dataclasses.field(default=default, metadata=metadata)


def parse_duration(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+)(ms|s|m|h|d|)", text)
    if not match:
        raise ShimuxError(ErrorCode.USAGE, f"{text!r} is not a duration; write 500ms, 30s, 2m or a number of seconds")
    return float(match[1]) * {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "": 1}[match[2]]


@dataclass(kw_only=True)
class Nothing:
    """The request of an operation that takes no input."""


def _has_stdin_switch(request: Any) -> bool:
    return vars(request).get("stdin") is True


@dataclass(frozen=True)
class Operation(Generic[Q, R]):
    """A verb's declaration, from which the command line, API, library and MCP are derived."""

    name: str
    group: Group
    effect: Effect
    handler: Callable[[Any, Q], Any]
    errors: tuple[ErrorCode, ...]
    show: Callable[[Q, R], CliOutput] | None
    local: bool = False
    """Runs in the caller's process, with a LocalContext."""
    starts_server: bool = False
    without_server: Callable[[Q], R] | None = None
    """The answer when no server runs; without one, that is an error."""
    repeatable: bool = False
    """The handler calls `resume_from` before its first effect, so the loss of a server never leaves it in doubt."""
    receipt: Callable[[Q, R], tuple[Operation[Any, Any], Any] | None] | None = None
    """The call that tells the server a result has been handed on. A client that dies sooner has consumed nothing."""
    scope: Scope | None = None
    """As declared; `effective_scope` fills in the default."""
    output_file: OutputFile | None = None
    reads_stdin: Callable[[Q], bool] = _has_stdin_switch
    attaches: Callable[[Q, Mapping[str, str]], bool] | None = None
    """Whether a request, from a caller with this environment, takes over the caller's terminal if there is one."""

    @property
    def effective_scope(self) -> Scope:
        return self.scope or (Scope.TARGETS if self.target_fields else Scope.ANY)

    @functools.cached_property
    def target_fields(self) -> tuple[str, ...]:
        fields = dataclasses.fields(self.request_type)  # type: ignore[arg-type]
        return tuple(field.name for field in fields if (syntax := field.metadata.get("syntax")) and syntax.is_target)

    def targets(self, request: Q) -> list[str | None]:
        """The values of the target fields, with None for an optional one that was left out."""
        values = [getattr(request, name) for name in self.target_fields]
        return [target for value in values for target in (value if isinstance(value, list | tuple) else [value])]

    @property
    def in_client(self) -> bool:
        """Whether the client calls it and prints its result, rather than passing on the command line."""
        return self.local or self.receipt is not None

    @property
    def words(self) -> list[str]:
        return self.name.split(".")

    @property
    def help(self) -> str:
        return inspect.cleandoc(self.handler.__doc__ or "")

    @property
    def summary(self) -> str:
        return " ".join(self.help.partition("\n\n")[0].split())

    @functools.cached_property
    def request_type(self) -> type[Q]:
        request_type: type[Q] = self._hint(list(self.handler.__annotations__)[1])
        return request_type

    @functools.cached_property
    def result_type(self) -> Any:
        return self._hint("return")

    def _hint(self, name: str) -> Any:
        holder = type("Holder", (), {"__annotations__": {name: self.handler.__annotations__[name]}})
        return get_type_hints(holder, vars(sys.modules[self.handler.__module__]))[name]

    def cli_output(self, request: Q, result: R) -> CliOutput:
        return self.show(request, result) if self.show else CliOutput()

    def check(self, request: Any) -> None:
        """Refuses what a field's type lets through but no operation can use."""
        for field in dataclasses.fields(request):
            syntax, value = field.metadata.get("syntax"), getattr(request, field.name)
            if syntax and syntax.duration and value is not None and not 0 <= value < math.inf:
                raise ShimuxError(ErrorCode.USAGE, f"{field.name} must be a number of seconds, 0 or more")


@dataclass(frozen=True)
class _Declaration:
    name: str
    group: Group
    effect: Effect
    _: dataclasses.KW_ONLY
    errors: tuple[ErrorCode, ...] = ()
    show: Callable[[Any, Any], CliOutput] | None = None
    scope: Scope | None = None
    output_file: OutputFile | None = None
    reads_stdin: Callable[[Any], bool] = _has_stdin_switch
    attaches: Callable[[Any, Mapping[str, str]], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class operation(_Declaration):
    """Declares an operation that runs in the server."""

    starts_server: bool = False
    without_server: Callable[[Any], Any] | None = None
    repeatable: bool = False
    receipt: Callable[[Any, Any], tuple[Operation[Any, Any], Any] | None] | None = None

    @overload
    def __call__(self, handler: Callable[[OperationContext, Q], Coroutine[Any, Any, R]]) -> Operation[Q, R]: ...
    @overload
    def __call__(self, handler: Callable[[OperationContext, Q], R]) -> Operation[Q, R]: ...
    def __call__(self, handler: Callable[[OperationContext, Q], Any]) -> Operation[Q, Any]:
        return Operation(handler=handler, **vars(self))


@dataclass(frozen=True)
class local_operation(_Declaration):
    """Declares an operation that runs in the caller's process: it renders, writes the caller's files or is slow."""

    def __call__(self, handler: Callable[[LocalContext, Q], R]) -> Operation[Q, R]:
        return Operation(handler=handler, local=True, **vars(self))
