"""The one executable: `tmux` or `shimux`, by the name that it was called by.

Scripts pay for this module's imports hundreds of times. A call to a running server needs no module that the
interpreter has not already loaded, other than `_socket` and `errno`; everything else is imported where it is used.
"""

import _socket
import os
import sys

from shimux.client.connection import HUNG_SECONDS, ServerConnection, ServerLost, connect, hello, server_command
from shimux.client.flags import TMUX_USAGE, TmuxFlags, native_options, native_socket, tmux_version
from shimux.client.request import FRESH, Dismissed, Request, RunLocally, Terminated, write_all
from shimux.client.signals import take_as_tmux
from shimux_core.base import platform, sockets
from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
else:
    import _signal

_SIGHUP, _SIGINT, _SIGPIPE = 1, 2, 13


def main() -> None:
    _open_closed_stdio()
    _undo_locale_coercion()
    words = sys.argv
    if sys.getfilesystemencoding() != "utf-8":
        words = [os.fsencode(word).decode("utf-8", "surrogateescape") for word in words]
    taken_over = early = None
    if words[1:2] == ["--from-launcher"]:
        early = _early_start(words[2:])
        words, taken_over = _take_over(words[2:])
    sys.argv = words
    name, argv = os.path.basename(words[0]), words[1:]
    try:
        status = (_as_tmux if _face(name) == "tmux" else _as_shimux)(argv, taken_over, early)
        sys.stdout.flush()
        sys.stderr.flush()
    except (KeyboardInterrupt, BrokenPipeError, Terminated) as stop:
        from shimux.client.process import die_by

        die_by(stop.number if isinstance(stop, Terminated) else _SIGPIPE if isinstance(stop, OSError) else _SIGINT)
    if atexit := sys.modules.get("atexit"):
        atexit._run_exitfuncs()
    # Python's own shutdown would cost a tenth of the call, or more after a cold start's imports.
    os._exit(status)


def _face(name: str) -> str:
    # A login shell's name starts with a dash.
    return "tmux" if name.removeprefix("-").startswith("tmux") else "shimux"


def _early_start(words: list[str]) -> _socket.socket | None:
    """With no path, the launcher's connection is to a server that it has begun to load (see early_start.c)."""
    path, _, fd = words[:3]
    if path or int(fd) < 0:
        return None
    os.set_inheritable(int(fd), False)
    return _socket.socket(fileno=int(fd))


def _take_over(words: list[str]) -> tuple[list[str], tuple[Request, ServerConnection | None] | None]:
    """Reads the launcher's words: the socket's path, the request's state with its age in milliseconds and the
    seconds of silence, the open connection or -1, the bytes that it has read and not acted on (in hex, or `@` and a
    file's descriptor), and then argv. With no path, it has sent nothing."""
    path, progress, fd, unread, *words = words
    if not path:
        return words, None
    request = Request(_face(os.path.basename(words[0])), words[1:], path)
    request.state, age, silent_seconds = [*progress.split(":"), "0", "0"][:3]
    request.began -= int(age) / 1000
    connection = None
    if int(fd) >= 0:
        os.set_inheritable(int(fd), False)
        connection = ServerConnection(_socket.socket(fileno=int(fd)))
        connection.silent_seconds = int(silent_seconds)
        if unread.startswith("@"):
            with open(int(unread[1:]), "rb") as file:
                file.seek(0)
                connection.decoder.feed(file.read())
        else:
            connection.decoder.feed(bytes.fromhex(unread))
    return words, (request, connection)


def _as_tmux(
    argv: list[str], taken_over: tuple[Request, ServerConnection | None] | None, early: _socket.socket | None
) -> int:
    try:
        if taken_over and taken_over[0].state != FRESH:
            take_as_tmux()
            return taken_over[0].run(connection=taken_over[1])
        flags = TmuxFlags(argv)
        take_as_tmux(for_server="D" in flags.switches)
        if flags.switches[-1:] in ("V", "h"):
            version = tmux_version(os.environ)
            _say(1, f"tmux {version}" if flags.switches[-1] == "V" else TMUX_USAGE)
            return 0
        request, connection = taken_over or (Request("tmux", argv, flags.socket_path(os.environ), early), None)
        if "D" in flags.switches:
            from shimux.client import stand_in

            stand_in.pass_on_ending_signals(request)
        try:
            return _send_to_tmux(flags, request, connection)
        except sockets.ForeignSocket:
            from shimux.client.real_tmux import hand_over

            return hand_over(argv, request.socket_path)
        except ServerLost:
            # With -D this process may stand in for the server, so the server's exit is no error.
            if "D" in flags.switches:
                return 0
            raise
    except ShimuxError as error:
        _say(2, error.message)
    except Dismissed:
        return 0
    except Terminated as stop:
        _say(2, "[lost tty]" if stop.number == _SIGHUP else "[terminated]")
    return 1


