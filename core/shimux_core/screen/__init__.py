"""A terminal's screen: one protocol and three engines.

The compiled engine is a whole `Screen`, in C. Where it could not be built, `Emulator` is used. That takes out of a
program's output everything that is not drawing (queries, titles, input modes) and hands the rest to the `Grid` of
libghostty or pyte, so none of their own reports, clipboards or image loaders is ever reached.

Imports here are late so that only the chosen engine loads, and a client that needs just `widths` loads no emulator.
"""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.protocol import Screen

if TYPE_CHECKING:
    from shimux_core.screen.grid import Grid

ENGINES = ("compiled", "ghostty", "pyte")
"""In the order of preference."""


@cache
def is_installed(engine: str) -> bool:
    return engine == "pyte" or bool(import_module(f"{__name__}.{engine}").library_path())


def engine_name() -> str:
    """The engine that new screens get: the one that SHIMUX_ENGINE names, else the first that is installed and loads."""
    name = os.environ.get("SHIMUX_ENGINE") or next(n for n in ENGINES if is_installed(n) and not _load_fault(n))
    if name not in ENGINES:
        raise ShimuxError(ErrorCode.BAD_ENGINE, f"SHIMUX_ENGINE is {name!r}; the engines are {', '.join(ENGINES)}")
    if not is_installed(name):
        raise ShimuxError(ErrorCode.BAD_ENGINE, f"SHIMUX_ENGINE is {name!r}, but that is not installed; unset it")
    return name


def engine_fault() -> str | None:
    """Why the installed engine that would be used cannot be loaded, as where executable memory is denied."""
    name = os.environ.get("SHIMUX_ENGINE") or next(filter(is_installed, ENGINES))
    return _load_fault(name) if name in ENGINES and is_installed(name) else None


@cache
def _load_fault(engine: str) -> str | None:
    try:
        if engine != "pyte":
            make_screen(1, 1, 0, engine)
    except Exception as error:
        return f"the {engine} engine cannot be loaded: {error}"
    return None


def make_screen(cols: int, rows: int, history_limit: int, engine: str | None = None) -> Screen:
    if not engine:
        engine = engine_name()
        if fault := _load_fault(engine):
            raise ShimuxError(ErrorCode.BAD_ENGINE, f"{fault}; unset SHIMUX_ENGINE")
    if engine == "compiled":
        from shimux_core.screen.compiled.screen import CompiledScreen

        return CompiledScreen.blank(cols, rows, history_limit)
    from shimux_core.screen.emulator import Emulator

    return Emulator(_grid_class(engine).blank(cols, rows, history_limit), history_limit)


def restore_screen(checkpoint: bytes, engine: str | None = None) -> Screen:
    """The screen that gave this checkpoint, whichever engine it ran on. Raises ShimuxError for a damaged one."""
    from shimux_core.screen.checkpoint import Checkpoint

    stored = Checkpoint.from_bytes(checkpoint)
    if (engine := engine or engine_name()) == "compiled":
        from shimux_core.screen.compiled.screen import CompiledScreen

        return CompiledScreen.restored(stored)
    from shimux_core.screen.emulator import Emulator

    return Emulator.restored(stored, _grid_class(engine))


def _grid_class(engine: str) -> "type[Grid]":
    if engine == "ghostty":
        from shimux_core.screen.ghostty.grid import GhosttyGrid

        return GhosttyGrid
    from shimux_core.screen.pyte.grid import PyteGrid

    return PyteGrid
