"""Files named in commands. A script's own process opens them, so `-`, /dev/stdout and pipes mean what it means."""

import asyncio

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.wire import MAX_PAYLOAD_BYTES


async def read_for(call: CommandCall, name: str) -> bytes:
    path = name if name == "-" else call.path(name)
    try:
        if call.connection and not call.client:
            return await (call.connection.read_stdin() if name == "-" else call.connection.read_file(path))
        return await asyncio.to_thread(_read, _own_path(path))
    except OSError as error:
        raise TmuxError(f"{error.strerror}: {path}") from None


async def write_for(call: CommandCall, name: str, data: bytes, append: bool) -> None:
    path = call.path(name)
    try:
        if name == "-" and (call.connection or call.client):
            call.write(data)
        elif call.connection and not call.client:
            await call.connection.write_file(path, data, append)
        elif call.server.stop_cause:
            # The process would not wait for a thread.
            _write(_own_path(name if name == "-" else path), data, append)
        else:
            await asyncio.to_thread(_write, _own_path(name if name == "-" else path), data, append)
    except OSError as error:
        raise TmuxError(f"{error.strerror}: {path}") from None


def _own_path(path: str) -> str:
    if path == "-":
        raise TmuxError("Bad file descriptor: -")
    return path


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read(MAX_PAYLOAD_BYTES + 1)
    if len(data) > MAX_PAYLOAD_BYTES:
        raise TmuxError(f"Larger than the limit of {MAX_PAYLOAD_BYTES >> 20} MiB: {path}")
    return data


def _write(path: str, data: bytes, append: bool) -> None:
    with open(path, "ab" if append else "wb") as file:
        file.write(data)
