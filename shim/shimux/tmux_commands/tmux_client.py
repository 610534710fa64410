"""Attaching a `tmux` process's terminal."""

from __future__ import annotations

from shimux.client.flags import TmuxFlags
from shimux.state.caller import CommandCaller
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux.tty.features import Features, speaks_utf8, terminfo_entry
from shimux.ui.terminal_client import TerminalClient
from shimux_core.base.errors import ShimuxError


class TmuxClient(TerminalClient):
    """A terminal attached by `tmux attach-session` or `tmux new-session`."""

    async def serve(self, caller: CommandCaller) -> None:
        """Makes the caller this client. Its process ends when the client does."""
        try:
            await self.open()
        except BaseException:
            self.close()
            raise
        self.queries.ask()
        caller.attach(self, self.server.spawn(self._finish()))

    def state_changed(self) -> None:
        assert self.session is not None
        own_flags = TmuxFlags(self.connection.hello.argv).words
        again = ["attach-session", "-E", "-t", f"${self.session.id}", "-f", ",".join(self.flags)]
        self.connection.resume_with([*own_flags, *again])

    async def _finish(self) -> int:
        detach = await self.run()
        if detach.command:
            self.connection.exec_on_exit(list(detach.command))
        else:
            self.connection.out(f"[{detach.reason}]\n".encode(errors="surrogateescape"))
        if detach.hang_up:
            self.connection.hang_up_parent()
        return detach.status


async def prepare_client(call: CommandCall) -> TmuxClient:
    """A client for the calling terminal, with no session yet. Only the first call for a connection has to wait."""
    connection, flags = call.connection, call.caller.flags
    if connection is None:
        raise TmuxError("open terminal failed: not a terminal")
    env = connection.hello.env
    try:
        terminal = connection.terminal or await connection.describe_terminal()
    except ShimuxError as error:
        raise TmuxError(f"open terminal failed: {error.message}") from None
    if env.get("TMUX") and any(
        pane.terminal.tty == terminal.name and pane.terminal.running for pane in call.world.panes.values()
    ):
        raise TmuxError("sessions should be nested with care, unset $TMUX to force")
    extra = f"{flags.get('T', '')},{'256' if '2' in flags else ''}"
    features = Features(await terminfo_entry(env), env, call.world.server_options, extra)
    features.as_tmux, features.utf8 = True, "u" in flags or "utf8" in features or speaks_utf8(env)
    return TmuxClient(call.tmux, connection, features)
