"""What a program inherits besides its directory and environment: the umask, the niceness and the resource limits.

They travel and are stored as one line of decimal numbers: the umask, the niceness, and then the number, soft limit and
hard limit of each resource, with -1 for no limit. On the way to the keeper, a semicolon and the places and values of
the terminal's `stty` characters may follow, then another and the numbers of the signals to ignore.

A keeper of version 1 cannot apply them, and runs this file in the program's place. So it imports nothing of ours.
"""

import os
import resource
import sys
import termios

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as _signal
else:
    import _signal

# Python has no name for RLIMIT_LOCKS, which holds the `process_tag` and must not be passed on.
_NAMES = {number: name for name, number in sorted(vars(resource).items(), reverse=True) if name.startswith("RLIMIT_")}
_RESOURCES = sorted(_NAMES)


def own() -> str:
    umask = os.umask(0o077)
    os.umask(umask)
    return _line(umask, os.getpriority(os.PRIO_PROCESS, 0), [resource.getrlimit(number) for number in _RESOURCES])


def of_process(pid: int, umask: int) -> str:
    """Linux only. Raises OSError if the process is gone or another user's."""
    limits = [resource.prlimit(pid, number) for number in _RESOURCES]
    return _line(umask, os.getpriority(os.PRIO_PROCESS, pid), limits)


def _line(umask: int, niceness: int, limits: list[tuple[int, int]]) -> str:
    numbers = [umask, niceness]
    for number, pair in zip(_RESOURCES, limits, strict=True):
        numbers += [number, *(-1 if limit == resource.RLIM_INFINITY else limit for limit in pair)]
    return " ".join(map(str, numbers))


def with_characters(settings: str, characters: dict[int, int]) -> str:
    return settings + ";" * bool(characters) + " ".join(f"{place} {value}" for place, value in characters.items())


def ignoring_terminal_stops(settings: str) -> str:
    separators = ";" * (2 - settings.count(";"))
    return f"{settings}{separators}{_signal.SIGTTIN} {_signal.SIGTTOU}"


def _parse(settings: str) -> tuple[int, int, list[tuple[int, int, int]]]:
    umask, niceness, *rest = map(int, settings.split())
    return umask, niceness, [one for one in zip(rest[::3], rest[1::3], rest[2::3], strict=True) if one[0] in _NAMES]


def _size(limit: int) -> float:
    return float("inf") if limit in (-1, resource.RLIM_INFINITY) else limit


def apply(settings: str) -> None:
    """Gives them to this process, as nearly as it has the right to, and to the terminal on its standard input."""
    settings, characters, ignored, *_ = f"{settings};;".split(";")
    for number in ignored.split():
        _signal.signal(int(number), _signal.SIG_IGN)
    if numbers := list(map(int, characters.split())):
        attributes = termios.tcgetattr(0)
        for place, value in zip(numbers[::2], numbers[1::2], strict=True):
            attributes[6][place] = value
        termios.tcsetattr(0, termios.TCSANOW, attributes)
    if settings:
        _apply_to_process(settings)


def _apply_to_process(settings: str) -> None:
    umask, niceness, limits = _parse(settings)
    os.umask(umask)
    for number, *wanted in limits:
        soft, hard = (resource.RLIM_INFINITY if limit == -1 else limit for limit in wanted)
        most = resource.getrlimit(number)[1]
        for pair in ((soft, hard), (min(soft, most, key=_size), most)):
            try:
                resource.setrlimit(number, pair)
                break
            except (ValueError, OSError):
                continue
    try:  # noqa: SIM105
        os.setpriority(os.PRIO_PROCESS, 0, niceness)
    except OSError:
        pass


def beyond_reach(settings: str) -> list[str]:
    """What this process could get only by a privilege, in words. A hard limit counts only if it is below the soft
    one that is wanted."""
    _, niceness, limits = _parse(settings)
    have = os.getpriority(os.PRIO_PROCESS, 0)
    found = [f"its niceness is {have}, and yours is {niceness}"] * (niceness < have)
    for number, soft, _ in limits:
        if _size(soft) > _size(most := resource.getrlimit(number)[1]):
            found.append(f"its {_NAMES[number]} is at most {most}, and yours is {'unlimited' if soft < 0 else soft}")
    return found


def through_interpreter(settings: str, path: bytes, argv: list[bytes], env: dict[bytes, bytes]) -> list[bytes]:
    """The command that applies the settings and then becomes the program."""
    # Python overwrites this variable as it starts in the C locale.
    locale = b"=" + env[b"LC_CTYPE"] if b"LC_CTYPE" in env else b""
    return [*map(os.fsencode, (sys.executable, "-IS", __file__, settings)), locale, path, *argv]


def _become(settings: str, locale: str, path: str, *argv: str) -> None:
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(number, _signal.SIG_DFL)
    os.environ.pop("LC_CTYPE", None)
    if locale:
        os.environ["LC_CTYPE"] = locale[1:]
    if os.environ.get("GPG_TTY") == "":  # As a later keeper does.
        os.environ["GPG_TTY"] = os.ttyname(0)
    apply(settings)
    try:
        os.execv(path, argv)
    except OSError:
        # The shell runs a script that has no #! line, and otherwise says what is wrong.
        os.execv("/bin/sh", ["sh", "-c", 'exec "$0" "$@"', path, *argv[1:]])


if __name__ == "__main__":
    _become(*sys.argv[1:])
