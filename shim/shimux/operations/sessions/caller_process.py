"""What a session takes from its caller's process, and the refusal when this server cannot give that."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass

from shimux.operations.context import OperationContext
from shimux.operations.declare import Effect, Group, Nothing, operation
from shimux_core.base import platform, process_settings
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

SHARED_SERVER = "SHIMUX_SHARED_SERVER"
"""Set by a caller who means to start programs in the server's surroundings."""
REMEDY = (
    "use a server of your own with `--instance NAME` (or SHIMUX_INSTANCE), or end this one with `shimux server stop`"
)
_NAMESPACES = {"user": "user", "pid": "process", "net": "network", "ipc": "IPC", "uts": "host name"}


@dataclass
class Inheritance:
    """What a session would get from the caller."""

    settings: str
    """As `process_settings` writes them; empty if they are not known."""
    obstacles: list[str]
    """Why the server cannot give a program what the caller has."""


@operation("inheritance", Group.INTERNAL, Effect.READ, without_server=lambda _: Inheritance("", []))
def inheritance(context: OperationContext, request: Nothing) -> Inheritance:
    """Compare the caller's process with the server's."""
    connection = context.connection
    found = _inspect(connection.peer_pid) if platform.HAS_PROC else Inheritance(connection.hello.settings, [])
    if found.settings and process_settings.beyond_reach(found.settings):
        found.obstacles += _beyond_privileges(found.settings)
    return found


def settings_for_session(context: OperationContext) -> str:
    found = inheritance.handler(context, Nothing())
    if found.obstacles and not context.env.get(SHARED_SERVER):
        raise ShimuxError(
            ErrorCode.CANNOT_RUN,
            f"the running server cannot give a session what you have: {'; '.join(found.obstacles)}; {REMEDY}",
        )
    return str(found.settings)


def _inspect(pid: int) -> Inheritance:
    if not pid:
        return Inheritance("", ["it was started in another process namespace, such as a sandbox's"])
    found = Inheritance("", [])
    with suppress(OSError):
        # A /proc that was mounted for another process namespace has other numbers.
        if os.readlink("/proc/self") == str(os.getpid()):
            theirs = _status(str(pid))
            found.obstacles = _other_namespaces(pid) or _fewer_rights(_status("self"), theirs)
            if "Umask" in theirs:
                found.settings = process_settings.of_process(pid, int(theirs["Umask"], 8))
    return found


def _status(process: str) -> dict[str, str]:
    with open(f"/proc/{process}/status", encoding="latin-1") as file:
        return {name: value.strip() for name, _, value in (line.partition(":") for line in file)}


def _other_namespaces(pid: int) -> list[str]:
    def differs(path: str) -> bool:
        return os.path.exists(f"/proc/self/{path}") and not os.path.samefile(
            f"/proc/self/{path}", f"/proc/{pid}/{path}"
        )

    try:
        kinds = [kind for name, kind in _NAMESPACES.items() if differs(f"ns/{name}")]
        if (differs("ns/mnt") or differs("root")) and _mounts("self") != _mounts(str(pid)):
            kinds.append("mount")
    except PermissionError:
        # A process that has changed its user, or has another group, is hidden even from outside any sandbox.
        owner = os.stat(f"/proc/{pid}/ns")
        is_plain = (owner.st_uid, owner.st_gid) == (os.geteuid(), os.getegid())
        return ["it was started in a sandbox or user namespace that you are not in"] * is_plain
    return [f"it is in another {' and '.join(kinds)} namespace, as when one of you is in a sandbox"] * bool(kinds)


def _mounts(process: str) -> set[tuple[bytes, ...]]:
    """The device, source, place and options of each: two namespaces with the same ones show the same files."""
    with open(f"/proc/{process}/mountinfo", "rb") as file:
        return {tuple(line.split()[2:6]) for line in file}


def _fewer_rights(ours: dict[str, str], theirs: dict[str, str]) -> list[str]:
    found = []
    if any(int(ours.get(name, 0)) > int(theirs.get(name, 0)) for name in ("NoNewPrivs", "Seccomp", "Seccomp_filters")):
        found.append("it was started in a sandbox that restricts system calls or forbids sudo")
    have, wanted = ({*status["Groups"].split(), status["Gid"].split()[1]} for status in (ours, theirs))
    if os.geteuid() and (missing := wanted - have):
        found.append(f"it is not in your group {', '.join(sorted(missing))}")
    return found


def _beyond_privileges(settings: str) -> list[str]:
    """Only an attempt tells whether the server may raise its limits, so a child makes one."""
    if (child := os.fork()) == 0:
        status = 1
        try:
            process_settings.apply(settings)
            status = len(process_settings.beyond_reach(settings))
        finally:
            os._exit(status)
    return process_settings.beyond_reach(settings) if os.waitpid(child, 0)[1] else []
