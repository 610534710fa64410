"""Asking a terminal about itself, and taking in what it reports."""

from __future__ import annotations

import asyncio
import base64
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from shimux.state.forwarded_events import clipboard_report
from shimux.tty.decoder import Report
from shimux.tty.lines import mask_controls
from shimux_core.base.errors import ShimuxError
from shimux_core.model import EventName, Pane
from shimux_core.screen.protocol import Rgb

if TYPE_CHECKING:
    from shimux.ui.terminal_client import TerminalClient

_QUESTIONS = b"\x1b[>q\x1b[?996n\x1b]10;?\x1b\\\x1b]11;?\x1b\\\x1b[c"
"""Its make, its theme and its two colours. Every terminal answers the last question, so that marks the end."""
_ANSWER_SECONDS = 0.5
_CLIPBOARD_SECONDS = 5.0


class TerminalQueries:
    """Sends queries to one client's terminal and handles the replies."""

    def __init__(self, client: TerminalClient) -> None:
        self._client = client
        self._colors: dict[str, Rgb] = {}
        self._open: asyncio.Event | None = None
        self.program_may_ask = False
        """A program has written to the terminal itself. Until then, a stray answer is one to an earlier server."""
        self._asked_at = 0.0
        self._clipboard_until = 0.0
        self._clipboard_panes: dict[Pane | None, bytes] = {}
        """Who waits for the clipboard, and how each ended its query."""

    def ask(self) -> None:
        self._open, self._asked_at = asyncio.Event(), time.monotonic()
        self._client.send_sequence(_QUESTIONS)

    def ask_for_clipboard(self, pane: Pane | None, terminator: bytes) -> None:
        earlier = self._clipboard_panes if time.monotonic() < self._clipboard_until else {}
        self._clipboard_panes = {**earlier, pane: terminator}
        self._clipboard_until = time.monotonic() + _CLIPBOARD_SECONDS
        self._client.send_sequence(b"\x1b]52;;?\a")

    async def answered(self) -> None:
        """Answers that came after the client had gone would be typed into the person's shell."""
        if self._open and (left := self._asked_at + _ANSWER_SECONDS - time.monotonic()) > 0:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._open.wait(), left)

    def take(self, report: Report) -> bool:
        """False if it answers a question that a program passed through."""
        client = self._client
        if report.kind == "clipboard":
            self._take_clipboard(report.value)
        elif report.kind in ("focus", "theme"):
            self._take_news(report)
        elif self._open is None:
            return not self.program_may_ask
        elif report.kind == "attributes":
            self._open.set()
            self._open = None
        elif report.kind == "version":
            client.features.learn_make(mask_controls(report.value[:100]))
            client.repaint()
        elif color := _parse_color(report.value):
            self._colors[report.kind] = color
            if len(self._colors) == 2:
                client.colors = (self._colors["foreground"], self._colors["background"])
                client.server.clients.lend_colors(client)
        return True

    def _take_news(self, report: Report) -> None:
        client = self._client
        if not client.session:
            return
        if report.kind == "focus":
            client.focused = report.value == "in"
            client.notify(EventName(f"client-focus-{report.value}"))
        else:
            if client.theme and not self._open:
                self.ask()
            client.theme = report.value
            client.notify(EventName(f"client-{report.value}-theme"))

    def _take_clipboard(self, encoded: str) -> None:
        asked, self._clipboard_until = time.monotonic() < self._clipboard_until, 0.0
        with suppress(ValueError, ShimuxError):
            if asked and (data := base64.b64decode(encoded)):
                for pane, terminator in self._clipboard_panes.items():
                    if pane is None or self._client.world.server_options.text("get-clipboard") == "both":
                        self._client.server.buffers.add(data)
                    if pane and pane.alive:
                        pane.terminal.write(clipboard_report(data, terminator))


def _parse_color(text: str) -> Rgb | None:
    if match := re.match(r"rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})", text.lower()):
        red, green, blue = (int(part, 16) * 255 // (16 ** len(part) - 1) for part in match.groups())
        return red, green, blue
    return None
