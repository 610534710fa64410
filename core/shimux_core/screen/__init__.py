"""A terminal's screen: one protocol and two engines."""

from shimux_core.screen.protocol import Screen


def engine_name() -> str:
    """The engine that new screens get: `ghostty` or `pyte`."""
    raise NotImplementedError


def make_screen(cols: int, rows: int, history_limit: int) -> Screen:
    raise NotImplementedError


def restore_screen(checkpoint: bytes) -> Screen:
    """The screen that gave this checkpoint, whichever engine it ran on. Raises ShimuxError for a damaged one."""
    raise NotImplementedError
