"""Waits for a shell's prompt, and types the line that runs a script."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shimux_core.activity.foreground import (
    SETTLE,
    HookProbe,
    at_prompt,
    foreground_name,
    foreground_shell,
    program_image,
    prompt_is_due,
)
from shimux_core.activity.questions import question_of
from shimux_core.activity.watch import Watch
from shimux_core.base import platform, sockets
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.execute import leftovers
from shimux_core.keys.paste import PASTE_END, PASTE_START
from shimux_core.shells import wrapper
from shimux_core.terminal import processes

if TYPE_CHECKING:
    from shimux_core.activity import Activity

MAX_SCRIPT = 1 << 20
_BUSY_SECONDS = 1.5
"""A shell that was given input this recently, such as Ctrl-C or a quick command, may yet come back to its prompt."""
_SETTLING_SECONDS = 0.6
"""Telling that a shell is at its prompt can itself take a silence."""
_SLOW_PROMPT_SECONDS = 15.0
_POLL_SECONDS = 0.01
_KILL_LINE = b"S\x15"
"""The S leaves vi's command mode with an empty line. Elsewhere it is text, without which Ctrl-U would ring the bell."""


@dataclass
class Typed:
    """A script that is on its way to the shell. A later server needs only this to resume the wait."""

    index: int
    offset: int
    at: float
    guest: bool = False
    """The shell reads it from the terminal. Waiting clients hold the field by this name."""


def check_script(script: str) -> str:
    """The script as it is run, or nothing if it holds no command."""
    if len(script) > MAX_SCRIPT:
        raise ShimuxError(ErrorCode.USAGE, f"the command is longer than {MAX_SCRIPT} characters; put it in a file")
    if "\0" in script:
        raise ShimuxError(ErrorCode.USAGE, "a command cannot hold a NUL character")
    script = script.removeprefix("\ufeff").replace("\r\n", "\n")
    has_command = any(line.strip() and not line.lstrip().startswith("#") for line in script.split("\n"))
    return script.rstrip("\n") if has_command else ""


async def await_prompt(activity: Activity, deadline: float, *, assume_shell: bool = False) -> None:
    """Returns when a script can be typed, which must then happen at once. Raises if the shell is busy."""
    terminal, probe = activity.terminal, HookProbe(activity)
    began = since = time.time()
    with Watch(activity) as watch:
        while True:
            await terminal.catch_up()
            if not terminal.running:
                raise ShimuxError(
                    ErrorCode.EXITED, "the shell has ended, so nothing was run; `restart` starts it again"
                )
            if activity.has_draft:
                raise ShimuxError(ErrorCode.TYPING, "a person has a half-typed line in this pane, so nothing was typed")
            due, state = probe.check(), activity.shell.state
            free = not activity.keyboard.locked() and state.guest is None and state.announced is None
            if free and _is_reading(activity):
                if not leftovers.may_hold_text(activity):
                    return
                if time.time() >= min(began + _SLOW_PROMPT_SECONDS, deadline):
                    raise ShimuxError(
                        ErrorCode.BUSY,
                        "the shell has not discarded a half-typed line, so nothing was run; if it ignores Ctrl-C, "
                        "erase the line and press Enter",
                    )
                leftovers.discard_step(activity, time.time() - began)
                since = time.time()
                await watch.pause(since + _POLL_SECONDS)
                continue
            if free and assume_shell and _leads_elsewhere(activity):
                return
            now, until = time.time(), min(_patience_ends(activity, since), deadline)
            if now >= until or (now - since >= _BUSY_SECONDS and question_of(activity)):
                raise _busy(activity)
            # No event fires when a shell starts to read.
            await watch.pause(until, due, now + min(_POLL_SECONDS + (now - began) / 10, 4 * SETTLE))


def _is_reading(activity: Activity) -> bool:
    """Hooks print their mark a moment before the line editor sets the terminal up, which could garble a line."""
    state = activity.shell.state
    early = state.phase == "prompt" and activity.terminal.line_mode().canonical and time.time() - state.phase_at < 0.5
    return not early and at_prompt(activity)


def _leads_elsewhere(activity: Activity) -> bool:
    state = activity.shell.state
    if state.phase == "starting":
        return foreground_shell(activity) is None and activity.quiet_for >= _BUSY_SECONDS
    own_shell = foreground_shell(activity) and activity.terminal.foreground_pid() == activity.terminal.pid
    return state.phase == "unmarked" or (state.phase == "running" and not own_shell)


