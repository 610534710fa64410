"""Answers to a program's queries.

Every answer is made of constants and numbers. Titles, the clipboard and anything else that output could have chosen
are never reported, since an answer is typed into whatever reads the terminal next.
"""

from shimux_core.screen import grid as modes
from shimux_core.screen.grid import Grid
from shimux_core.screen.palette import rgb
from shimux_core.screen.protocol import Rgb
from shimux_core.screen.state import ALTERNATE_SCREEN, MOUSE_TRACKING, SWITCHES, State

DEVICE_ATTRIBUTES = "\x1b[?1;2c"
_CELL_WIDTH, _CELL_HEIGHT = 16, 32
_GRAPHEME_CLUSTERS = 2027


def answer_csi(command: str, number: int, grid: Grid, state: State) -> str | None:
    """`command` is the sequence without its numbers, such as `?$p`, and `number` the first of them."""
    match command, number:
        case "c", 0:
            return DEVICE_ATTRIBUTES
        case ">c", 0:
            return "\x1b[>84;0;0c"
        case ">q", 0:
            return "\x1bP>|tmux 3.6a\x1b\\"
        case "n", 5:
            return "\x1b[0n"
        case "n" | "?n", 6:
            x, y, _ = grid.cursor
            return f"\x1b[{command[:-1]}{y + 1};{x + 1}R"
        case "?n", 996:
            return answer_theme(state)
        case "?u", _:
            return f"\x1b[?{state.kitty_stack(grid.alternate)[-1]}u"
        case "$p", _:
            return f"\x1b[{number};{2 - grid.mode(number) if number == modes.INSERT else 0}$y"
        case "?$p", _:
            return f"\x1b[?{number};{_mode_status(number, grid, state)}$y"
        case "t", 14 | 15:
            return f"\x1b[{number - 10};{grid.rows * _CELL_HEIGHT};{grid.cols * _CELL_WIDTH}t"
        case "t", 16:
            return f"\x1b[6;{_CELL_HEIGHT};{_CELL_WIDTH}t"
        case "t", 18 | 19:
            return f"\x1b[{number - 10};{grid.rows};{grid.cols}t"
    return None


def answer_theme(state: State) -> str:
    return theme_report(state.background)


def theme_report(background: Rgb) -> str:
    return f"\x1b[?997;{1 if sum(background) < 384 else 2}n"


def answer_color(name: str, state: State) -> str:
    """Without its terminator. `name` is `10`, `11`, `12` or `4;INDEX`."""
    default = rgb(int(name[2:])) if name.startswith("4;") else state.background if name == "11" else state.foreground
    return color_report(name, state.color(name) or default)


def color_report(name: str, color: Rgb) -> str:
    red, green, blue = color
    return f"\x1b]{name};rgb:{red * 257:04x}/{green * 257:04x}/{blue * 257:04x}"


def answer_setting(name: bytes, state: State) -> str:
    """DECRQSS."""
    return f"\x1bP1$r{state.cursor_style} q\x1b\\" if name == b" q" else "\x1bP0$r\x1b\\"


def _mode_status(number: int, grid: Grid, state: State) -> int:
    """0 unknown, 1 on, 2 off, 3 always on."""
    if number in SWITCHES:
        return 2 - (number in state.switches)
    if number in MOUSE_TRACKING:
        return 2 - (number == state.mouse_tracking)
    if number in ALTERNATE_SCREEN:
        return 2 - grid.alternate
    if number in (modes.ORIGIN, modes.WRAP, modes.CURSOR_VISIBLE):
        return 2 - grid.mode(number)
    return 3 if number == _GRAPHEME_CLUSTERS else 0
