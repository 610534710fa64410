"""The kernel's limit on a line in canonical mode, past which it silently drops input."""

from shimux_core.base import platform
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

LINE_BYTES = platform.CANONICAL_LINE_BYTES

# Newline, Enter, and the keys that hand over or discard the line: Ctrl-D, Ctrl-C, Ctrl-U, Ctrl-Z and Ctrl-\.
_ENDS_AS_NEWLINE = bytes.maketrans(b"\r\x04\x03\x15\x1a\x1c", b"\n" * 6)


def line_after(begun: int, data: bytes) -> int:
    """The length of the unfinished line, when `data` follows one of `begun` bytes. Raises if a line would be cut."""
    text, start = b"." * begun + data.translate(_ENDS_AS_NEWLINE), 0
    while (end := text.rfind(b"\n", start, start + LINE_BYTES + 1)) >= 0:
        start = end + 1
    if len(text) - start > LINE_BYTES:
        length = (text + b"\n").find(b"\n", start) - start
        raise ShimuxError(
            ErrorCode.LINE_TOO_LONG,
            f"a line of {length} bytes cannot be sent: the program reads whole lines (canonical mode) and the kernel "
            f"would cut it at {LINE_BYTES}. Nothing was sent; send shorter lines, or pass the text in a file",
        )
    return len(text) - start
