"""One host's rows and screens, for a board that runs in the client."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence
from typing import Protocol

from shimux.api.caller import AsyncioCaller
from shimux.operations.board.remote import board_rows
from shimux.operations.board.rows import RowChanges
from shimux.operations.declare import Nothing
from shimux.operations.output.screenshot import FrameRequest, screenshot_frame
from shimux.remote.call import Sink, SshCall
from shimux.render.frame import ImageFrame
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

_NO_PROMPTS = {"SSH_ASKPASS_REQUIRE": "force", "SSH_ASKPASS": "false"}


class Source(Protocol):
    """Both methods fail with ShimuxError."""

    async def follow(self, take: Callable[[RowChanges], object]) -> None: ...
    async def screen(self, pane: str) -> list[str]: ...


class LocalSource:
    """The server on this machine."""

    def __init__(self, socket_path: str) -> None:
        self._caller = AsyncioCaller(socket_path)

    async def follow(self, take: Callable[[RowChanges], object]) -> None:
        await self._caller.perform(board_rows, Nothing(), take)

    async def screen(self, pane: str) -> list[str]:
        return (await self._caller.perform(screenshot_frame, FrameRequest(target=pane))).rows


class SshSource:
    """A server on another machine. Only its first connection may ask for a password, before the board is drawn."""

    def __init__(self, host: str, options: Sequence[str]) -> None:
        self._host, self._options = host, options
        self._env = dict(os.environ)

    async def follow(self, take: Callable[[RowChanges], object]) -> None:
        loop, unread = asyncio.get_running_loop(), bytearray()

        def feed(data: bytes) -> None:
            *lines, unread[:] = (unread + data).split(b"\n")
            for line in lines:
                loop.call_soon_threadsafe(take, codec.from_json(RowChanges, json.loads(line)))

        await self._run([board_rows.name], feed)

    async def screen(self, pane: str) -> list[str]:
        frames: list[bytes] = []
        await self._run(["--json", screenshot_frame.name, pane], frames.append)
        try:
            frame: ImageFrame = codec.from_json(ImageFrame, json.loads(b"".join(frames)))
        except (ValueError, codec.Mismatch) as error:
            raise ShimuxError(ErrorCode.PROTOCOL, f"cannot understand its shimux: {error}") from None
        return frame.rows

    async def _run(self, words: list[str], out: Sink) -> None:
        call, said = SshCall(self._host, [*self._options, *words], self._env, b""), bytearray()
        self._env = self._env | _NO_PROMPTS
        try:
            status = await asyncio.to_thread(call.run, out, said.extend)
        except (ValueError, codec.Mismatch) as error:
            raise ShimuxError(ErrorCode.PROTOCOL, f"cannot understand its shimux: {error}") from None
        finally:
            call.abandon()
        if status:
            reason = said.decode(errors="replace").strip().removeprefix("shimux: ")
            raise ShimuxError(ErrorCode.PROTOCOL, "its shimux is too old for the board" if status == 2 else reason)
