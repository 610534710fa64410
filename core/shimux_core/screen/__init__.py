"""A terminal's screen: one protocol and two engines.

`Emulator` is the one implementation of `Screen`. It takes out of a program's output everything that is not drawing
(queries, titles, input modes) and hands the rest to a `Grid`, the part that an engine provides. So the engines agree on
all of that by construction, and none of their own reports, clipboards or image loaders is ever reached.

Imports here are late so that only the chosen engine loads, and a client that needs just `widths` loads no emulator.
"""

import os
from functools import cache
from typing import TYPE_CHECKING

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.protocol import Screen

if TYPE_CHECKING:
    from shimux_core.screen.grid import Grid

ENGINES = ("ghostty", "pyte")


def engine_name() -> str:
    """The engine that new screens get: the one that SHIMUX_ENGINE names, else `ghostty` if installed, else `pyte`."""
    from shimux_core.screen.ghostty import library_path

    name = os.environ.get("SHIMUX_ENGINE") or ("ghostty" if library_path() and not engine_fault() else "pyte")
    if name not in ENGINES:
        raise ShimuxError(ErrorCode.BAD_ENGINE, f"SHIMUX_ENGINE is {name!r}; the engines are {' and '.join(ENGINES)}")
    if name == "ghostty" and not library_path():
        raise ShimuxError(
            ErrorCode.BAD_ENGINE, "SHIMUX_ENGINE is 'ghostty', but its package is not installed; unset it"
        )
    return name


@cache
def engine_fault() -> str | None:
    """Why the installed engine that would be used cannot be loaded, as where executable memory is denied."""
    from shimux_core.screen.ghostty import library_path

    if os.environ.get("SHIMUX_ENGINE") == "pyte" or not library_path():
        return None
    try:
        _grid_class("ghostty")
    except Exception as error:
        return f"the ghostty engine cannot be loaded: {error}"
    return None


def make_screen(cols: int, rows: int, history_limit: int, engine: str | None = None) -> Screen:
    from shimux_core.screen.emulator import Emulator

    return Emulator(_grid_class(engine).blank(cols, rows, history_limit), history_limit)


def restore_screen(checkpoint: bytes, engine: str | None = None) -> Screen:
    """The screen that gave this checkpoint, whichever engine it ran on. Raises ShimuxError for a damaged one."""
    from shimux_core.screen.checkpoint import read_checkpoint
    from shimux_core.screen.emulator import Emulator

    return Emulator(*read_checkpoint(checkpoint, _grid_class(engine)))


def _grid_class(engine: str | None) -> "type[Grid]":
    if (engine or engine_name()) == "ghostty":
        from shimux_core.screen.ghostty.grid import GhosttyGrid

        return GhosttyGrid
    from shimux_core.screen.pyte.grid import PyteGrid

    return PyteGrid
