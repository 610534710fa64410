"""The choice between ASCII and DEC line drawing, by `ESC (`, `ESC )`, SO and SI."""

import re

from shimux_core.screen.placeholders import from_letters

G0, G1, SHIFTED = 1, 2, 4
_CONTROLS = rb"(\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*|[ -/]*[0-~])|[\x0e\x0f])"


def translate(data: bytes, state: int, saved: int) -> tuple[bytes, int, int]:
    """The data with placeholders for its line drawing, the state after it, and the state that DECSC has saved."""
    parts = re.split(_CONTROLS, data)
    for index, part in enumerate(parts):
        if index % 2 == 0:
            if part and state & (G1 if state & SHIFTED else G0):
                parts[index] = from_letters(part)
        elif part in (b"\x0e", b"\x0f"):
            state = state | SHIFTED if part == b"\x0e" else state & ~SHIFTED
        elif part == b"\x1b(B":
            state &= ~G0
        elif part == b"\x1b)B":
            state &= ~G1
        elif part in (b"\x1b7", b"\x1b[s"):
            saved = state
        elif part in (b"\x1b8", b"\x1b[u"):
            state = saved
    return b"".join(parts), state, saved
