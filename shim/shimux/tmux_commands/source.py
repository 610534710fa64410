"""source-file."""

import glob
import os

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.config import read_file
from shimux.tmux_engine.files import read_for
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands
from shimux_core.base.errors import ShimuxError


def source_file(call: CommandCall) -> Waiting | None:
    if call.state.files >= limits.NESTED_FILES:
        raise call.queue.abandon("too many nested files")
    paths = [path for pattern in call.args for path in _matches(call, pattern)]
    if call.connection and not call.client:
        return _load_through_caller(call, paths)
    for path in paths:
        try:
            _load(call, path, read_file(path))
        except OSError as error:
            call.error(f"{error.strerror}: {path}")
    return None


def _matches(call: CommandCall, argument: str) -> list[str]:
    pattern = call.expand(argument) if call.has("F") else argument
    if pattern == "-":
        return [pattern]
    found = [call.path(name) for name in sorted(glob.glob(pattern, root_dir=call.cwd))]
    if not found and pattern.startswith("/dev/fd/"):
        # The caller's own descriptor, as from <(...) in a shell.
        return [pattern]
    if not found and not call.has("q"):
        call.error(f"No such file or directory: {pattern}")
    # As in tmux, a directory is passed over, such as one that `conf.d/*` matches.
    return [path for path in found if not os.path.isdir(path)]


async def _load_through_caller(call: CommandCall, paths: list[str]) -> None:
    for path in paths:
        try:
            _load(call, path, await read_for(call, path))
        except ShimuxError as error:
            call.error(error.message)
    for message in call.tmux.config.take_errors() if paths else ():
        call.print(message)


def _load(call: CommandCall, path: str, content: bytes) -> None:
    if not call.has("n"):
        call.begin()
    echo = call.print if call.has("v") else None
    try:
        commands = call.tmux.parse_file(path, content, call.found, assigns=not call.has("n"), echo=echo)
    except TmuxError as error:
        _report(call, error.message)
    else:
        call.insert(Commands() if call.has("n") else commands, call.state.in_file(path, call.found))


def _report(call: CommandCall, message: str) -> None:
    """The message already names file and line."""
    if call.connection and not call.client:
        call.print(message)
        call.caller.status = 1
    else:
        call.tmux.config.add_error(message)
        call.tmux.config.show_errors(call.client)
