"""Starting the keeper and its servers.

The first server is started before the keeper's interpreter, by the process that then becomes the keeper, so that the
two load side by side. The launcher does that sooner still, in `early_start.c`, which must arrange the same things.
This runs in a client, so it imports next to nothing.
"""

import _socket
import fcntl
import os
import sys

import shimux_core
from shimux_core.base import platform, process_tag

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
    from collections.abc import Sequence
else:
    import _signal

# Where the keeper finds what it inherits. Each server gets its end of the link at the first one.
LINK_FD, STARTER_FD, LOG_READER_FD, LOG_WRITER_FD = range(3, 7)
FOREGROUND_FLAG = "--foreground"
ENDING_SIGNALS = (_signal.SIGTERM, _signal.SIGINT)
"""They are held back until the keeper can end in good order."""

# ptyprocess does without shutil, which with `re` and the compression libraries would be a quarter of the keeper.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[1].split(':'); sys.modules['shutil'] = None; "
    "from shimux_core.keeper.main import main; main(sys.argv[2:])"
)


def start_server(command: "Sequence[str] | Sequence[bytes]", log_fd: int) -> tuple[int, int]:
    """Returns its pid, or 0 if it could not be started, and the keeper's end of its link."""
    ours, theirs = _socket.socketpair()
    platform.size_buffer(ours)
    platform.size_buffer(theirs)
    actions = [(os.POSIX_SPAWN_DUP2, log_fd, 2), (os.POSIX_SPAWN_DUP2, theirs.fileno(), LINK_FD)]
    try:
        # In a group of its own, since a terminal's signals for a keeper in the foreground are not for the server.
        pid = os.posix_spawn(command[0], tuple(command), os.environ, file_actions=actions, setpgroup=0, setsigmask=())
    except OSError as error:
        os.write(log_fd, os.fsencode(f"cannot run {os.fsdecode(command[0])}: {error.strerror}\n"))
        pid = 0
    theirs.close()
    return pid, ours.detach()


def start_keeper(socket_path: str, server_command: list[str], early: _socket.socket | None) -> _socket.socket:
    """Starts a detached keeper. It binds the socket once a byte is sent on the returned channel.

    `early` is the channel to a process that waits to be the keeper: the launcher's, or that of `offer_this_process`.
    """
    search_path = [os.path.abspath(entry) for entry in sys.path if entry]
    search_path.append(os.path.dirname(os.path.dirname(os.path.abspath(shimux_core.__file__))))
    command = [sys.executable, "-ISc", _BOOT, ":".join(search_path), socket_path, *server_command]
    if early and early.fileno() >= 0:
        words = b"".join([os.fsencode(word) + b"\0" for word in command])
        try:
            early.sendall(len(words).to_bytes(4, sys.byteorder) + words)
        except ConnectionError:
            pass
        else:
            return early
    ours, theirs = _socket.socketpair()
    pid = os.fork()
    if pid == 0:
        try:
            os.setsid()
            if os.fork() == 0:
                _become_keeper(command, server_command, theirs.fileno())
        finally:
            os._exit(0)
    theirs.close()
    if _signal.getsignal(_signal.SIGCHLD) != _signal.SIG_IGN:
        os.waitpid(pid, 0)
    return ours


def offer_this_process(server_command: list[str]) -> _socket.socket:
    """Returns in a child, with the `early` for `start_keeper` by which this process becomes the keeper.

    The first server gets the child's pid as an argument. If the child closes that channel unused, this process ends as
    the child does.
    """
    ours, theirs = _socket.socketpair()
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    # Ending before the child has sent the command would leave it to start a keeper of its own.
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, ENDING_SIGNALS)
    if (child := os.fork()) == 0:
        _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
        theirs.close()
        return ours
    ours.close()
    if size := int.from_bytes(theirs.recv(4, _socket.MSG_WAITALL), sys.byteorder):
        words = theirs.recv(size, _socket.MSG_WAITALL).split(b"\0")[:-1]
        first_server = [*server_command, FOREGROUND_FLAG, str(child)]
        _become_keeper([os.fsdecode(word) for word in words], first_server, theirs.fileno())
    _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)
    os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _become_keeper(command: list[str], server_command: list[str], starter: int) -> None:
    # Nothing of the caller may reach the programs, or be kept open by them.
    _signal.set_wakeup_fd(-1)
    for number in _signal.valid_signals() - {_signal.SIGKILL, _signal.SIGSTOP}:
        _signal.signal(number, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ENDING_SIGNALS)
    process_tag.drop_tag()
    os.chdir("/")
    null = os.open(os.devnull, os.O_RDWR)
    _arrange([null, null, null, null, starter, *os.pipe()])
    os.closerange(LOG_WRITER_FD + 1, max(platform.open_descriptors()) + 1)

    server_pid, link = start_server(server_command, LOG_WRITER_FD)
    os.dup2(link, LINK_FD)
    for fd in range(LINK_FD, LOG_WRITER_FD + 1):
        os.set_inheritable(fd, True)
    os.execv(command[0], [*command, str(server_pid)])


def _arrange(fds: list[int]) -> None:
    """Puts each descriptor at the number of its place in the list."""
    copies = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, len(fds)) for fd in fds]
    for number, copy in enumerate(copies):
        os.dup2(copy, number, inheritable=number <= 2)
