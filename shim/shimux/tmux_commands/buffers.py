"""The commands for paste buffers."""

import asyncio

from shimux.state.buffers import Buffer
from shimux.tmux_commands.listing import Listing
from shimux.tmux_commands.sorting import BUFFERS, ordered
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.files import read_for, write_for
from shimux.tmux_engine.pane_input import input_of, type_whole
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base import limits


def _chosen(call: CommandCall, no_default: str, no_such: str) -> Buffer:
    name = call.get("b")
    buffer = call.server.buffers.top() if name is None else call.server.buffers.get(name)
    if buffer is None:
        raise TmuxError(no_default if name is None else f"{no_such} {name}")
    return buffer


def _share(call: CommandCall, data: bytes) -> None:
    if data and call.has("w") and (client := call.found_client):
        client.set_clipboard(data)


def set_buffer(call: CommandCall) -> None:
    if (new_name := call.get("n")) is not None:
        call.server.buffers.rename(_chosen(call, "no buffer", "unknown buffer:"), new_name)
        return
    if not call.args:
        raise TmuxError("no data specified")
    if data := call.args[0].encode(errors="surrogateescape"):
        old = call.server.buffers.get(call.get("b") or "") if call.has("a") else None
        data = old.data + data if old else data
        call.server.buffers.set(call.get("b"), data)
        _share(call, data)


def delete_buffer(call: CommandCall) -> None:
    call.server.buffers.delete(_chosen(call, "no buffer", "unknown buffer:").name)


def list_buffers(call: CommandCall) -> None:
    listing = Listing(call, '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"')
    for listing.context.buffer in ordered(call, call.server.buffers, BUFFERS):
        listing.add()
    listing.print()


async def load_buffer(call: CommandCall) -> None:
    """As in tmux, it is no error if the server is stopped before the input ends: the buffer would be gone anyway."""
    task = asyncio.current_task()
    assert task is not None
    unsubscribe = call.server.shutting_down.subscribe(lambda _: call.server.stop_cause and task.cancel())
    try:
        data = await read_for(call, call.expand(call.args[0], call.current))
    except asyncio.CancelledError:
        if not call.server.stop_cause or task.uncancel():
            raise
        call.queue.drop_the_rest()
        return
    finally:
        unsubscribe()
    await call.server.buffers.set_paced(call.get("b"), data)
    _share(call, data)


async def save_buffer(call: CommandCall) -> None:
    data = _chosen(call, "no buffers", "no buffer").data
    await write_for(call, call.expand(call.args[0], call.current), data, call.has("a"))


def show_buffer(call: CommandCall) -> None:
    data = _chosen(call, "no buffers", "no buffer").data
    call.write(data + b"\n" if call.client and call.client.control else data)


def paste_buffer(call: CommandCall) -> Waiting | None:
    pane = call.pane
    if pane.dead or pane.empty:
        raise TmuxError("target pane has exited")
    if not call.has("b") and call.server.buffers.top() is None:
        return None
    buffer = _chosen(call, "no buffers", "no buffer")
    given = call.get("s")
    separator = (b"\n" if call.has("r") else b"\r") if given is None else given.encode(errors="surrogateescape")
    if len(separator) > 1 and buffer.data.count(b"\n") * len(separator) > limits.QUEUED_INPUT_BYTES:
        raise TmuxError(f"too much input (limit {limits.QUEUED_INPUT_BYTES} bytes)")
    data = buffer.data.replace(b"\n", separator)
    pane_input = input_of(call.server, pane)
    texts = [] if pane.input_off else [(pane_input, pane_input.encode_paste(data) if call.has("p") else data)]

    def finish() -> None:
        if call.has("d") and call.server.buffers.get(buffer.name) is buffer:
            call.server.buffers.delete(buffer.name)

    return type_whole(texts, finish)
