"""Where a client's input goes: to its overlay or prompt, to a binding, to the pane's mode, or to the program.

From a key to a frame:

1. `tty.decoder` turns the terminal's bytes into text, presses, clicks and pastes, and the client passes them to `take`.
2. An overlay or prompt gets each first. Otherwise the key is looked up in the client's key table (after the prefix),
   the mode's or the root table, and a binding's commands go to the command queue.
3. An unbound key goes to the pane's mode, or else into an `InputBatch`, where `PaneInput` encodes it for the program.
   The batch is written before any binding runs, and when no input is left.
4. The program's output reaches the pane's screen. That, or a command, asks the client to redraw.
5. When `tty.frame_rate` allows, `ui.draw.scene` composes the frame and `tty.painter` sends what differs from the last.

Input is handled in order. While a bound command waits, so does what was typed after it, unless an overlay or a prompt
is there to take it. `Receipts` counts each piece as it has its effect, for the sake of the next server.
"""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from shimux.state.pane_mode import mode_of
from shimux.tty.decoder import UNKNOWN, Click, Input, InputDecoder, Paste, Press, Report, Text
from shimux.ui.input.burst import Burst
from shimux.ui.input.forwarding import InputBatch, send_mouse
from shimux.ui.input.mouse import MouseTracker
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, key_name, parse_key
from shimux_core.keys.names import MOUSE_PLACES
from shimux_core.keys.paste import PASTE_END, PASTE_START

if TYPE_CHECKING:
    from shimux.state.bindings import Binding
    from shimux.state.client import Client
    from shimux.state.mouse_event import MouseEvent
    from shimux.tmux_engine.runtime import Tmux
    from shimux.ui.input.receipts import Receipts
    from shimux_core.model import Pane, Target

_MAX_WAITING_INPUTS = 100_000
"""What is typed beyond this, while a command holds input up, is dropped."""
_RETRY_SECONDS = 0.02
_SLICE_SECONDS, _SLICE_INPUTS = 0.01, 16
"""A burst of input makes way for other clients once it has taken both."""

_key_named = lru_cache(maxsize=16)(parse_key)
_name_of = lru_cache(maxsize=256)(key_name)
_ASCII = [Key(chr(byte)) for byte in range(128)]


