"""The first frame that a client sends."""

from shimux_core import __version__
from shimux_core.base import wire

FACES = ("tmux", "shimux", "api")


def release(version: str) -> tuple[int, ...]:
    """Orders versions by the numbers that they start with; a suffix such as `rc1` or `+local` does not count."""
    numbers = version[: len(version) - len(version.lstrip("0123456789."))]
    return tuple(int(part) for part in numbers.rstrip(".").split("."))


class Hello:
    """A client's request: its version, arguments, directory and environment."""

    __slots__ = (
        "_env",
        "_environment",
        "argv",
        "cwd",
        "face",
        "is_newer",
        "is_older",
        "pid",
        "program",
        "protocol",
        "server_command",
        "stdin_is_tty",
        "stdout_is_tty",
        "version",
    )

    face: str
    version: str
    is_newer: bool
    """Whether the client comes from a later release than this server."""
    is_older: bool
    server_command: list[str]
    """How the client's installation runs a server."""
    program: str
    """The path or name that the client was run by, with no symlink resolved."""
    argv: list[str]
    """The words after the program's name, global flags included."""
    cwd: str
    """Empty if the client's working directory no longer exists."""

    def __init__(self, payload: bytes) -> None:
        words = wire.unpack(payload)
        try:
            magic, protocol, self.version, self.face, pid, terminals, self.cwd, self.program = words[:8]
            self.protocol, self.pid = int(protocol), int(pid)
            self.is_newer = self.version != __version__ and release(self.version) > release(__version__)
            self.is_older = self.version != __version__ and release(self.version) < release(__version__)
            self.server_command, position = _counted(words, 8)
            self.argv, position = _counted(words, position)
        except (ValueError, IndexError):
            raise wire.WireError("malformed request") from None
        if magic != wire.MAGIC or self.face not in FACES:
            raise wire.WireError("malformed request")
        self.stdin_is_tty, self.stdout_is_tty = "i" in terminals, "o" in terminals
        self._environment = words[position:]
        self._env: dict[str, str] | None = None

    @property
    def env(self) -> dict[str, str]:
        if self._env is None:
            self._env = {}
            for entry in self._environment:
                name, equals, value = entry.partition("=")
                if name and equals:
                    self._env.setdefault(name, value)
        return self._env

    @property
    def settings(self) -> str:
        """The client's `process_settings`, if it sent them: as a variable with no name, which `env` leaves out."""
        return self.getenv("") or ""

    def getenv(self, name: str) -> str | None:
        """One variable, without the cost of decoding the whole `env`."""
        prefix = name + "="
        for entry in self._environment:
            if entry.startswith(prefix):
                return entry[len(prefix) :]
        return None


def _counted(words: list[str], position: int) -> tuple[list[str], int]:
    end = position + 1 + int(words[position])
    if not position < end <= len(words):
        raise ValueError
    return words[position + 1 : end], end
