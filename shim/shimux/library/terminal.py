"""One session, or one pane, from Python."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any, Literal, Self, TypedDict, TypeVar, Unpack

from shimux.api.caller import ApiCaller, complete
from shimux.library.errors import WaitError, WaitTimeout, framed
from shimux.library.locator import AsyncLocator, Locator
from shimux.library.selection import Pattern
from shimux.library.settings import settings
from shimux.library.sync_or_async import Awaiting, Blocking, sync_or_async
from shimux.operations.declare import Operation
from shimux.operations.input import mouse
from shimux.operations.input.keys import InputResult, press, send, type_text
from shimux.operations.output import capture, wait
from shimux.operations.output.cells import ScreenCells, cells
from shimux.operations.output.exec import ExecRequest, ExecResult, execute
from shimux.operations.output.export import export
from shimux.operations.output.read import ReadRequest, ReadResult, read
from shimux.operations.output.screenshot import screenshot
from shimux.operations.output.wait import WaitFields, WaitResult
from shimux.operations.server import lifecycle
from shimux.operations.server.lifecycle import SessionStatus
from shimux.operations.sessions import manage, start
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

R = TypeVar("R")
W = TypeVar("W", bound=WaitFields)

_INLINE_FLAGS = {re.ASCII: "a", re.IGNORECASE: "i", re.DOTALL: "s", re.VERBOSE: "x"}


class _Waiting(TypedDict, total=False):
    """The keywords of every wait for a pattern."""

    alternatives: Sequence[Pattern]
    fail_on: Pattern | Sequence[Pattern]
    screen: bool
    print: Literal["screen", "new", "none"]
    keep_waiting: bool
    timeout: float


class SearchOptions(_Waiting, total=False):
    """The keywords of `wait_for`."""

    new: bool
    since_mark: str
    cursor: int


class WaitArguments(_Waiting, total=False):
    """What to wait for after acting, in the same call."""

    wait_for: Pattern
    wait_gone: Pattern
    wait_idle: bool
    wait_exit: bool
    wait_port: int


class InputOptions(WaitArguments, total=False):
    """The keywords of the methods that send input."""

    unless_typing: bool


class TextOptions(InputOptions, total=False):
    """The keywords of `send`."""

    force: bool


class TypeOptions(TextOptions, total=False):
    """The keywords of `type`."""

    paste: bool
    keys: bool
    delay: float


class ExecOptions(TypedDict, total=False):
    """The keywords of `exec`."""

    timeout: float
    on_timeout: Literal["continue", "interrupt"]
    resume: bool
    no_stdin: bool
    keep_waiting: bool
    assume_shell: bool


def as_fields(options: WaitArguments | dict[str, Any]) -> dict[str, Any]:
    """A request's fields. If any pattern is compiled, all of them become the text of regular expressions."""
    fields: dict[str, Any] = dict(options)
    single = {name: fields[name] for name in ("pattern", "gone", "wait_for", "wait_gone") if name in fields}
    several = {name: _listed(fields[name]) for name in ("alternatives", "fail_on") if name in fields}
    patterns = [*single.values(), *(pattern for listed in several.values() for pattern in listed)]
    if not any(isinstance(pattern, re.Pattern) for pattern in patterns):
        return fields | several
    fields |= {name: _expression(pattern) for name, pattern in single.items()}
    return fields | {name: list(map(_expression, listed)) for name, listed in several.items()} | {"regex": True}


def _listed(patterns: Pattern | Sequence[Pattern]) -> list[Pattern]:
    return [patterns] if isinstance(patterns, str | re.Pattern) else list(patterns)


