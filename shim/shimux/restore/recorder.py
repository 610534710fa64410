"""Keeps this keeper's record up to date. The daemon loads it a moment after the first session, outside any call."""

from __future__ import annotations

import asyncio
import dataclasses
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux.restore import history, places, records, settings
from shimux.restore.endings import Ending, Holds, ending_of
from shimux.restore.records import SavedSession
from shimux.restore.snapshot import Snapshots, is_shell, without_commands
from shimux_core.base.errors import ShimuxError
from shimux_core.model import Event, EventName, Pane

if TYPE_CHECKING:
    from shimux.agents.runtime import Agents
    from shimux.state.server_state import ServerState

_DELAY_SECONDS = 1.0
_OUTPUT_SECONDS = 5.0
_RETRY_SECONDS = 10.0
_SILENT_JOB_SECONDS = 60.0
_RENEW_SECONDS = 24 * 3600
"""The record of sessions that never change must not look old."""
_SESSIONS_IN_A_TURN = 10


class Recorder:
    """A change only sets a timer. Files are written by one thread, in order."""

    def __init__(self, server: ServerState, path: str, agents: Callable[[], Agents | None]) -> None:
        self._server, self._world, self._path = server, server.world, path
        self._loop = asyncio.get_running_loop()
        self._snapshots = Snapshots(server, agents)
        self._writer = ThreadPoolExecutor(1)
        self._settings_unknown = False
        self._timer: asyncio.TimerHandle | None = None
        self._due_soon = self._failing = self._saving_output = False
        self._written: list[SavedSession] | None = None
        self._written_at = 0.0
        self._output_versions: dict[Pane, tuple[int, int]] = {}
        self._signalled_at: dict[Pane, float] = {}
        self._dead = {pane for pane in self._world.panes.values() if pane.dead}

        earlier = []
        with suppress(records.Unreadable):
            earlier = records.read(path)
        # Until the config file has been read, no more is kept than an earlier server was allowed to keep.
        self._settings = settings.Settings(
            enabled=bool(earlier),
            commands=any(pane.command and not is_shell(pane.command) for one in earlier for pane in one.panes),
            output=os.path.isdir(places.output_directory(path)),
        )
        self._holds = Holds([one for one in earlier if one.held_until])
        self._saved = {one.id: one for one in earlier if self._world.session_with_uid(one.id)}
        """Each running session as it was last looked at."""
        for pane in filter(server.cleanup.was_killed, self._world.panes.values()):
            self._leave_out(pane)

        self._world.events.subscribe(self._observe)
        self._world.pane_output.subscribe(lambda _: self.changed())
        server.cleanup.ending_on_purpose.subscribe(self._signalled)
        self._writer.submit(records.remove_expired, path)

    def changed(self) -> None:
        if not self._due_soon:
            self._due_soon = True
            self._save_in(_DELAY_SECONDS)

    def _save_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, lambda: self._server.spawn(self.save()))

    async def save(self) -> bool:
        """Returns whether the record is up to date."""
        self._due_soon = False
        for count, session in enumerate(list(self._world.sessions.values()), 1):
            self._keep(session.uid, self._snapshots.of(session))
            if count % _SESSIONS_IN_A_TURN == 0:
                await asyncio.sleep(0)
        if self._server.stopping:
            return False
        await asyncio.wrap_future(self._write())
        if self._settings.enabled and self._settings.output and not self._saving_output:
            self._server.spawn(self._save_output())
        is_behind = self._failing or self._settings_unknown
        if self._snapshots.may_change_silently:
            self.changed()
        elif not self._due_soon:
            now = time.time()
            waits = [one.held_until - now for one in self._holds.at(now).values()]
            waits += [_SILENT_JOB_SECONDS] if self._snapshots.has_jobs else []
            self._save_in(min([*waits, _RETRY_SECONDS if is_behind else _RENEW_SECONDS]))
        return not is_behind

    def finish(self) -> None:
        """The last write of this server, before its programs are hung up on."""
        cause = self._server.stop_cause
        if cause == "asked":
            self._writer.submit(self._attempt, lambda: records.remove(self._path)).result()
            return
        if cause == "signal":
            self._holds.suspect_shutdown(time.time())
        for session in self._world.sessions.values():
            self._keep(session.uid, self._snapshots.of(session, thorough=True))
        self._written = None
        self._write().result()
        if self._settings.enabled and self._settings.output and cause == "signal":
            for pane in self._with_new_output():
                self._write_output(pane, b"".join(history.slices(pane.terminal.screen))).result()

    def _keep(self, uid: str, saved: SavedSession | None) -> None:
        if saved:
            self._saved[uid] = saved
        else:
            self._saved.pop(uid, None)

    def _load_settings(self) -> None:
        """With a fault in the config file the last settings stand. `restore` reports it."""
        try:
            self._settings, self._settings_unknown = settings.load(), False
        except ShimuxError:
            if not (self._settings_unknown or self._settings.enabled):
                logging.warning("no record for `restore` is kept while the config file has a fault")
            self._settings_unknown = not self._settings.enabled

    def _write(self) -> Future[None]:
        self._load_settings()
        now, running = time.time(), {one.name: one.uid for one in self._world.sessions.values()}
        held = {key: one for key, one in self._holds.at(now).items() if running.get(one.name, key) == key}
        sessions = list((self._saved | held).values()) if self._settings.enabled else []
        if not self._settings.commands:
            sessions = list(map(without_commands, sessions))
        is_current = sessions == self._written and now - self._written_at < _RENEW_SECONDS / 2 and not self._failing
        drop_output = not (self._settings.enabled and self._settings.output)
        if drop_output:
            self._output_versions.clear()
        if not is_current:
            self._written, self._written_at = sessions, now

        def write() -> None:
            if drop_output:
                records.remove_output(self._path)
            if not is_current:
                records.write(self._path, sessions)

        return self._writer.submit(self._attempt, write)

    def _attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            if not self._failing:
                logging.warning("the record for `restore` cannot be written: %s", error.strerror)
            self._failing = True
        else:
            self._failing = False

    def _with_new_output(self) -> list[Pane]:
        recorded = {pane.id for session in self._saved.values() for pane in session.panes}
        return [
            pane
            for pane in self._world.panes.values()
            if pane.id in recorded and self._output_versions.get(pane) != _output_version(pane)
        ]

    async def _save_output(self) -> None:
        self._saving_output = True
        try:
            while self._settings.output and self._settings.enabled and (panes := self._with_new_output()):
                for pane in (pane for pane in panes if pane.alive):
                    self._output_versions[pane] = _output_version(pane)
                    parts = []
                    for part in history.slices(pane.terminal.screen):
                        parts.append(part)
                        await asyncio.sleep(0)
                    if self._server.stopping:
                        return
                    if pane.alive and self._settings.output and self._settings.enabled:
                        await asyncio.wrap_future(self._write_output(pane, b"".join(parts)))
                await asyncio.sleep(_OUTPUT_SECONDS)
        finally:
            self._saving_output = False

    def _write_output(self, pane: Pane, lines: bytes) -> Future[None]:
        path = history.path_of(self._path, pane.id)
        return self._writer.submit(self._attempt, lambda: records.replace_file(path, lines))

    def _observe(self, event: Event) -> None:
        pane = event.pane
        if pane and event.name in (EventName.PANE_DIED, EventName.PANE_CLOSED):
            if pane.dead and pane not in self._dead:
                self._dead.add(pane)
                self._program_ended(pane)
            elif not pane.alive:
                self._leave_out(pane)
            if not pane.alive:
                self._dead.discard(pane)
                self._signalled_at.pop(pane, None)
                self._snapshots.forget(pane)
                self._output_versions.pop(pane, None)
        elif pane and event.name in (EventName.PANE_CREATED, EventName.PANE_RESPAWNED):
            self._dead.discard(pane)
            self._holds.release([one.uid for one in pane.window.sessions])
        elif event.session and event.name == EventName.SESSION_RENAMED:
            self._holds.release([event.session.uid])
        elif event.session and event.name == EventName.SESSION_CLOSED:
            self._saved.pop(event.session.uid, None)

    def _program_ended(self, pane: Pane) -> None:
        sessions = _having(pane, self._saved)
        if not sessions or (end := pane.terminal.exit) is None:
            return
        saved = next(one for one in sessions[0].panes if one.id == pane.id)
        last = self._server.activity.of(pane.terminal).last_input
        ending = ending_of(
            end,
            max(last.at, last.person_at),
            self._signalled_at.get(pane, 0.0),
            is_shell=not saved.command or is_shell(saved.command),
            is_agent=saved.agent is not None,
        )
        self._holds.ended(sessions, ending, time.time())
        if ending is Ending.ASKED:
            self._leave_out(pane)

    def _signalled(self, pane: Pane) -> None:
        self._signalled_at[pane] = time.time()
        self._leave_out(pane)
        self.changed()

    def _leave_out(self, pane: Pane) -> None:
        """So that a pane that is ended on purpose is not held, by its own end or by a shutdown just after it."""
        sessions = _having(pane, self._saved)
        self._holds.release([one.id for one in (*sessions, *_having(pane, self._holds.at(time.time())))])
        for session in sessions:
            windows = [
                dataclasses.replace(window, panes=panes)
                for window in session.windows
                if (panes := [one for one in window.panes if one.id != pane.id])
            ]
            self._keep(session.id, dataclasses.replace(session, windows=windows) if windows else None)


def _having(pane: Pane, sessions: dict[str, SavedSession]) -> list[SavedSession]:
    return [one for one in sessions.values() if any(pane.id == saved.id for saved in one.panes)]


def _output_version(pane: Pane) -> tuple[int, int]:
    """`clear-history` changes the screen without output. That of an ended pane is not loaded just to ask."""
    return pane.terminal.offset, 0 if pane.terminal.exit else pane.terminal.screen.version
