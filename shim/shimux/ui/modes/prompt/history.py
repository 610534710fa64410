"""What was answered to earlier prompts, by their type."""

from __future__ import annotations

import contextlib
import os

from shimux.state.server_state import ServerState
from shimux.tmux_engine.config import read_file

PROMPT_TYPES = ("command", "search", "target", "window-target")


class History:
    """The prompts' history. `history-file` is read when the history is first needed, and written after each change."""

    def __init__(self, server: ServerState) -> None:
        self._server = server
        self._lines = server.store.table("prompt-history", list[str])
        if not self._lines:
            self._load()

    def of(self, kind: str) -> list[str]:
        """Oldest first."""
        return self._lines.get(kind, [])

    def add(self, kind: str, line: str) -> None:
        lines = self.of(kind)
        self._keep(kind, lines if lines[-1:] == [line] else [*lines, line])
        self._save()

    def clear(self, kind: str) -> None:
        self._keep(kind, [])
        self._save()

    def _keep(self, kind: str, lines: list[str]) -> None:
        limit = self._server.world.server_options.number("prompt-history-limit")
        self._lines[kind] = lines[max(0, len(lines) - limit) :]

    def _path(self) -> str | None:
        path, home = self._server.world.server_options.text("history-file"), self._server.home()
        return path if path.startswith("/") else home + path[1:] if home and path.startswith("~/") else None

    def _load(self) -> None:
        if path := self._path():
            found: dict[str, list[str]] = {kind: [] for kind in PROMPT_TYPES}
            with contextlib.suppress(OSError):
                for line in read_file(path).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").split("\n"):
                    kind, _, text = line.partition(":")
                    if line:
                        found.get(kind, found["command"]).append(text if kind in found else line)
            for kind, lines in found.items():
                self._keep(kind, lines)

    def _save(self) -> None:
        if path := self._path():
            text = "".join(f"{kind}:{line}\n" for kind in PROMPT_TYPES for line in self.of(kind))
            try:
                with open(path, "wb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK, 0o600)) as file:
                    file.write(text.encode(errors="surrogateescape"))
            except OSError as error:
                self._server.messages.add(f"{path}: {error.strerror}")
