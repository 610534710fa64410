"""The frames between a client and the server.

A frame is a kind (one byte), a payload length (four bytes, big-endian) and the payload. A client opens with HELLO and
the server closes with EXIT. In between, the server may ask the client for things; the client answers each question,
in order, with ANSWER or FAILURE. Words in a payload are each ended by NUL.

The header, HELLO's words, ERR and EXIT are the same in every version of the protocol, so that any two versions can
tell each other apart. The launcher (launcher.c) writes HELLO too, and reads the kinds from OUT to ASK_PRINTED.

Every call imports this module, so it imports nothing.
"""

MAGIC = "shimux"
PROTOCOL = 1
HEADER_BYTES = 5
MAX_PAYLOAD_BYTES = 64 * 1024 * 1024
"""Bounds a request, an api message, and the stdin or file that a command reads."""
OUTPUT_CHUNK_BYTES = 256 * 1024
SILENT_SECONDS = 2
"""After this long without a frame the launcher leaves a native call to the Python entry."""

# From the client.
HELLO = ord("H")
"""MAGIC, protocol, version, face, pid, terminals ("i" and "o"), cwd, argv[0], the counted server command,
the counted rest of argv, and then the environment."""
ANSWER = ord("A")
FAILURE = ord("F")
INPUT = ord("I")
"""From the terminal or from streamed stdin. Empty at the end of stdin."""
RESIZED = ord("W")
"""A terminal description: name, columns, rows, width and height in pixels."""
CONTINUED = ord("C")
"""The client has its terminal again, after it was suspended or ran a command there."""

# In both directions.
MESSAGE = ord("M")

# From the server.
OUT = ord("o")
ERR = ord("e")
EXIT = ord("x")
"""The status, in one byte."""
BEGIN = ord("b")
"""The request is about to have effects: it must not be sent again."""
RESUME = ord("r")
"""The words to send in place of the request if the server is lost."""
OUT_AND_RESUME = ord("p")
"""The length of RESUME's payload in four bytes, that payload, and output. Not for clients before 0.2."""
ALIVE = ord("a")
"""Sent every second during a native call, so that silence means a hung server. Not for clients before 0.2."""
ASK_PRINTED = ord("q")
"""Answered once all earlier output has been written out. Not for clients before 0.2."""
RUN_LOCALLY = ord("l")
EXEC_ON_EXIT = ord("E")
"""The program, and then its argv."""
HANG_UP_PARENT = ord("h")
READ_STDIN = ord("i")
STREAM_STDIN = ord("s")
"""One byte, 1 for a raw terminal, and what to print if the stream is cut short."""
READ_FILE = ord("f")
WRITE_FILE = ord("w")
"""The mode ("w" or "a"), the path, NUL and the data."""
DESCRIBE_TERMINAL = ord("d")
OPEN_TERMINAL = ord("t")
"""The payload is the output that restores the terminal's modes when the client gives it up."""
SET_RESTORE = ord("u")
CLOSE_TERMINAL = ord("T")
SUSPEND = ord("z")
RUN_IN_TERMINAL = ord("R")


class WireError(Exception):
    """The peer does not speak this protocol, or went past its limit."""


def frame(kind: int, payload: bytes = b"") -> bytes:
    return (kind << 32 | len(payload)).to_bytes(HEADER_BYTES) + payload


def pack(words: "list[str]") -> bytes:
    text = "\0".join([*words, ""])
    if text.count("\0") != len(words):
        raise WireError("an argument or variable contains a NUL byte")
    return text.encode("utf-8", "surrogateescape")


def unpack(payload: bytes) -> "list[str]":
    return payload.decode("utf-8", "surrogateescape").split("\0")[:-1]


def hello(
    *,
    version: str,
    face: str,
    pid: int,
    stdin_is_tty: bool,
    stdout_is_tty: bool,
    cwd: str,
    program: str,
    server_command: "list[str]",
    argv: "list[str]",
    environment: "list[str]",
) -> bytes:
    terminals = "i" * stdin_is_tty + "o" * stdout_is_tty
    fixed = [MAGIC, str(PROTOCOL), version, face, str(pid), terminals, cwd, program]
    return pack([*fixed, str(len(server_command)), *server_command, str(len(argv)), *argv, *environment])


class FrameDecoder:
    """Cuts a stream into frames, wherever its pieces are split."""

    __slots__ = ("_buffer",)

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next_frame(self) -> "tuple[int, bytes] | None":
        buffer = self._buffer
        if len(buffer) < HEADER_BYTES:
            return None
        size = int.from_bytes(buffer[1:HEADER_BYTES])
        if size > MAX_PAYLOAD_BYTES:
            raise WireError(f"a request of {size} bytes is over the limit of {MAX_PAYLOAD_BYTES >> 20} MiB")
        end = HEADER_BYTES + size
        if len(buffer) < end:
            return None
        kind, payload = buffer[0], bytes(memoryview(buffer)[HEADER_BYTES:end])
        del buffer[:end]
        return kind, payload
