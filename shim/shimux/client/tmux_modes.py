"""What `tmux` does other than send a command: -c, -D, -CC's check, and handing the call to a real tmux."""

import os
import signal
import termios

from shimux.client.flags import TmuxFlags
from shimux.client.line import ServerLost
from shimux.client.process import become
from shimux.client.request import Request
from shimux_core import sockets
from shimux_core.errors import ShimuxError

_HANDED_OVER = "SHIMUX_HANDED_OVER"


def run_shell_command(flags: TmuxFlags, socket_path: str, *, login: bool) -> int:
    """-c: the server's default-shell runs the command, in place of this process."""
    request = Request("tmux", [*_server_flags(flags), "start-server;", "show", "-gv", "default-shell"], socket_path)
    request.captured = bytearray()
    if status := request.run(start="N" not in flags.switches):
        return status
    shell = os.fsdecode(bytes(request.captured)).removesuffix("\n")
    os.environ["SHELL"] = shell
    become(shell, ["-" * login + os.path.basename(shell), "-c", flags.values["c"][-1]])


def serve_in_foreground(flags: TmuxFlags, socket_path: str) -> int:
    """-D: this process lasts as long as the server, and ends the server when it is told to end."""
    words = _server_flags(flags)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    hold = [*words, "start-server;", "set", "-s", "exit-empty", "off;", "wait-for", f"foreground-{os.getpid()}"]
    try:
        start = True
        while True:
            try:
                return Request("tmux", hold, socket_path).run(start=start)
            except ServerLost:
                start = False
    except KeyboardInterrupt:
        return Request("tmux", ["kill-server"], socket_path).run()
    except sockets.NoServer:
        return 0


def require_terminal() -> None:
    try:
        termios.tcgetattr(0)
    except termios.error as error:
        raise ShimuxError("usage", f"tcgetattr failed: {error.args[1]}") from None


def is_ours(executable: str) -> bool:
    return os.path.basename(os.path.realpath(executable)) == "shimux"


def hand_over(argv: list[str], socket_path: str) -> int:
    """Gives a call that is meant for a real tmux's server to the first real tmux on PATH."""
    # A wrapper script named tmux may lead back here.
    tried = os.environ.get(_HANDED_OVER, "").split(os.pathsep)
    for directory in os.get_exec_path():
        candidate = os.path.join(directory or ".", "tmux")
        usable = os.path.isfile(candidate) and os.access(candidate, os.X_OK)
        if usable and candidate not in tried and not is_ours(candidate):
            os.environ[_HANDED_OVER] = os.pathsep.join([*filter(None, tried), candidate])
            become(candidate, ["tmux", "-S", socket_path, *argv])
    raise ShimuxError(
        "foreign_socket",
        f"{socket_path} belongs to a real tmux, and there is no real tmux on PATH to pass the call to; "
        "unset TMUX or choose another socket with -L to use shimux",
    )


def _server_flags(flags: TmuxFlags) -> list[str]:
    return [word for path in flags.values.get("f", []) for word in ("-f", path)]
