"""Rebuilding the screens when a server starts, in such a way that a bad upgrade changes nothing.

A screen is given up only by the installation that had it last. Any other that cannot restore it leaves, so that the
keeper goes back to the one before. If the keeper has no other and starts the same again, pyte gets a try; if that
fails too, the screen stays stored until an installation that works is back.
"""

import logging
from typing import TYPE_CHECKING

from shimux_core import __version__
from shimux_core.screen import engine_fault
from shimux_core.terminal.description import TerminalDescription
from shimux_core.terminal.link import KeeperLink

if TYPE_CHECKING:
    from shimux_core.terminal.terminal import Terminal


def installation(link: KeeperLink) -> str:
    return f"{__version__} {link.command[0]}"


def recover_screen(terminal: "Terminal", description: TerminalDescription, ours: str, *, tried: bool) -> bool:
    """False if this server must leave. `tried` is whether the server before it was of this installation, and left."""
    replay = terminal.replay
    if description["notes"].get("restored_by") == ours:
        if not terminal.exit:
            replay.recover(description)
        return True
    if not tried and (fault := engine_fault()):
        logging.error("%s", fault)
        return False
    if description["suspect"]:
        if replay.restore(description, safely=True):
            terminal.note("isolated", True)
            replay.checkpoint()  # Clears the suspicion.
        return replay.loaded
    return replay.restore(description) or (tried and replay.restore(description, safely=True))


def recover_screens(link: KeeperLink, terminals: "list[Terminal]") -> None:
    """Raises SystemExit, with every screen stored as it was, if this installation cannot take them over."""
    ours = installation(link)
    described = [(terminal, terminal.take_over()) for terminal in terminals]
    tried = any(description["notes"].get("refused_by") == ours for _, description in described)
    for terminal, description in described:
        if not recover_screen(terminal, description, ours, tried=tried):
            logging.error("version %s cannot restore the screens, and leaves them as they are", __version__)
            terminal.note("refused_by", ours)
            raise SystemExit(1)
        if terminal.exit:
            terminal.replay.unload(store=False)
    for terminal, description in described:
        if description["notes"].get("restored_by") != ours:
            terminal.note("restored_by", ours)
        if description["notes"].get("refused_by"):
            terminal.note("refused_by", "")
