"""A server from Python: every operation, and Terminal objects for its sessions."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self, TypedDict, Unpack

from shimux.api.caller import ApiCaller, AsyncioCaller, BlockingCaller, complete
from shimux.client.flags import native_socket
from shimux.library.settings import settings
from shimux.library.sync_or_async import Awaiting, Blocking
from shimux.library.terminal import AsyncTerminal, Terminal
from shimux.library.verbs import Verbs
from shimux.operations.server import lifecycle
from shimux.operations.sessions import start
from shimux.operations.sessions.launch import DEFAULT_SIZE, kebab, parse_size
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Path = str | os.PathLike[str]


class LaunchOptions(TypedDict, total=False):
    """The keywords of `launch`."""

    cols: int
    rows: int
    cwd: Path
    env: Mapping[str, str | None]
    """On top of this process's environment. None unsets a variable."""
    name: str


class _Client(Verbs):
    _caller_type: ClassVar[type[BlockingCaller] | type[AsyncioCaller]]

    def __init__(self, *, socket: Path | None = None, instance: str | None = None, host: str | None = None) -> None:
        """The server is chosen as on the command line. It is connected to, or started, when first needed."""
        path = None if socket is None else os.fspath(socket)
        if host is None:
            self.caller: ApiCaller = self._caller_type(native_socket(os.environ, path, instance))
        else:
            from shimux.remote.caller import AsyncioRemoteCaller, BlockingRemoteCaller, server_options

            remote_type = BlockingRemoteCaller if self._caller_type is BlockingCaller else AsyncioRemoteCaller
            self.caller = remote_type(host, server_options(path, instance), os.environ)

    @property
    def socket(self) -> str:
        return self.caller.socket_path

    def close(self) -> None:
        """Drops the connection. Sessions go on, and a later call connects again."""
        self.caller.close()

    async def _launch(self, argv: Sequence[Path] | None, options: LaunchOptions) -> tuple[str, str]:
        if isinstance(argv, str) or (argv is not None and not argv):
            raise ShimuxError(
                ErrorCode.USAGE, 'give the program and its arguments as a list, such as ["python3", "-q"]'
            )
        if unknown := options.keys() - LaunchOptions.__annotations__.keys():
            raise TypeError(f"launch() got an unexpected keyword argument {min(unknown)!r}")
        command = [os.fspath(word) for word in argv or ()]
        name = options.get("name")
        if name is None:
            name = f"{kebab(os.path.basename(command[0]) if command else 'shell')}-{os.urandom(3).hex()}"
        cols, rows = settings.size or parse_size(DEFAULT_SIZE)
        size = f"{options.get('cols', cols)}x{options.get('rows', rows)}"
        given = options.get("env", {})
        env = {variable: value for variable, value in given.items() if value is not None}
        unset, cwd = [variable for variable in given if variable not in env], os.fspath(options.get("cwd", "."))
        started: start.Started
        if command:
            request = start.RunRequest(command=command, name=name, size=size, env=env, unset=unset, cwd=cwd)
            started = await self.caller.perform(start.run, request)
        else:
            started = await self.caller.perform(
                start.new, start.NewRequest(name=name, size=size, env=env, unset=unset, cwd=cwd)
            )
        if started.reused:
            raise ShimuxError(ErrorCode.DUPLICATE, f"a session named {name!r} is running; `connect` reaches it")
        return started.id, started.name

    async def _find(self, target: str) -> tuple[str, str]:
        [found] = (await self.caller.perform(lifecycle.status, lifecycle.StatusRequest(target=target))).sessions
        names_pane = not found.name.startswith(target) and (target == "." or target[0] == "%" or ":" in target)
        return found.pane if names_pane else found.id, found.name


class Client(_Client, Blocking):
    """Blocks, and may be shared by threads. Each verb is a method: `server stop` is `server_stop`."""

    _caller_type = BlockingCaller

    def launch(self, argv: Sequence[Path] | None = None, **options: Unpack[LaunchOptions]) -> Terminal:
        """Starts a program, or without one your shell, in a new session."""
        return Terminal(self.caller, *complete(self._launch(argv, options)), launched=True)

    def connect(self, target: str) -> Terminal:
        """An existing session or pane."""
        return Terminal(self.caller, *complete(self._find(target)), launched=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Client, Awaiting):
    """As Client, for asyncio."""

    _caller_type = AsyncioCaller

    async def launch(self, argv: Sequence[Path] | None = None, **options: Unpack[LaunchOptions]) -> AsyncTerminal:
        return AsyncTerminal(self.caller, *await self._launch(argv, options), launched=True)

    async def connect(self, target: str) -> AsyncTerminal:
        return AsyncTerminal(self.caller, *await self._find(target), launched=False)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()


def launch(
    argv: Sequence[Path] | None = None,
    *,
    socket: Path | None = None,
    instance: str | None = None,
    **options: Unpack[LaunchOptions],
) -> Terminal:
    """Starts a program, or without one your shell, in a new session."""
    return Client(socket=socket, instance=instance).launch(argv, **options)


def connect(target: str, *, socket: Path | None = None, instance: str | None = None) -> Terminal:
    """An existing session or pane."""
    return Client(socket=socket, instance=instance).connect(target)