def _patience_ends(activity: Activity, began: float) -> float:
    state = activity.shell.state
    if state.phase in ("starting", "prompting") or prompt_is_due(activity):
        return began + _SLOW_PROMPT_SECONDS
    last_change = min(max(activity.last_input.at, state.started_at), began)
    return max(
        last_change + _BUSY_SECONDS,
        began + _SETTLING_SECONDS,
        min(state.phase_at + _SETTLING_SECONDS, began + _SLOW_PROMPT_SECONDS),
    )


def type_script(activity: Activity, text: str, *, no_stdin: bool = False) -> Typed:
    terminal, shell = activity.terminal, activity.shell
    pid, name = terminal.foreground_pid() or 0, foreground_shell(activity)
    tag = shell.next_tag()
    script = wrapper.Script(text, tag, (name and processes.cwd(pid)) or "", no_stdin)
    path = os.path.join(_directory(), f".{os.urandom(5).hex()}")
    typed = Typed(shell.state.next_index, terminal.offset, time.time())
    if name == "fish":
        line, data = wrapper.sourcing_line(path, name), os.fsencode(wrapper.fish_code(script))
    elif name and _shares_files(pid, os.path.dirname(path)):
        line, data = wrapper.sourcing_line(path, name), os.fsencode(wrapper.posix_code(script, os.path.basename(path)))
    else:
        line, data = wrapper.reading_line(tag), wrapper.as_typed_lines(wrapper.posix_code(script, tag, far=True))
        typed.guest = True
    try:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
    except OSError as error:
        raise ShimuxError(ErrorCode.CANNOT_RUN, f"nothing was run: cannot write {path}: {error.strerror}") from None
    shell.announce(text, path, program_image(pid))
    # The script is shown too, and a wait must not take that for output.
    activity.script_typed(PASTE_START + os.fsencode("\n".join([line, *wrapper.shown(text)])) + PASTE_END + b"\r")
    keys = os.fsencode(line)
    # A paste passes by the editor's bindings.
    if terminal.screen.modes.bracketed_paste and not terminal.line_mode().canonical and name in ("bash", "zsh"):
        keys = PASTE_START + keys + PASTE_END
    terminal.write(_KILL_LINE + keys + b"\r")
    return typed


def _directory() -> str:
    """The user's own, as a line left in a history must never come to name another user's file."""
    directory = os.path.dirname(sockets.labelled("default", os.environ.get("TMUX_TMPDIR")))
    sockets.secure_directory(directory, create=True)
    return directory


def _shares_files(pid: int, directory: str) -> bool:
    """False for the shell of another user, or one in a chroot or a sandbox."""
    try:
        os.kill(pid, 0)
        if not platform.HAS_PROC:
            return True
        same_user = os.stat(f"/proc/{pid}").st_uid == os.getuid()
        return same_user and os.path.samefile(f"/proc/{pid}/root{directory}", directory)
    except OSError:
        return False


def _busy(activity: Activity) -> ShimuxError:
    state = activity.shell.state
    name = foreground_name(activity)
    running = activity.shell.command(state.running if state.guest is None else state.guest)
    question = question_of(activity)
    if state.phase == "continuation":
        cause = "it is waiting for the rest of a command; `press C-c` discards that"
    elif state.phase in ("starting", "prompting"):
        cause = f"a start-up file {question.advice}" if question else "it has not shown its prompt yet"
    elif state.phase == "unmarked" and not state.name and not foreground_shell(activity) and not running:
        return ShimuxError(
            ErrorCode.BUSY,
            f"{name} is in the foreground, not a shell's prompt, so nothing was typed; use `send` or `type`, or "
            "--assume-shell if it leads to a POSIX shell (ssh, docker exec)",
        )
    else:
        what = f"`{line.splitlines()[0][:60]}`" if running and (line := (running.line or "").strip()) else name
        wait = "`wait --command`" if state.guest is None else "`exec --resume`"
        cause = f"it is running {what}; {wait} waits for that, `press C-c` interrupts it and `send` types into it"
    return ShimuxError(ErrorCode.BUSY, f"the shell is busy, so nothing was typed: {cause}")
