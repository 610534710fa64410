"""The board of several hosts. It runs in the client, where ssh has the person's terminal and keys."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from shimux.client.flags import native_socket
from shimux.client.request import Terminated, write_all
from shimux.client.tty import RawMode
from shimux.operations.board.display import RESTORE, Display, features_of
from shimux.operations.board.rows import RowChanges
from shimux.operations.board.view import HERE, Board, Entry
from shimux.remote.board_source import LocalSource, Source, SshSource
from shimux.remote.caller import server_options
from shimux.remote.ssh import check_destination
from shimux.tmux_lang.options import defaults
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.options import Options

_RETRY_SECONDS = 5.0
_PREVIEW_SECONDS = 0.5
_ATTACHING = ""
"""The key of the note about an attachment that failed."""


def run(hosts: Sequence[str], socket: str | None, instance: str | None, *, read_only: bool) -> None:
    if not (os.isatty(0) and os.isatty(1)):
        raise ShimuxError(ErrorCode.NO_TERMINAL, "the board needs a terminal; without one, use `shimux ls --host`")
    options = server_options(socket, instance)
    sources: dict[str, Source] = {}
    for host in hosts:
        if host == HERE:
            sources[host] = LocalSource(native_socket(os.environ, socket, instance))
        else:
            check_destination(host)
            sources[host] = SshSource(host, options)
    asyncio.run(_MergedBoard(sources, [*options, "attach", *["--read-only"] * read_only]).run())


class _MergedBoard:
    def __init__(self, sources: dict[str, Source], attach_words: list[str]) -> None:
        self._sources, self._attach_words = sources, attach_words
        self._board = Board(list(sources))
        self._display: Display | None = None
        self._answered = {host: asyncio.Event() for host in sources}
        self._wanted = asyncio.Event()
        self._previewed: Entry | None = None
        self._screen: list[str] = []

    async def run(self) -> None:
        loop, main = asyncio.get_running_loop(), asyncio.create_task(self._show())
        loop.set_default_executor(ThreadPoolExecutor(len(self._sources) + 2))
        signals: list[int] = []

        def terminate(number: int) -> None:
            signals.append(number)
            main.cancel()

        for number in (signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(number, terminate, number)
        loop.add_signal_handler(signal.SIGWINCH, lambda: self._display.repaint() if self._display else None)
        workers = [asyncio.create_task(work) for work in (self._fetch_previews(), *map(self._follow, self._sources))]
        try:
            await main
        except asyncio.CancelledError:
            if not signals:
                raise
        finally:
            for worker in workers:
                worker.cancel()
        if signals:
            raise Terminated(signals[0])

    async def _show(self) -> None:
        # ssh may have something to ask first.
        for host, answered in self._answered.items():
            try:
                await asyncio.wait_for(answered.wait(), 3)
            except TimeoutError:
                write_all(2, f"waiting for {host}\n".encode())
                await answered.wait()
        self._board.choose_first()
        while entry := await self._choose():
            await self._attach(entry)

    async def _choose(self) -> Entry | None:
        loop, options = asyncio.get_running_loop(), Options({}, defaults()["server"], lambda _: None)
        features = await features_of(os.environ, options)
        display = Display(self._board, features, options, lambda data: write_all(1, data), _size, self._preview)

        def read() -> None:
            data = b""
            with contextlib.suppress(OSError):
                data = os.read(0, 1 << 16)
            display.input.feed(data) if data else display.choice.cancel()

        raw, self._display = RawMode(), display
        try:
            loop.add_reader(0, read)
            display.open()
            return await display.choice
        finally:
            loop.remove_reader(0)
            display.close()
            self._display = None
            with contextlib.suppress(OSError):
                write_all(1, RESTORE)
            raw.undo()

    async def _attach(self, entry: Entry) -> None:
        words = [*["--host", entry.host] * (entry.host != HERE), *self._attach_words, entry.row.pane]
        process = await asyncio.create_subprocess_exec(sys.argv[0], *words, stderr=asyncio.subprocess.PIPE)
        try:
            _, said = await process.communicate()
        finally:
            if process.returncode is None:
                process.terminate()
                await process.wait()
        self._board.notes.pop(_ATTACHING, None)
        if process.returncode:
            self._board.notes[_ATTACHING] = said.decode(errors="replace").strip() or f"cannot attach {entry.row.name}"

    async def _follow(self, host: str) -> None:
        """A host that cannot be reached has no rows, since nothing is known of them."""
        clock_difference = 0.0

        def take(changes: RowChanges) -> None:
            nonlocal clock_difference
            if changes.whole:
                clock_difference = time.time() - changes.now
                self._board.notes.pop(host, None)
            self._update(host, changes, clock_difference)

        while True:
            try:
                await self._sources[host].follow(take)
            except ShimuxError as error:
                reason = "the connection was lost" if error.code == ErrorCode.OUTCOME_UNKNOWN else error.message
                self._board.notes[host] = f"{host}: {' '.join(reason.split())}"
            self._update(host, RowChanges(rows=[], whole=True), 0.0)
            await asyncio.sleep(_RETRY_SECONDS)

    def _update(self, host: str, changes: RowChanges, clock_difference: float) -> None:
        self._board.update(host, changes, clock_difference)
        self._answered[host].set()
        if self._display:
            self._display.draw()

    def _preview(self, entry: Entry) -> list[str]:
        if entry != self._previewed:
            self._wanted.set()
        return self._screen if self._previewed and self._previewed.key == entry.key else []

    async def _fetch_previews(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            if (entry := self._board.chosen) is None or entry == self._previewed:
                continue
            screen: list[str] = []
            # A pane that shows this board would change with every drawing of it.
            if (entry.row.session, entry.row.pane) != (os.getenv("SHIMUX_SESSION"), os.getenv("SHIMUX_PANE")):
                with contextlib.suppress(ShimuxError):
                    screen = await self._sources[entry.host].screen(entry.row.pane)
            again = self._previewed is not None and self._previewed.key == entry.key
            self._previewed, self._screen = entry, screen
            if self._display:
                self._display.draw()
            await asyncio.sleep(_PREVIEW_SECONDS * again)


def _size() -> tuple[int, int]:
    size = os.get_terminal_size(1)
    return size.columns or 80, size.lines or 24