def _send_to_tmux(flags: TmuxFlags, request: Request, connection: ServerConnection | None) -> int:
    if flags.switches.count("C") > 1:
        import termios

        try:
            termios.tcgetattr(0)
        except termios.error as error:
            raise ShimuxError("usage", f"tcgetattr failed: {error.args[1]}") from None
    try:
        return request.run(start=bool(request.early), connection=connection)
    except sockets.NoServer as error:
        from shimux.tmux_lang.startup import needs_server

        if "N" in flags.switches or not needs_server(request.argv):
            if notice := flags.real_tmux_notice(os.environ):
                raise ShimuxError.relayed(error.code, f"{error.message}\n{notice}") from None
            raise
    return _become_server(request) if "D" in flags.switches else request.run(start=True)


def _become_server(request: Request) -> int:
    """A child makes the call. If this process is ended before it is answered, the child starts no other server."""
    from shimux_core.keeper.launch import offer_this_process

    early = offer_this_process(server_command())
    try:
        connection = connect(request.socket_path, hello(request.face, request.argv), start=True, early=early)
        early.close()
        return request.run(connection=connection)
    except sockets.NoServer:
        return 0


def _as_shimux(
    argv: list[str], taken_over: tuple[Request, ServerConnection | None] | None, early: _socket.socket | None
) -> int:
    # The launcher holds Ctrl-C back until here.
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_SIGINT])
    try:
        if not (taken_over or early) and (options := native_options(argv)) is not None:
            taken_over = Request("shimux", argv, native_socket(os.environ, **options)), None
        if taken_over:
            taken_over[0].gives_up = _gives_up
            return taken_over[0].run(connection=taken_over[1])
    except RunLocally:
        pass
    except ShimuxError as error:
        if taken_over and error.code in ("timeout", "cannot_start"):
            from shimux.cli.local import conclude_unanswered

            return conclude_unanswered(taken_over[0], error)
        # Verbs such as `help` and `doctor` work whatever is wrong with the socket; the others meet the fault again.
        if error.code not in ("no_server", "socket", "foreign_socket", "usage"):
            return _fail(taken_over[0].argv if taken_over else argv, error)

    from shimux.cli.local import main as run_locally

    try:
        return run_locally(argv, early)
    except ShimuxError as error:
        return _fail(argv, error)


def _gives_up(request: Request, silent_seconds: int) -> bool:
    if silent_seconds < HUNG_SECONDS:
        return False
    from shimux.cli.local import gives_up

    return gives_up(request, silent_seconds)


def _fail(argv: list[str], error: ShimuxError) -> int:
    if "--json" in argv[: argv.index("--") if "--" in argv else None]:
        import json

        from shimux.cli.resuming import error_after

        _say(1, error_after(argv, json.dumps({"error": {"code": error.code, "message": error.message}})))
    else:
        _say(2, f"shimux: {error.message}")
    return 2 if error.code == "usage" else 1


def _say(fd: int, line: str) -> None:
    try:  # noqa: SIM105
        write_all(fd, f"{line}\n".encode("utf-8", "surrogateescape"))
    except OSError:
        pass


def _open_closed_stdio() -> None:
    """Otherwise the socket would take the free number, and be written to as stdout."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            stream = open(os.devnull, "r" if name == "stdin" else "w")  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def _undo_locale_coercion() -> None:
    """In the C locale Python overwrites LC_CTYPE as it starts. Sessions must get what the caller had."""
    if os.environ.get("LC_CTYPE") not in ("C.UTF-8", "C.utf8", "UTF-8"):
        return
    if platform.HAS_PROC and os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
        original = next((entry[9:] for entry in entries if entry.startswith("LC_CTYPE=")), None)
    elif sys.flags.utf8_mode:
        import psutil

        original = psutil.Process().environ().get("LC_CTYPE")
    else:
        return
    if original is None:
        del os.environ["LC_CTYPE"]
    else:
        os.environ["LC_CTYPE"] = original
