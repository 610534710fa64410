"""The keyboard: `send`, `type`, `press` and `is-typing`."""

from __future__ import annotations

import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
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
    target_argument,
)
from shimux.operations.output.wait import (
    WAIT_ERRORS,
    WaitFields,
    WaitOptions,
    activity_of,
    plan_wait,
    resumed_wait,
    screen_text,
    show_wait,
    wait_on,
)
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

if TYPE_CHECKING:
    from shimux.operations.context import OperationContext
    from shimux_core.activity import Activity
    from shimux_core.input.paced import Piece

INPUT_ERRORS = (
    *TARGET_ERRORS,
    *WAIT_ERRORS,
    ErrorCode.EXITED,
    ErrorCode.LINE_TOO_LONG,
    ErrorCode.INPUT_LIMIT,
    ErrorCode.TIMEOUT,
    ErrorCode.UNSUPPORTED_KEY,
)

_START_UP = dict.fromkeys(("full_screen", "editor", "pager"), "have started a full-screen program, such as tmux")
_ESCAPES = {"r": "\r", "n": "\n", "t": "\t", "\\": "\\", "0": "\0"}


@dataclass(kw_only=True)
class InputRequest(WaitOptions):
    target: str = target_argument()
    unless_typing: bool = switch("send nothing, and fail, if a person has a half-typed line there")


@dataclass(kw_only=True)
class _TextRequest(InputRequest):
    force: bool = switch("send it even to a question or a program of a new shell's start-up files")


@dataclass(kw_only=True)
class InputResult(WaitFields):
    """How much input was delivered, and how the wait after it ended."""

    sent: bool = documented_field("whether all of the input was delivered")
    bytes_sent: int = documented_field("how many bytes the terminal took")
    bytes_total: int = documented_field("how many there were")


def show_input(_: object, result: InputResult) -> CliOutput:
    if not result.sent and result.outcome is None:
        return CliOutput(err=f"shimux: {result.message}\n", status=1)
    return show_wait(result)


async def give_input(
    context: OperationContext,
    request: InputRequest,
    make: Callable[[Activity], Awaitable[Sequence[Piece]]],
    *,
    force: bool = False,
) -> InputResult:
    """What every input verb does with the pieces that `make` gives it. A resumed call types nothing."""
    from shimux_core.input.paced import type_into
    from shimux_core.input.pane_input import PaneInput

    plan, deadline = plan_wait(request), time.time() + request.timeout
    if plan:
        plan.after_input = True
    if resumed := resumed_wait(context):
        waited = await resumed.finish(plan)
        return InputResult(sent=True, bytes_sent=resumed.done, bytes_total=resumed.done, **vars(waited))
    pane = context.pane(request.target)
    activity = activity_of(context, pane)
    # The subscription keeps a tmux pane's last output for the wait, should the input end its program.
    unsubscribe = activity.changed.subscribe(lambda _: None)
    try:
        pane_input = PaneInput.of(pane, context.world.server_options, context.server.activity, as_asked=True)
        delivery = await type_into(
            activity, pane_input, await make(activity), deadline, unless_typing=request.unless_typing, force=force
        )
    finally:
        unsubscribe()
    result = InputResult(sent=delivery.complete, bytes_sent=delivery.delivered, bytes_total=delivery.total)
    if delivery.refused:
        result.message = "a person has a half-typed line in this pane, so nothing was sent"
    elif delivery.starting:
        question = delivery.question
        result.met, result.screen = False, screen_text(activity)
        result.outcome = "needs_input" if question else "timeout"
        cause = _START_UP.get(question.kind, "ask for input") if question else f"still run after {request.timeout:g}s"
        result.message = (
            f"nothing was sent: the shell's start-up files {cause}. `press` and --force reach what is on the screen; "
            "`new --clean` starts a shell without them"
        )
    elif not delivery.complete:
        ended = not activity.terminal.running
        result.met, result.outcome, result.screen = False, "exited" if ended else "timeout", screen_text(activity)
        cause = "the program ended" if ended else f"timed out after {request.timeout:g}s: the program is not reading"
        result.message = (
            f"{cause}; {delivery.delivered} of {delivery.total} bytes were delivered, the rest never will be"
        )
    elif plan:
        vars(result).update(vars(await wait_on(context, pane.id, activity, plan, delivery.total)))
    return result


def text_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise ShimuxError(ErrorCode.USAGE, "the text holds half of a surrogate pair, which is no character") from None


@dataclass(kw_only=True)
class SendRequest(_TextRequest):
    args: list[str] = argument("key names (Enter, C-c, ctrl+c, M-x, PageUp, F5) and text", default=[], metavar="ARG")
    literal: bool = switch("every argument is text", "-l")
    escapes: bool = switch(r"read \r \n \t \\ and \0 in text", "-e")
    stdin: bool = switch("send standard input, before any arguments")