def _expression(pattern: Pattern) -> str:
    if isinstance(pattern, str):
        return re.escape(pattern.replace("\r\n", "\n"))
    flags = "".join(letter for flag, letter in _INLINE_FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern


def met(result: W) -> W:
    if result.met is False:
        error = WaitTimeout if result.outcome == "timeout" else WaitError
        code = ErrorCode(result.outcome or "timeout")
        raise error(code, result.message or "", result.screen or "", result.exit_code, result.output or "")
    return result


class _Terminal:
    """A wait that is not met raises WaitTimeout or WaitError, with the screen in its message."""

    def __init__(self, caller: ApiCaller, target: str, name: str, *, launched: bool) -> None:
        self.target = target
        """What names it to `Client` methods and on the command line."""
        self.name = name
        self._caller, self._launched = caller, launched
        self._cursor = 0

    def __repr__(self) -> str:
        return f"<{self.__class__.__name__} {self.name!r} at {self._caller.socket_path}>"

    async def _call(self, operation: Operation[Any, R], **fields: Any) -> R:
        timeout = fields.pop("timeout", None)
        timeout = settings.timeout if timeout is None else timeout
        if timeout is not None and hasattr(operation.request_type, "timeout"):
            fields["timeout"] = timeout
        return await self._caller.perform(operation, operation.request_type(target=self.target, **as_fields(fields)))

    async def _input(self, operation: Operation[Any, InputResult], **fields: Any) -> InputResult:
        return met(await self._call(operation, **fields))

    async def _kill(self) -> None:
        await self._caller.perform(manage.kill, manage.KillRequest(targets=[self.target]))

    async def _leave(self, error: BaseException | None) -> None:
        if error and not isinstance(error, WaitError) and "--- screen ---" not in str(error):
            with contextlib.suppress(ShimuxError):
                error.add_note(f"{self.name}:\n{framed((await self._call(capture.capture)).text)}")
        if isinstance(error, Exception) and settings.test:
            with contextlib.suppress(ShimuxError):
                await self._call(export, output=(path := settings.test.trace_path(self.name)))
                error.add_note(f"Trace: {path}")
        try:
            if self._launched:
                await self._kill()
        except ShimuxError as failure:
            if failure.code != ErrorCode.NOT_FOUND:
                raise

    @sync_or_async
    async def type(self, text: str, *, enter: bool = False, **options: Unpack[TypeOptions]) -> InputResult:
        """Types exact text."""
        return await self._input(type_text, text=text, enter=enter, **options)

    @sync_or_async
    async def press(self, *keys: str, **options: Unpack[InputOptions]) -> InputResult:
        """Presses keys such as "enter", "ctrl+c", "M-x" or "f5"."""
        return await self._input(press, keys=list(keys), **options)

    @sync_or_async
    async def send(self, *words: str, **options: Unpack[TextOptions]) -> InputResult:
        """Each word is a key's name ("Enter") or text."""
        return await self._input(send, args=list(words), **options)

    @sync_or_async
    async def click(self, text: str, *, first: bool = False, **options: Unpack[InputOptions]) -> InputResult:
        """Clicks on text that the screen shows."""
        return await self._input(mouse.click, pattern=text, first=first, **options)

    @sync_or_async
    async def scroll(
        self, direction: Literal["up", "down"], count: int = 1, **options: Unpack[InputOptions]
    ) -> InputResult:
        return await self._input(mouse.scroll, direction=direction, count=count, **options)

    @sync_or_async
    async def wait_for(self, pattern: Pattern, **options: Unpack[SearchOptions]) -> WaitResult:
        """Waits until it is printed after the last input, whose echo does not count; with `screen`, until it shows."""
        return met(await self._call(wait.wait, pattern=pattern, **options))

    @sync_or_async
    async def wait_next(
        self,
        patterns: Pattern | Sequence[Pattern],
        *,
        reader: str | None = None,
        fail_on: Pattern | Sequence[Pattern] = (),
        keep_waiting: bool = False,
        timeout: float | None = None,
    ) -> WaitResult:
        """Waits for the first of the patterns after this method's last match. `index` says which one came."""
        if not (listed := _listed(patterns)):
            raise ShimuxError(ErrorCode.USAGE, "give at least one pattern")
        sought = {"pattern": listed[0], "alternatives": listed[1:], "fail_on": fail_on}
        return met(
            await self._call(wait.wait, **sought, next=True, reader=reader, keep_waiting=keep_waiting, timeout=timeout)
        )

    @sync_or_async
    async def wait_port(self, port: int, *, timeout: float | None = None) -> WaitResult:
        """Waits until the session's own processes listen on that TCP port."""
        return met(await self._call(wait.wait, port=port, timeout=timeout))

    @sync_or_async
    async def wait_gone(self, pattern: Pattern, *, timeout: float | None = None) -> WaitResult:
        return met(await self._call(wait.wait, gone=pattern, timeout=timeout))

    @sync_or_async
    async def wait_idle(self, idle_time: float = 0.5, *, timeout: float | None = None) -> WaitResult:
        return met(await self._call(wait.wait, idle=True, idle_time=idle_time, timeout=timeout))

    @sync_or_async
    async def wait_exit(self, *, keep_waiting: bool = False, timeout: float | None = None) -> int:
        """The program's exit status; 128+n if signal n ended it."""
        result = met(await self._call(wait.wait, exit=True, keep_waiting=keep_waiting, timeout=timeout))
        if result.exit_code is None:
            raise WaitError(ErrorCode.EXITED, "the pane was closed, so there is no exit status", result.screen)
        return result.exit_code

    @sync_or_async
    async def exec(
        self,
        command: str | None = None,
        *,
        on_output: Callable[[str], object] | None = None,
        **options: Unpack[ExecOptions],
    ) -> ExecResult:
        """Runs a line or a script in the session's shell. A failing command is a result, not an exception.

        `on_output` gets the output as it comes.
        """
        parts: list[str] = []

        def take(part: ExecResult) -> None:
            parts.append(part.output)
            if on_output and part.output:
                on_output(part.output)

        if settings.timeout is not None:
            options.setdefault("timeout", settings.timeout)
        request = ExecRequest(target=self.target, command=command, **options)
        take(result := await self._caller.perform(execute, request, take))
        result.output = "".join(parts)
        if result.outcome == "timeout":
            raise WaitTimeout(ErrorCode.TIMEOUT, result.message or "", result.screen or "", output=result.output)
        return result

    @sync_or_async
    async def text(self, *, history: bool = False) -> str:
        """What the screen shows, without blank rows at its end."""
        return (await self._call(capture.capture, all=history)).text

    @sync_or_async
    async def cells(self) -> ScreenCells:
        """Every cell with its style, and the cursor and title."""
        return await self._call(cells)

    @sync_or_async
    async def read(self, *, all: bool = False) -> str:
        """The output, as plain lines, since this object last read; with `all`, from the start.

        Output that the journal no longer holds is an error, after which reading goes on from what it does hold.
        """
        result = await self._call(read, cursor=0 if all else self._cursor)
        if result.dropped_bytes:
            self._cursor = (0 if all else self._cursor) + result.dropped_bytes
            raise ShimuxError(
                ErrorCode.DROPPED, f"{result.dropped_bytes} bytes were dropped unread; `read` gives the rest"
            )
        self._cursor = result.next_cursor
        return result.text

    @sync_or_async
    async def follow(self, on_output: Callable[[ReadResult], object], *, timeout: float | None = None) -> None:
        """Hands over what `read` would give as it comes, until the program ends."""

        def take(page: ReadResult) -> None:
            self._cursor = page.next_cursor
            on_output(page)

        request = ReadRequest(target=self.target, cursor=self._cursor, follow=True, timeout=timeout)
        take(last := await self._caller.perform(read, request, take))
        if last.timed_out:
            raise WaitTimeout(
                ErrorCode.TIMEOUT, f"timed out after {timeout:g}s", (await self._call(capture.capture)).text
            )

    @sync_or_async
    async def screenshot(self, path: str | os.PathLike[str] | None = None) -> bytes:
        """The screen as a PNG, also written to `path` if one is given; as an SVG if that ends in .svg."""
        result = await self._call(screenshot, output=path and os.fspath(path))
        if result.path is None:
            return result.data or b""
        with open(result.path, "rb") as file:
            return file.read()

    @sync_or_async
    async def status(self) -> SessionStatus:
        return (await self._call(lifecycle.status)).sessions[0]

    @sync_or_async
    async def resize(self, cols: int, rows: int) -> None:
        await self._call(manage.resize, size=f"{cols}x{rows}")

    @sync_or_async
    async def restart(self, **then: Unpack[WaitArguments]) -> None:
        met(await self._call(start.restart, **then))

    @sync_or_async
    async def kill(self) -> None:
        """Ends the session with every process that it started."""
        await self._kill()


class Terminal(_Terminal, Blocking):
    """Leaving a `with` block kills a session that was launched, and leaves one that was connected to."""

    @property
    def screen(self) -> Locator:
        """The whole screen, as a locator."""
        return Locator(self._caller, self.target)

    def locate(
        self, text: Pattern | None = None, *, row: int | None = None, region: tuple[int, int, int, int] | None = None
    ) -> Locator:
        """Text, a row (-1 is the last) or a region (x, y, columns, rows), to act on or to `expect` things of."""
        return self.screen.locate(text, row=row, region=region)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        complete(self._leave(error))


class AsyncTerminal(_Terminal, Awaiting):
    """As Terminal, for asyncio. Cancelling a wait leaves the program running."""

    @property
    def screen(self) -> AsyncLocator:
        """The whole screen, as a locator."""
        return AsyncLocator(self._caller, self.target)

    def locate(
        self, text: Pattern | None = None, *, row: int | None = None, region: tuple[int, int, int, int] | None = None
    ) -> AsyncLocator:
        """Text, a row (-1 is the last) or a region (x, y, columns, rows), to act on or to `expect` things of."""
        return self.screen.locate(text, row=row, region=region)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        await self._leave(error)
