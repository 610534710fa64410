"""Where sockets live, and the checks that keep other users and a real tmux out of them.

The keeper binds its socket under a name that starts with BOUND_PREFIX and renames it into place. The kernel keeps
the first name and gives it to whoever connects, so a client knows whose socket it has reached without writing a byte.

Every call imports this module, so it imports next to nothing. The launcher (launcher.c) makes the same checks.
"""

import _socket
import errno
import os
import stat

from shimux_core.base import platform
from shimux_core.base.errors import ShimuxError

BOUND_PREFIX = ".shimux-"
UNSAFE_MODE = 0o027
MAX_PATH_BYTES = platform.SOCKET_PATH_BYTES
_SANDBOX_SETTINGS = {
    "CODEX_THREAD_ID": "approve the command, or set sandbox_workspace_write.network_access in Codex's config.toml",
    "CLAUDECODE": 'add "shimux *" to sandbox.excludedCommands in Claude Code\'s settings',
    "GEMINI_CLI": "change tools.sandbox in Gemini CLI's settings",
}
"""By the variable that each agent gives its commands."""


class NoServer(ShimuxError):
    """Nothing listens at the path. The message is tmux's."""

    def __init__(self, path: str, cause: OSError) -> None:
        missing = cause.errno == errno.ENOENT
        super().__init__(
            "no_server", _cannot_connect(path, errno.ENOENT) if missing else f"no server running on {path}"
        )


class ForeignSocket(ShimuxError):
    """Another program listens at the path, most likely a real tmux."""

    def __init__(self, path: str) -> None:
        super().__init__("foreign_socket", f"{path} belongs to a real tmux or another program, not to shimux")


def labelled(label: str, tmpdir: str | None) -> str:
    """The path for a label, given $TMUX_TMPDIR: where tmux has it, except that tmux's own default is left alone."""
    root = os.path.realpath(tmpdir if tmpdir and os.path.exists(tmpdir) else "/tmp")
    return f"{root}/{'shimux' if label == 'default' else 'tmux'}-{os.getuid()}/{label}"


def secure_directory(directory: str, *, create: bool) -> None:
    """Refuses a directory of labelled sockets that someone else could have planted or could change."""
    try:
        if create:
            try:  # noqa: SIM105
                os.mkdir(directory, 0o700)
            except FileExistsError:
                pass
        status = os.lstat(directory)
    except OSError as error:
        if error.errno == errno.ENOENT and not create:
            return
        raise ShimuxError("socket", f"couldn't create directory {directory} ({error.strerror})") from None
    if not stat.S_ISDIR(status.st_mode):
        raise ShimuxError("socket", f"{directory} is not a directory")
    if status.st_uid != os.getuid() or status.st_mode & UNSAFE_MODE:
        raise ShimuxError("socket", f"directory {directory} has unsafe permissions")


def holds_labels(directory: str) -> bool:
    return os.path.basename(directory) in (f"tmux-{os.getuid()}", f"shimux-{os.getuid()}")


def connect(path: str) -> _socket.socket:
    """A blocking connection to this user's shimux server. Raises NoServer, ForeignSocket or another ShimuxError."""
    if len(os.fsencode(path)) > MAX_PATH_BYTES:
        raise ShimuxError("socket", _cannot_connect(path, errno.ENAMETOOLONG))
    if holds_labels(directory := os.path.dirname(path)):
        secure_directory(directory, create=False)
    try:
        peer = _socket.socket(_socket.AF_UNIX)
    except OSError as error:
        raise ShimuxError("socket", _cannot_connect(path, error.errno) + _sandbox_advice(error.errno)) from None
    try:
        peer.settimeout(None)
        peer.connect(path)
    except OSError as error:
        peer.close()
        if error.errno in (errno.ENOENT, errno.ECONNREFUSED, errno.ENOTSOCK):
            raise NoServer(path, error) from None
        raise ShimuxError("socket", _cannot_connect(path, error.errno) + _sandbox_advice(error.errno)) from None
    return verified(peer, path)


def verified(peer: _socket.socket, path: str) -> _socket.socket:
    """The connection, if it is to this user's shimux server. Otherwise it is closed unused."""
    try:
        bound_name, uid = os.fsdecode(peer.getpeername()), platform.peer_uid(peer)
    except OSError as error:
        peer.close()
        raise NoServer(path, error) from None
    if not os.path.basename(bound_name).startswith(BOUND_PREFIX):
        peer.close()
        raise ForeignSocket(path)
    if uid != os.geteuid():
        peer.close()
        raise ShimuxError("socket", f"the server on {path} belongs to another user (uid {uid})")
    return peer


def _cannot_connect(path: str, number: int | None) -> str:
    return f"error connecting to {path} ({os.strerror(number or errno.EIO)})"


def _sandbox_advice(number: int | None) -> str:
    """Sandboxes deny sockets with EPERM; EACCES is a matter of the file's mode."""
    if number != errno.EPERM:
        return ""
    setting = next((text for name, text in _SANDBOX_SETTINGS.items() if name in os.environ), "allow Unix sockets in it")
    return f"; a sandbox denies the connection. Use the MCP server (`shimux mcp serve`), or ask its user to {setting}"
