"""The global flags of both faces, read only as far as is needed to find the socket."""

from shimux_core.base import sockets
from shimux_core.base.errors import ShimuxError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

TMUX_VERSION = "3.6a"
TMUX_USAGE = (
    "usage: tmux [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]\n"
    "            [-S socket-path] [-T features] [command [flags]]"
)


class TmuxFlags:
    """`tmux [flags] command…`. Bad flags raise ShimuxError with tmux's text."""

    def __init__(self, argv: list[str]) -> None:
        self.switches = ""
        """The letters of the flags without a value, as often as they were given."""
        self.values: dict[str, list[str]] = {}
        self.command: list[str] = []
        position = self._read(argv)
        self.words = argv[:position]
        if "V" in self.switches or "h" in self.switches:
            return
        self.command = argv[position + (argv[position : position + 1] == ["--"]) :]
        if self.command and ("D" in self.switches or "c" in self.values):
            raise ShimuxError("usage", TMUX_USAGE)

    def _read(self, argv: list[str]) -> int:
        position = 0
        while position < len(argv) and argv[position].startswith("-") and argv[position] not in ("-", "--"):
            word = argv[position]
            position += 1
            for index, letter in enumerate(word[1:], 2):
                if letter in "2CDhlNquVv":
                    self.switches += letter
                    if letter in "hV":
                        return position
                elif letter in "cfLST":
                    if not (value := word[index:]):
                        if position == len(argv):
                            raise ShimuxError("usage", f"tmux: option requires an argument -- {letter}\n{TMUX_USAGE}")
                        value = argv[position]
                        position += 1
                    self.values.setdefault(letter, []).append(value)
                    break
                elif letter in "dU":
                    raise ShimuxError("usage", TMUX_USAGE)
                else:
                    raise ShimuxError("usage", f"tmux: unknown option -- {letter}\n{TMUX_USAGE}")
        return position

    def value(self, letter: str) -> str | None:
        return self.values[letter][-1] if letter in self.values else None

    def given_path(self, env: "Mapping[str, str]") -> str | None:
        """The socket's path as `-S` or TMUX spells it; None if a label chooses the socket."""
        if "S" in self.values or "L" in self.values:
            return self.value("S")
        return env.get("TMUX", "").partition(",")[0] or None

    def socket_path(self, env: "Mapping[str, str]") -> str:
        if (path := self.given_path(env)) is not None:
            return path
        label = self.value("L")
        if label == "default":
            from shimux.client.real_tmux import default_server

            if path := default_server(env):
                return path
        return sockets.labelled("default" if label is None else label, env.get("TMUX_TMPDIR"))

    def real_tmux_notice(self, env: "Mapping[str, str]") -> str | None:
        """What to add when this call has failed, if it may have been looking for a real tmux's sessions."""
        name = self.command[0] if self.command else ""
        looks = name == "ls" or (name and ("attach-session".startswith(name) or "list-sessions".startswith(name)))
        if not looks or "L" in self.values or "S" in self.values:
            return None
        if self.socket_path(env) != sockets.labelled("default", env.get("TMUX_TMPDIR")):
            return None
        from shimux.client.real_tmux import notice

        return notice(env)


def native_options(argv: list[str]) -> dict[str, str] | None:
    """`--socket` and `--instance` before the verb; None if another option is there, for the full parser."""
    options = {}
    words = iter(argv)
    for word in words:
        if word == "--" or not word.startswith("-"):
            break
        name, equals, value = word.partition("=")
        if name in ("--socket", "--instance"):
            options[name[2:]] = value if equals else next(words, "")
        elif word != "--json":
            return None
    return options


def native_socket(env: "Mapping[str, str]", socket: str | None = None, instance: str | None = None) -> str:
    """The socket that `--socket`, `--instance` and the environment choose."""
    if socket is not None:
        if not socket:
            raise ShimuxError("usage", "--socket needs a path")
        return socket
    if instance is None:
        instance = env.get("SHIMUX_INSTANCE") or None
    if instance is None:
        return env.get("SHIMUX_SOCKET") or sockets.labelled("default", env.get("TMUX_TMPDIR"))
    if instance in ("", ".", "..") or "/" in instance:
        raise ShimuxError("usage", f"{instance!r} is not an instance name; to give a path, use --socket")
    return sockets.labelled(instance, env.get("TMUX_TMPDIR"))


def tmux_version(env: "Mapping[str, str]") -> str:
    """The version that `tmux -V` and `#{version}` give."""
    return env.get("SHIMUX_TMUX_VERSION") or TMUX_VERSION
