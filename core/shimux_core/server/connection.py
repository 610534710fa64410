"""One client, as its handler sees it."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shimux_core.base import wire
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.records import NamedTuple
from shimux_core.server.channel import MAX_QUEUED_BYTES, Channel
from shimux_core.server.hello import Hello

_MAX_EARLY_MESSAGES = 10_000


class TerminalInfo(NamedTuple):
    """The name and size of a client's terminal."""

    name: str
    cols: int
    rows: int
    width_pixels: int = 0
    height_pixels: int = 0


class Connection:
    """One connected client: its request, its output, and what the server can ask of it.

    Sending to a client that has gone does nothing; asking it something raises ShimuxError.

    If the server dies, the client sends its request again, unless it was told `begin` or `resume_with` or got output.
    """

    def __init__(self, channel: Channel, hello: Hello) -> None:
        self.hello = hello
        self.terminal: TerminalInfo | None = None
        """The client's terminal at its latest size, once it has been described or opened."""
        self._channel = channel
        self._begun = False
        self.resumable = False
        """Whether the client would turn to the next server with the words of `resume_with`."""
        self._questions: list[tuple[int, asyncio.Future[bytes]]] = []
        self._early_messages: list[bytes] = []
        self._on_message: Callable[[bytes], object] | None = None
        self._on_input: Callable[[bytes], object] | None = None
        self._on_resize: Callable[[int, int], object] | None = None
        self._on_continue: Callable[[], object] | None = None

    @property
    def closed(self) -> bool:
        return self._channel.closed

    @property
    def peer_pid(self) -> int:
        """The client's pid as the kernel gives it; 0 if it is outside this pid namespace or has gone."""
        return self._channel.peer_pid

    def has_left(self) -> bool:
        """Whether the client is gone at this instant. What it asked for must then not be started."""
        return self._channel.peer_has_left()

    @property
    def buffered(self) -> int:
        """Bytes that the client has not yet taken. Past channel.MAX_QUEUED_BYTES it is dropped."""
        return self._channel.buffered

    @property
    def is_far_behind(self) -> bool:
        """Whether to `drain` before sending more."""
        return self._channel.buffered > MAX_QUEUED_BYTES // 2

    def out(self, data: bytes) -> None:
        """Writes to the client's stdout, or to its terminal while that is open."""
        if data:
            self._channel.send(wire.OUT, data)

    def err(self, data: bytes) -> None:
        if data:
            self._channel.send(wire.ERR, data)

    def flush(self) -> None:
        """Writes now what would be written at the end of this loop turn."""
        self._channel.flush()

    async def drain(self) -> None:
        """Returns when the kernel has taken all that was sent, or the client has gone."""
        await self._channel.drain()

    async def printed(self) -> None:
        """Returns when a command line has written out all that was sent: what only the kernel has dies with it."""
        if self.hello.is_older:
            await self.drain()
        else:
            await self._ask(wire.ASK_PRINTED)

    @contextmanager
    def if_client_leaves(self, callback: Callable[[], None]) -> Iterator[None]:
        """Calls back before any later request is begun. A client that is hung up on has not left: it may come again."""
        before, self._channel.on_peer_left = self._channel.on_peer_left, callback
        try:
            yield
        finally:
            self._channel.on_peer_left = before

    @contextmanager
    def signs_of_life(self) -> Iterator[None]:
        """Tells the client every second that the server is at work, until it has a terminal to show that."""
        loop = self._channel.loop
        timer: asyncio.TimerHandle

        def send() -> None:
            nonlocal timer
            if not (self.terminal or self.hello.is_older):
                # On whole seconds, so that the server wakes once for all its clients.
                timer = loop.call_at(int(loop.time() + 0.01) + 1, send)
                if not self.buffered:
                    self._channel.send(wire.ALIVE)

        timer = loop.call_later(1, send)
        try:
            yield
        finally:
            timer.cancel()

    def begin(self) -> None:
        """Call before the first effect: from here on the client reports a lost server and does not ask again."""
        if not self._begun:
            self._begun, self.resumable = True, False
            self._channel.send_now(wire.BEGIN)

    def resume_with(self, argv: list[str], output: bytes = b"") -> None:
        """From here on, until `begin`, the client answers a lost server by sending `argv` to the next one.

        The client gets both `output` and `argv`, or neither, so that a stream is printed exactly once.
        """
        self._begun, self.resumable = False, True
        words = wire.pack(argv)
        if output and not self.hello.is_older and len(words) + len(output) < wire.MAX_PAYLOAD_BYTES - 4:
            self._channel.send_now(wire.OUT_AND_RESUME, len(words).to_bytes(4) + words + output)
        else:
            self.out(output)
            self._channel.send_now(wire.RESUME, words)

    def hang_up(self) -> None:
        """Ends the connection as the server's death would, so that the client turns to the next server."""
        self._channel.finish(None)

    def exec_on_exit(self, argv: list[str], name: str | None = None) -> None:
        """The client replaces itself with this program when the handler returns; `name` is its argv[0]."""
        self._channel.send(wire.EXEC_ON_EXIT, wire.pack([argv[0], name or argv[0], *argv[1:]]))

    def hang_up_parent(self) -> None:
        """The client sends SIGHUP to its parent when the handler returns."""
        self._channel.send(wire.HANG_UP_PARENT)

    def run_locally(self) -> None:
        """The client runs its command line itself when the handler returns; the handler's status is ignored."""
        self._channel.send(wire.RUN_LOCALLY)

    async def read_stdin(self) -> bytes:
        return await self._ask(wire.READ_STDIN)

    def stream_stdin(self, callback: Callable[[bytes], object], *, raw: bool = False, farewell: bytes = b"") -> None:
        """Hands over stdin as it comes, and b"" at its end.

        With `raw`, a terminal on stdin neither echoes nor edits (`tmux -CC`). The client prints `farewell` if it is
        terminated or loses the server for good.
        """
        self._on_input = callback
        self._channel.send(wire.STREAM_STDIN, bytes([raw]) + farewell)

    async def read_file(self, path: str) -> bytes:
        """Has the client read a file. A failure is a ShimuxError in tmux's words: "No such file or directory: PATH"."""
        return await self._ask(wire.READ_FILE, _path(path))

    async def write_file(self, path: str, data: bytes, append: bool = False) -> None:
        """Has the client write a file. Fails like `read_file`."""
        step = wire.MAX_PAYLOAD_BYTES // 2
        for start in range(0, len(data) or 1, step):
            mode = b"a" if append or start else b"w"
            await self._ask(wire.WRITE_FILE, mode + _path(path) + b"\0" + data[start : start + step])

    async def describe_terminal(self) -> TerminalInfo:
        """The terminal on the client's stdin, left as it is. Without one, a ShimuxError: "not a terminal"."""
        await self._ask(wire.DESCRIBE_TERMINAL)
        assert self.terminal
        return self.terminal

    async def open_terminal(
        self,
        on_input: Callable[[bytes], object],
        on_resize: Callable[[int, int], object],
        restore: bytes,
        on_continue: Callable[[], object] | None = None,
    ) -> TerminalInfo:
        """The client makes its terminal raw and relays. Fails like `describe_terminal`.

        Whenever it gives the terminal up, for good or for a while, it writes `restore` and resets the line settings.
        `on_continue` is called when it has the terminal again: set the modes anew and repaint. `on_resize` gets
        columns and rows. No callback is called before this has returned.
        """
        await self._ask(wire.OPEN_TERMINAL, restore)
        assert self.terminal
        self._on_input, self._on_resize, self._on_continue = on_input, on_resize, on_continue
        # The client holds back input until it hears this, so none can arrive before the callbacks are in place.
        self._channel.send(wire.OUT)
        self._channel.keep_little_in_flight()
        return self.terminal

    def set_restore(self, restore: bytes) -> None:
        """Replaces `open_terminal`'s, in order with `out`."""
        self._channel.send(wire.SET_RESTORE, restore)

    def close_terminal(self) -> None:
        """After this, `out` goes to stdout again."""
        self._on_input = self._on_resize = self._on_continue = None
        self._channel.send(wire.CLOSE_TERMINAL)

    def suspend(self) -> None:
        """The client gives the terminal back and stops, as after Ctrl-Z."""
        self._channel.send(wire.SUSPEND)

    async def run_in_terminal(self, shell_command: str) -> int:
        """The client lends its terminal to `sh -c shell_command`. Returns that command's status."""
        status = await self._ask(wire.RUN_IN_TERMINAL, shell_command.encode("utf-8", "surrogateescape"))
        return int.from_bytes(status[:1])

    def on_message(self, callback: Callable[[bytes], object]) -> None:
        """Hands over each message of the api face, starting with those that have already come."""
        self._on_message = callback
        early, self._early_messages = self._early_messages, []
        for message in early:
            callback(message)

    def send_message(self, message: bytes) -> None:
        if len(message) > wire.MAX_PAYLOAD_BYTES:
            raise ShimuxError(ErrorCode.LIMIT, f"the answer is over the limit of {wire.MAX_PAYLOAD_BYTES >> 20} MiB")
        self._channel.send(wire.MESSAGE, message)

    def receive(self, kind: int, payload: bytes) -> None:
        """For the socket server: a frame has come."""
        if kind == wire.INPUT:
            _notify(self._on_input, payload)
        elif kind == wire.MESSAGE and self._on_message:
            _notify(self._on_message, payload)
        elif kind == wire.MESSAGE and self.hello.face == "api" and len(self._early_messages) < _MAX_EARLY_MESSAGES:
            self._early_messages.append(payload)
        elif kind in (wire.ANSWER, wire.FAILURE) and self._questions:
            if kind == wire.ANSWER and self._questions[0][0] in (wire.DESCRIBE_TERMINAL, wire.OPEN_TERMINAL):
                # Here and not in the asker, which wakes only after any RESIZED that came in the same read.
                self.terminal = _terminal_info(payload)
            _, question = self._questions.pop(0)
            if question.done():
                return
            if kind == wire.ANSWER:
                question.set_result(payload)
            else:
                question.set_exception(ShimuxError(ErrorCode.CLIENT, payload.decode("utf-8", "surrogateescape")))
        elif kind == wire.RESIZED:
            self.terminal = _terminal_info(payload)
            _notify(self._on_resize, self.terminal.cols, self.terminal.rows)
        elif kind == wire.CONTINUED:
            _notify(self._on_continue)
        else:
            raise wire.WireError("malformed request")

    def abandon(self) -> None:
        """For the socket server: the client has gone."""
        self._on_message = self._on_input = self._on_resize = self._on_continue = None
        while self._questions:
            if not (question := self._questions.pop()[1]).done():
                question.set_exception(_gone())

    async def _ask(self, kind: int, payload: bytes = b"") -> bytes:
        if self.closed:
            raise _gone()
        answer: asyncio.Future[bytes] = self._channel.loop.create_future()
        self._questions.append((kind, answer))
        self._channel.send(kind, payload)
        return await answer


def _gone() -> ShimuxError:
    return ShimuxError(ErrorCode.CLIENT, "the client has gone")


def _path(path: str) -> bytes:
    if "\0" in path:
        raise ShimuxError(ErrorCode.USAGE, "a path cannot contain a NUL byte")
    return path.encode("utf-8", "surrogateescape")


def _terminal_info(payload: bytes) -> TerminalInfo:
    try:
        name, *numbers = wire.unpack(payload)
        cols, rows, width, height = (min(max(int(number), 0), 0xFFFF) for number in numbers)
    except ValueError:
        raise wire.WireError("malformed terminal description") from None
    return TerminalInfo(name, cols or 80, rows or 24, width, height)


def _notify(callback: Callable[..., object] | None, *arguments: object) -> None:
    if callback:
        try:
            callback(*arguments)
        except Exception:
            logging.exception("handling a client's input failed")
