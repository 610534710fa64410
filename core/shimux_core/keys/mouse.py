"""Mouse events and their reports."""

from typing import Literal

from shimux_core.base.records import NamedTuple
from shimux_core.keys.names import Mod
from shimux_core.screen.protocol import Screen

NO_BUTTON, LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN = range(6)


class Mouse(NamedTuple):
    """An event in a cell of the pane, counted from 0. Buttons are numbered as in X11, up to 11."""

    action: Literal["press", "release", "move"]
    button: int
    x: int
    y: int
    mods: Mod = Mod.NONE


def encode_mouse(mouse: Mouse, screen: Screen) -> bytes:
    """The report in the form that the program chose; nothing if it did not ask for such events."""
    modes = screen.modes
    needed = 1000 if mouse.action != "move" else 1002 if mouse.button else 1003
    if modes.mouse_tracking < needed:
        return b""
    code = mouse.mods << 2 | (32 if mouse.action == "move" else 0)
    if mouse.button == NO_BUTTON or (mouse.action == "release" and not modes.mouse_sgr):
        code |= 3
    elif mouse.button <= RIGHT:
        code |= mouse.button - 1
    else:
        code |= mouse.button // 4 * 64 + mouse.button % 4
    if modes.mouse_sgr:
        return b"\x1b[<%d;%d;%d%b" % (code, mouse.x + 1, mouse.y + 1, b"m" if mouse.action == "release" else b"M")
    values = (code + 32, mouse.x + 33, mouse.y + 33)
    if modes.mouse_utf8:
        return b"\x1b[M" + "".join(map(chr, values)).encode() if max(values) <= 0x7FF else b""
    return b"\x1b[M" + bytes(min(value, 255) for value in values)