@operation("send", Group.INPUT, Effect.WRITE, errors=INPUT_ERRORS, show=show_input)
async def send(context: OperationContext, request: SendRequest) -> InputResult:
    """Type text and keys: `send dev npm test Enter`.

    An argument that is exactly a key's name presses that key; any other is text, and neighbouring texts are joined by
    one space. A name without modifiers needs its capitals, so `up` is text and `Up` a key. Put text that starts with a
    dash after `--`.
    """
    if not request.args and not request.stdin:
        raise ShimuxError(ErrorCode.USAGE, "there is nothing to send: give text or keys, or --stdin")

    async def make(_: Activity) -> list[Piece]:
        from shimux_core.keys import parse_native_key

        pieces: list[Piece] = [await context.read_stdin()] if request.stdin else []
        after_text = False
        for word in request.args:
            if key := None if request.literal else parse_native_key(word):
                pieces.append(key)
            else:
                text = re.sub(r"\\([rnt\\0])", lambda match: _ESCAPES[match[1]], word) if request.escapes else word
                pieces.append(text_bytes(f" {text}" if after_text else text))
            after_text = key is None
        return pieces

    return await give_input(context, request, make, force=request.force)


@dataclass(kw_only=True)
class TypeRequest(_TextRequest):
    text: str | None = argument("the text, exactly", default=None, metavar="TEXT")
    enter: bool = switch("then press Enter, late enough not to be taken for part of a paste")
    stdin: bool = switch("take the text from standard input")
    paste: bool = switch("as a paste, whatever the text")
    keys: bool = switch("as keys, whatever the text: a newline is Enter, and a tab is Tab")
    delay: float | None = option("as keys, with this long between them", duration=True, metavar="DURATION")


@operation("type", Group.INPUT, Effect.WRITE, errors=INPUT_ERRORS, show=show_input)
async def type_text(context: OperationContext, request: TypeRequest) -> InputResult:
    """Type exact text, in which nothing is a key's name.

    One line of plain text arrives as keys. Text with newlines, tabs or other control characters arrives as a paste if
    the program asked for bracketed paste, so that it submits and completes nothing.
    """
    if (request.text is None) != request.stdin:
        raise ShimuxError(ErrorCode.USAGE, "give either TEXT or --stdin")
    if request.paste and (request.keys or request.delay is not None):
        raise ShimuxError(ErrorCode.USAGE, "--paste cannot go with --keys or --delay")

    async def make(_: Activity) -> list[Piece]:
        from shimux_core.input.paced import Submit

        data = await context.read_stdin() if request.text is None else text_bytes(request.text)
        return [*_typed(request, data), *([Submit()] if request.enter else [])]

    return await give_input(context, request, make, force=request.force)


def _typed(request: TypeRequest, data: bytes) -> list[Piece]:
    from shimux_core.input.paced import Paste, Pause

    as_keys = request.keys or request.delay is not None
    if request.paste or (not as_keys and re.search(rb"[\x00-\x1f\x7f]", data)):
        return [Paste(data)]
    data = re.sub(rb"\r?\n", b"\r", data)
    if not request.delay:
        return [data]
    characters = data.decode(errors="surrogateescape")
    if (seconds := request.delay * (len(characters) - 1)) >= request.timeout:
        raise ShimuxError(
            ErrorCode.USAGE, f"at this --delay the text takes {seconds:g}s, so nothing was sent; raise --timeout"
        )
    pieces: list[Piece] = []
    for character in characters:
        pieces += [Pause(request.delay), text_bytes(character)]
    return pieces[1:]


@dataclass(kw_only=True)
class PressRequest(InputRequest):
    keys: list[str] = argument("key names in any case, such as enter, ctrl+c, M-x, f5 or q", metavar="KEY")


@operation("press", Group.INPUT, Effect.WRITE, errors=INPUT_ERRORS, show=show_input)
async def press(context: OperationContext, request: PressRequest) -> InputResult:
    """Press keys, encoded as the program has asked for them. An unknown name is an error, and nothing is sent."""
    from shimux_core.keys import parse_native_key

    keys: list[Piece] = []
    for name in request.keys:
        if (key := parse_native_key(name, any_case=True)) is None:
            raise ShimuxError(
                ErrorCode.USAGE,
                f"{name!r} is not a key; use names such as Enter, Escape, Tab, Up, PageDown, F5, ctrl+c and M-x, "
                "or `type` for text",
            )
        keys.append(key)
    if not keys:
        raise ShimuxError(ErrorCode.USAGE, "name at least one key")

    async def make(_: Activity) -> list[Piece]:
        return keys

    return await give_input(context, request, make)


@dataclass(kw_only=True)
class IsTypingRequest:
    target: str | None = target_argument(optional=True)


@dataclass(kw_only=True)
class Typing:
    """The result of `is-typing`."""

    typing: bool = documented_field("whether a person has typed something there and not yet submitted or erased it")


def _show_typing(_: object, result: Typing) -> CliOutput:
    return CliOutput("typing\n" if result.typing else "not typing\n", status=0 if result.typing else 1)


@operation("is-typing", Group.INPUT, Effect.READ, errors=TARGET_ERRORS, show=_show_typing)
def is_typing(context: OperationContext, request: IsTypingRequest) -> Typing:
    """Tell whether a person has a half-typed line in a pane: status 0 if so, 1 if not.

    To send only if nobody has, use `--unless-typing`, which checks and sends in one step.
    """
    return Typing(typing=activity_of(context, context.pane(request.target)).has_draft)
