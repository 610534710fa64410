"""Typing into panes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from shimux.tmux_engine.pane_input import input_of, receivers, type_whole
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.numbers import parse_in_range
from shimux_core.base import limits
from shimux_core.input.pane_input import PaneInput
from shimux_core.keys import Key, parse_key

if TYPE_CHECKING:
    from shimux.tmux_engine.call import CommandCall
    from shimux.tmux_engine.queue import Waiting

MAX_INTERPRETED_KEYS = 20_000
"""Keys that one command may send to a mode or a client, where each can run commands."""

_MAX_REPEAT = 2**32 - 1


def send_keys(call: CommandCall) -> Waiting | None:
    pane, count = call.pane, call.get("N")
    repeat = None if count is None else parse_in_range(call.expand(count), 1, _MAX_REPEAT, "repeat count {}")
    if call.has("X"):
        from shimux.tmux_commands import sending

        return sending.send_command(call, pane, call.args, repeat)
    if repeat is not None and not call.args and pane.modes:
        from shimux.tmux_commands import sending

        sending.set_repeat(pane, repeat)
    if call.has("M"):
        _pass_mouse(call)
        return None
    if call.has("R"):
        pane.terminal.reset()
    if not call.args:
        bound = call.key is not None and repeat is None and not call.has("R")
        return _send(call, [(call.key, "")], 1) if bound else None
    return _send(call, [item for word in call.args if (item := _read(call, word))], repeat or 1)


def send_prefix(call: CommandCall) -> Waiting | None:
    key = parse_key(call.session.options.text("prefix2" if call.has("2") else "prefix"))
    return _send(call, [(key, "")], 1) if key else None


Item = tuple[Key | None, str]
"""A key, and the text to type instead if there is none or it has no encoding."""


def _read(call: CommandCall, word: str) -> Item | None:
    if call.has("H"):
        if not re.fullmatch(r"\s*\+?(0[xX])?0*[0-9a-fA-F]{1,2}", word):
            return None
        return None, bytes([int(word, 16)]).decode(errors="surrogateescape")
    key = None if call.has("l") else parse_key(word)
    return None if key is None or key.code == "None" else key, word


def _send(call: CommandCall, items: list[Item], repeat: int) -> Waiting | None:
    if call.has("K") or call.pane.modes:
        keys = list(islice(_keys(items), MAX_INTERPRETED_KEYS + 1))
        if len(keys) * repeat > MAX_INTERPRETED_KEYS:
            raise TmuxError(f"too many keys (limit {MAX_INTERPRETED_KEYS})")
        return _interpret(call, keys * repeat)
    texts = []
    for pane in receivers(call.pane):
        pane_input = input_of(call.server, pane)
        data = b"".join([_encode(pane_input, item) for item in items])
        if len(data) * repeat > limits.QUEUED_INPUT_BYTES:
            raise TmuxError(f"too much input (limit {limits.QUEUED_INPUT_BYTES} bytes)")
        texts.append((pane_input, data * repeat))
    return type_whole(texts)


def _encode(pane_input: PaneInput, item: Item) -> bytes:
    key, text = item
    data = None if key is None else pane_input.encode_key(key)
    return text.encode(errors="surrogateescape") if data is None else data


def _keys(items: list[Item]) -> Iterator[Key]:
    for key, text in items:
        yield from [key] if key else map(Key, text)


async def _interpret(call: CommandCall, keys: list[Key]) -> None:
    """One by one, since a key may end the mode."""
    from shimux.tmux_commands import sending

    pane, client = call.pane, call.found_client
    for key in keys:
        if call.has("K"):
            if client:
                client.press(key)
        elif pane.modes:
            await sending.send_key(call, pane, key)
        else:
            for receiver in receivers(pane):
                input_of(call.server, receiver).keys(key)


def _pass_mouse(call: CommandCall) -> None:
    event = call.mouse
    if event is None or event.target is None or not event.target.valid:
        raise TmuxError("no mouse target")
    if event.target.pane.modes:
        from shimux.tmux_commands import sending

        sending.send_mouse(call, event.target.pane)
    else:
        from shimux.ui.input.forwarding import send_mouse

        send_mouse(call.server, event)
