"""The start of the server's life as tmux: the first caller's environment, and the configuration files."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, cast

from shimux.state.caller import CommandCaller
from shimux.state.policy import policy_of
from shimux.tmux_engine.queue import Queue, QueueState
from shimux.tmux_engine.spawn import tmux_directory
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.values import is_suitable_shell
from shimux_core.base.accounts import account_field
from shimux_core.model import EventName
from shimux_core.model.environment import Variable

if TYPE_CHECKING:
    from shimux.state.client import Client
    from shimux.tmux_engine.runtime import Tmux
    from shimux_core.model import Event


class Config:
    """Loads the tmux configuration files once in each life, and keeps their errors until they can be shown."""

    def __init__(self, tmux: Tmux) -> None:
        self._tmux = tmux
        self._life = tmux.life
        self._stored = self._life.config
        self.directory: str | None = None
        """The first caller's directory, while the files are being loaded."""
        tmux.world.events.subscribe(self._notice)

    @property
    def started(self) -> bool:
        return self._life.begun

    @property
    def loading(self) -> bool:
        return self.directory is not None

    @property
    def files(self) -> list[str]:
        return self._stored.get("files", [])

    async def start(self, caller: CommandCaller, named_files: Sequence[str]) -> None:
        """Only the first caller waits for this: the files' own `run-shell` commands may call tmux."""
        self._adopt_environment(caller.env, caller.cwd)
        if directory := tmux_directory(self._tmux.server, caller.connection):
            # Without it oh-my-tmux runs the executable of `#{pid}`, which is Python.
            self._tmux.world.environment.set("TMUX_PROGRAM", os.path.join(directory, "tmux"))
        self.directory = caller.cwd or "/"
        files = list(named_files) or _usual_files(caller.env)
        self._life.begin(files)
        queue = Queue(self._tmux, CommandCaller())
        # One file is often a link to another, and is then read once.
        for real, path in {os.path.realpath(os.path.join(self.directory, path)): path for path in files}.items():
            try:
                queue.append(self._tmux.parse_file(path, read_file(real)), QueueState().in_file(path))
            except (FileNotFoundError, NotADirectoryError):
                if named_files:
                    self.add_error(f"{path}: No such file or directory")
            except OSError as error:
                self.add_error(f"{path}: {error.strerror}")
            except TmuxError as error:
                self.add_error(error.message)
        try:
            await self._tmux.finish_regardless(queue)
        finally:
            self.directory = None

    def _adopt_environment(self, env: Mapping[str, str], cwd: str | None) -> None:
        world = self._tmux.world
        variables = {**env, "PWD": env.get("PWD", "") if _same_place(env.get("PWD"), cwd) else cwd or "/"}
        world.environment.update({name: Variable(value) for name, value in variables.items()})
        shells = (env.get("SHELL", ""), account_field("pw_shell") or "")
        world.session_options.set("default-shell", next(filter(is_suitable_shell, shells), "/bin/sh"))
        if (editor := env.get("VISUAL", env.get("EDITOR"))) is not None:
            keys = "vi" if "vi" in os.path.basename(editor) else "emacs"
            world.server_options.set("editor", editor)
            world.session_options.set("status-keys", keys)
            world.window_options.set("mode-keys", keys)

    def add_error(self, message: str) -> None:
        """Keeps an error that has no caller to go to, until a client can be shown it."""
        self._tmux.server.messages.add(message)
        self._stored["errors"] = [*self._stored.get("errors", [])[-limits.CONFIG_ERRORS + 1 :], message]

    def take_errors(self) -> list[str]:
        return [] if self.loading else self._stored.pop("errors", [])

    def _notice(self, event: Event) -> None:
        if event.name == EventName.CLIENT_ATTACHED and "errors" in self._stored:
            asyncio.get_running_loop().call_soon(self.show_errors, cast("Client", event.client))

    def show_errors(self, client: Client | None = None) -> None:
        """By default to the latest client. If there is none, they stay for the next one."""
        client = client or self._tmux.best_client(None)
        shows = client and client.session and policy_of(client.session).shows_command_output
        if client and shows and (errors := self.take_errors()):
            client.show_config_errors(errors)


def read_file(path: str) -> bytes:
    """Never blocks on a pipe, and reads no more than is needed to see that the file is over the limit."""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        return file.read(limits.FILE_SIZE + 1) or b""


def _same_place(one: str | None, other: str | None) -> bool:
    return bool(one and other and os.path.realpath(one) == os.path.realpath(other))


def _usual_files(env: Mapping[str, str]) -> list[str]:
    home = env.get("HOME") or account_field("pw_dir") or ""
    xdg = [f"{env['XDG_CONFIG_HOME']}/tmux/tmux.conf"] if env.get("XDG_CONFIG_HOME") else []
    paths = ["/etc/tmux.conf", f"{home}/.tmux.conf", *xdg, f"{home}/.config/tmux/tmux.conf"]
    return list(dict.fromkeys(paths))