class Keyboard:
    """One client's key table, prefix and repeat state, and its input that is yet to be handled."""

    def __init__(self, tmux: Tmux, client: Client) -> None:
        self._tmux, self._client = tmux, client
        self._batch = InputBatch(client)
        self.mouse = MouseTracker(client, self._take_mouse_event)
        self.burst = Burst()
        self._table: str | None = None
        self._repeating: Key | None = None
        self._table_timer: asyncio.TimerHandle | None = None
        self._waiting: deque[tuple[Input, float | None]] = deque()
        """Each with the time at which it came."""
        self._came_at: float | None = None
        self._in_hand: Input | None = None
        """Being handled, and not counted yet."""
        self._receipts: Receipts | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._next_slice: asyncio.Handle | None = None
        self._command: asyncio.Task[Any] | None = None
        self._busy = False
        self._prompt_paste = InputDecoder()

    @property
    def default_table(self) -> str:
        return "root" if self._client.policy.fixed_prefix else self._client.options.text("key-table") or "root"

    @property
    def table(self) -> str:
        return self._table or self.default_table

    @property
    def repeating(self) -> bool:
        return self._repeating is not None

    def set_table(self, name: str | None, milliseconds: int = 0) -> None:
        """For the next key, or until that time has passed. None is the default table."""
        if self._table_timer:
            self._table_timer.cancel()
        changed = name != self._table
        self._table, self._repeating, self._table_timer = name, None, None
        if milliseconds:
            self._table_timer = asyncio.get_running_loop().call_later(milliseconds / 1000, self.set_table, None)
        if changed:
            self._client.redraw_status()

    def press(self, key: Key) -> None:
        with self.burst.ignored():
            self.take([Press(key, b"")])

    def count_with(self, receipts: Receipts) -> None:
        self._receipts = receipts
        if receipts.recorded.table:
            self.set_table(receipts.recorded.table)

    def take(self, inputs: Iterable[Input]) -> None:
        """A report among them is only counted."""
        if len(self._waiting) < _MAX_WAITING_INPUTS:
            now = self.burst.now()
            self._waiting.extend((typed, now) for typed in inputs)
        elif self._receipts:
            for dropped in inputs:
                self._receipts.count(dropped)
        if not (self._next_slice and self._has_room):
            self._resume()

    def record(self) -> None:
        """Call it when something other than input may have changed where keys go."""
        if not self._busy and not self._retry:
            self._record()

    def resume_soon(self) -> None:
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._resume)

    def close(self) -> None:
        with self._client.server.keeper.together():
            self._batch.flush(wait=False)
            self._record(note=True)
        self._waiting.clear()
        self.set_table(None)
        self.mouse.close()

    def _resume(self, _: object = None) -> None:
        client = self._client
        if self._next_slice:
            self._next_slice.cancel()
            self._next_slice = None
        if self._busy or not client.session:
            return
        self._busy = True
        handled, slice_end = 0, time.monotonic() + _SLICE_SECONDS
        try:
            if any(not isinstance(typed, Report) for typed, _ in self._waiting):
                client.server.clients.note_activity(client)
            while self._waiting and client.session and (client.overlay or client.prompt or not self._held_up):
                if handled >= _SLICE_INPUTS and self._has_room and time.monotonic() > slice_end:
                    self._next_slice = asyncio.get_running_loop().call_soon(self._resume)
                    break
                handled += 1
                self._in_hand, self._came_at = self._waiting.popleft()
                self._handle(self._in_hand)
                self._count()
        finally:
            self._busy = False
            self._count()
            self._flush()

    def _count(self) -> None:
        if self._in_hand and self._receipts:
            self._receipts.count(self._in_hand)
        self._in_hand = None

    def _record(self, note: bool = False, store: bool = False) -> None:
        if self._receipts:
            self._receipts.record(None if self._table_timer else self._table, store)
            if note:
                self._receipts.note()

    def _flush(self, wait: bool = True) -> None:
        if self._retry:
            self._retry.cancel()
            self._retry = None
        # A note must not get ahead of what earlier keys have changed.
        with suppress(ShimuxError):
            self._client.server.commit()
        with self._client.server.keeper.together():
            if self._batch.flush(wait):
                self._record(note=True)
            else:
                self._retry = asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._resume)

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """For an effect other than text for a program. The input in hand is counted together with it."""
        self._flush(wait=False)
        keeper = self._client.server.keeper
        with keeper.together():
            self._count()
            self._record(store=True)
            writes = keeper.writes_sent
            yield
            self._record(note=keeper.writes_sent != writes)

    @property
    def _has_room(self) -> bool:
        """Whether input can be left waiting with no risk that what follows is dropped."""
        return len(self._waiting) < _MAX_WAITING_INPUTS // 2

    @property
    def _held_up(self) -> bool:
        return self._command is not None and not self._command.done()

    def _handle(self, typed: Input) -> None:
        if isinstance(typed, Report):
            return
        if isinstance(typed, Text):
            self._handle_text(typed.data)
        elif isinstance(typed, Paste):
            self._handle_paste(typed.data)
        elif not self._is_intercepted(typed):
            if isinstance(typed, Click):
                with self._acting():
                    self.mouse.take(typed.mouse)
            elif self._seems_pasted(1):
                if not (pane := self._client.active_pane).modes:
                    self._batch.type_text(pane, typed.data)
            else:
                self._dispatch(typed.key, typed.data, self._client.target)

    def _seems_pasted(self, keys: int) -> bool:
        client = self._client
        milliseconds = 0 if client.policy.fixed_prefix else client.options.number("assume-paste-time")
        return self.burst.take(self._came_at, keys, milliseconds)

    def _handle_text(self, data: bytes) -> None:
        """Text that can mean nothing special goes to the program in one piece."""
        client = self._client
        pane = client.active_pane
        covered = client.message or client.overlay or client.prompt or self._table or pane.modes or pane.dead
        table = self.table
        if (
            covered
            or pane.modal
            or any(self._is_prefix(key := _ASCII[byte]) or self._lookup(table, key) for byte in set(data))
        ):
            self._in_hand = None
            self._waiting.extendleft((Press(_ASCII[byte], bytes([byte])), self._came_at) for byte in reversed(data))
        else:
            self._seems_pasted(len(data))
            self._batch.type_text(pane, data)

    def _handle_paste(self, data: bytes) -> None:
        client = self._client
        if client.read_only:
            return
        client.clear_message()
        if overlay := client.overlay:
            client.redraw_overlay()
            if overlay.paste(data):
                return
        if not client.prompt:
            if data == PASTE_START:
                self.set_table(None)
                if mode := mode_of(client.active_pane):
                    mode.before_paste()
            if not client.active_pane.modes:
                self._batch.paste(client.active_pane, data)
        elif data not in (PASTE_START, PASTE_END):
            for found in self._prompt_paste.feed(data):
                text = found.data.decode(errors="replace") if isinstance(found, Text | Press) else ""
                for character in text if text.isprintable() else "":
                    self._is_intercepted(Press(Key(character), b""))

    def _is_intercepted(self, typed: Press | Click) -> bool:
        client = self._client
        if client.read_only:
            return False
        if client.message and client.message.ignores_keys:
            return True
        if isinstance(typed, Press) or typed.mouse.action != "move":
            client.clear_message()
        if overlay := client.overlay:
            client.redraw_overlay()
            if isinstance(typed, Click):
                taken = overlay.mouse(typed.mouse)
            else:
                taken = overlay.key(typed.key, typed.data if typed.key == UNKNOWN else b"")
            if taken:
                return True
        if prompt := client.prompt:
            client.redraw_status()
            return isinstance(typed, Click) or prompt.key(typed.key)
        return client.session is None

    def _take_mouse_event(self, event: MouseEvent) -> None:
        client = self._client
        if not client.session:
            return
        target = event.target if event.target and event.target.valid else client.target
        if event.key and client.options.flag("mouse"):
            self._dispatch(event.key, b"", target, event)
        else:
            self._forward(event.key, b"", target, event)

    def _dispatch(self, key: Key, data: bytes, target: Target, mouse: MouseEvent | None = None) -> None:
        """A key that the first table lacks is tried in the default one, but then never reaches the program."""
        mode, modal = mode_of(target.pane), None if mouse else target.pane.modal
        if modal and modal.closes_on_escape and _name_of(key) in ("Escape", "C-c") and not (mode or self._table):
            self._close(target.pane)
            return
        if modal and modal.takes_all_keys and not (mode or target.pane.dead):
            self._forward(key, data, target, None)
            return
        first = self._table or (mode and mode.key_table) or self.default_table
        if first != "prefix" and self._is_prefix(key):
            self._await_prefixed_key()
            return
        if (prefix := self._client.policy.fixed_prefix) and first == "prefix" and key in (Key("d"), prefix):
            self.set_table(None)
            return self._client.detach() if key == Key("d") else self._forward(key, data, target, None)
        binding = self._lookup(first, key)
        if self._repeating and not (binding and binding.repeat):
            self.set_table(None)
            self._dispatch(key, data, target, mouse)
        elif binding := binding or self._lookup(self.default_table, key):
            self._run(binding, key, first, target, mouse)
        elif first == self.default_table:
            self._forward(key, data, target, mouse)
        else:
            self.set_table(None)

    def _await_prefixed_key(self) -> None:
        client = self._client
        self.set_table(
            "prefix", 0 if client.policy.fixed_prefix else client.world.server_options.number("prefix-timeout")
        )

    def _is_prefix(self, key: Key) -> bool:
        if prefix := self._client.policy.fixed_prefix:
            return key == prefix
        options = self._client.options
        return key == _key_named(options.text("prefix")) or key == _key_named(options.text("prefix2"))

    def _lookup(self, table: str, key: Key) -> Binding | None:
        left_to_program = table == "root" and not self._client.policy.root_keys and not key.code.endswith(MOUSE_PLACES)
        if key == UNKNOWN or left_to_program:
            return None
        bindings = self._client.server.bindings
        return bindings.lookup(table, _name_of(key)) or bindings.lookup(table, "Any")

    def _run(self, binding: Binding, key: Key, table: str, target: Target, mouse: MouseEvent | None) -> None:
        client, options = self._client, self._client.options
        self._flush(wait=False)
        repeat = options.number("repeat-time") if binding.repeat else 0
        if repeat and self._table:
            self.set_table(table, repeat if key == self._repeating else options.number("initial-repeat-time") or repeat)
            self._repeating = key
        else:
            self.set_table(None)
        statements = (statement for group in binding.commands.groups for statement in group)
        if client.read_only and not all(statement.command.read_only for statement in statements):
            client.caller.error("client is read-only")
            return
        with self._acting():
            self._command = self._tmux.start(binding.commands, client.caller, target, mouse, key)
        if self._command:
            self._command.add_done_callback(self._resume)
        client.redraw()

    def _forward(self, key: Key | None, data: bytes, target: Target, mouse: MouseEvent | None) -> None:
        if self._client.read_only or (mouse and mouse.target is None):
            return
        if mode := mode_of(target.pane):
            if key and not mode.key_table:
                mode.key(key, self._client, mouse)
        elif mouse:
            send_mouse(self._client.server, mouse)
        elif target.pane.dead and target.pane.options.text("remain-on-exit") in ("key", "failed-key"):
            self._close(target.pane)
        elif key:
            self._batch.press(target.pane, key, data)

    def _close(self, pane: Pane) -> None:
        if not self._client.read_only:
            with self._acting():
                self._client.world.kill_pane(pane)
