"""The board's rows, kept up to date in the server. While nothing happens, nothing runs."""

from __future__ import annotations

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncGenerator
from typing import NamedTuple

from shimux.operations.board.rows import Row, RowChanges
from shimux.operations.context import OperationContext
from shimux.operations.summaries import pane_info
from shimux.projects import registry
from shimux.restore.notice import restorable
from shimux_core.activity.questions import SILENCE
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Event, Link, Pane, Session

_PACE_SECONDS = 0.25
_SLICE_SECONDS = 0.005
_TEXT_KEPT = 200


class _Look(NamedTuple):
    """What takes system calls to learn, and so is learnt again only after something has happened in the pane."""

    command: str
    project: str
    asks: bool


class Feed:
    """Follows every pane for one board."""

    def __init__(self, context: OperationContext) -> None:
        self._server, self._agents = context.server, context.agents
        self._home = context.env.get("HOME", "")
        self._owners = registry.Owners([])
        with contextlib.suppress(ShimuxError):
            self._owners = registry.Owners(registry.load(context.env))
        self._looks: dict[Pane, _Look] = {}
        self._stale: set[Pane] = set()
        self._changed = asyncio.Event()

    async def changes(self) -> AsyncGenerator[RowChanges, None]:
        """All the rows at first, then what changes, a few times a second at most."""
        server, world = self._server, self._server.world
        sources = (server.commands_ran, server.recorder.unseen.changed, server.recorder.log.added)
        subscriptions = [
            world.pane_output.subscribe(self._touch),
            world.events.subscribe(self._observe),
            self._agents.mail.changed.subscribe(lambda _: self._changed.set()),
            *(source.subscribe(lambda _: self._changed.set()) for source in sources),
        ]
        try:
            self._stale = set(world.panes.values())
            await self._look_again()
            sent = self._rows()
            notice = restorable(server.socket_path, server).notice
            yield RowChanges(rows=list(sent.values()), whole=True, notice=notice, now=time.time())
            while True:
                self._changed.clear()
                await self._look_again()
                rows = self._rows()
                if rows != sent:
                    new = [row for key, row in rows.items() if sent.get(key) != row]
                    if notice and rows.keys() - sent.keys():
                        notice = restorable(server.socket_path, server).notice
                    yield RowChanges(rows=new, gone=list(sent.keys() - rows.keys()), notice=notice, now=time.time())
                    sent = rows
                await asyncio.sleep(_PACE_SECONDS)
                if not self._stale:
                    await self._changed.wait()
        finally:
            for unsubscribe in subscriptions:
                unsubscribe()

    def _touch(self, pane: Pane) -> None:
        self._stale.add(pane)
        self._changed.set()

    def _observe(self, event: Event) -> None:
        self._touch(event.pane) if event.pane else self._changed.set()

    async def _look_again(self) -> None:
        """A pane is looked at once it is quiet, since only then can it be asking something."""
        until = time.monotonic() + _SLICE_SECONDS
        for pane in list(self._stale):
            if not pane.alive:
                self._stale.discard(pane)
                self._looks.pop(pane, None)
            elif (activity := self._server.activity.of(pane.terminal)).quiet_for >= SILENCE:
                self._stale.discard(pane)
                is_agent = self._agents.states.look(pane) is not None
                self._looks[pane] = self._look(pane, not is_agent and activity.state == "needs_input")
            elif (look := self._looks.get(pane)) and look.asks:
                self._looks[pane] = look._replace(asks=False)
            if time.monotonic() > until:
                await asyncio.sleep(0)
                until = time.monotonic() + _SLICE_SECONDS

    def _look(self, pane: Pane, asks: bool) -> _Look:
        info = pane_info(pane)
        directory = "~" if info.cwd == self._home else os.path.basename(info.cwd) + "/"
        command = info.command if pane.command else os.path.basename(info.command)
        return _Look(command[:_TEXT_KEPT], self._owners.of(info.cwd) or directory, asks)

    def _rows(self) -> dict[str, Row]:
        rows = []
        for session in self._server.world.sessions.values():
            main = next((pane for pane in (session.active_pane, *session.panes) if not pane.dead), session.active_pane)
            for link in session.links:
                for pane in link.window.panes:
                    row = self._row(session, link, pane, pane is main)
                    notable = row.state == "needs_input" or row.unseen or row.label or self._agents.states.of(pane)
                    rows += [row] if pane is main or notable else []
        return {row.key: row for row in rows}

    def _row(self, session: Session, link: Link, pane: Pane, is_main: bool) -> Row:
        if (look := self._looks.get(pane)) is None:
            look = self._looks[pane] = self._look(pane, False)
        terminal, agent = pane.terminal, self._agents.states.of(pane)
        shell = self._server.activity.of(terminal).shell
        command = shell.command(shell.state.guest) or shell.command(shell.state.running)
        row = Row(
            pane=f"%{pane.id}",
            session=session.uid,
            name=session.name if is_main else f"{session.name}:{link.index}.{pane.index}",
            state="running",
            since=self._server.recorder.started_at(pane) or session.created_at,
            program=agent.kind if agent else ((command and command.line) or look.command)[:_TEXT_KEPT],
            label=pane.label[:_TEXT_KEPT],
            project=look.project,
            mail=len(self._agents.mail.unread(session.uid)) if is_main else 0,
            unseen=self._server.recorder.unseen.of(pane),
            printed=terminal.offset + pane.cols + pane.rows,
        )
        if terminal.exit:
            row.state, row.since, row.exit_code = "exited", terminal.exit.at, terminal.exit.status
        elif terminal.paused:
            row.state, row.since = "paused", terminal.last_output_at
        elif agent:
            row.state, row.since = agent.state, agent.since
        elif look.asks:
            row.state, row.since = "needs_input", terminal.last_output_at
        elif command:
            row.since = command.started_at
        elif shell.state.phase in ("prompt", "continuation", "prompting"):
            row.state, row.since = "idle", shell.state.phase_at
        return row
