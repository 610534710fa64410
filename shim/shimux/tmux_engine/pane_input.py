"""Typing into a pane, as `select-pane -d` and `synchronize-panes` allow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shimux_core.keys import Key, encode_key, parse_key
from shimux_core.model import Pane, World

if TYPE_CHECKING:
    pass


def receivers(pane: Pane) -> list[Pane]:
    """The panes whose programs get what is typed into this one."""
    if pane.input_off or not pane.terminal.running:
        return []
    if not pane.options.flag("synchronize-panes"):
        return [pane]
    return [pane, *(other for other in pane.window.panes if other is not pane and _joins_in(other))]


def _joins_in(pane: Pane) -> bool:
    return pane.visible and not pane.modes and not pane.input_off and pane.options.flag("synchronize-panes")


def encode_for(world: World, pane: Pane, key: Key) -> bytes | None:
    """What the pane's program gets for the key; None if it has no encoding."""
    options = world.server_options
    erase = Key("\x7f") if key.code != "BSpace" else parse_key(options.text("backspace")) or Key("\x7f")
    screen = pane.terminal.screen
    return encode_key(
        key,
        screen,
        extended_keys=options.text("extended-keys"),
        extended_format=options.text("extended-keys-format"),
        backspace=b"\x7f"
        if erase.code in ("\x7f", "BSpace")
        else encode_key(erase, screen, extended_keys="off") or b"\x7f",
        xterm=pane.launch.env.get("TERM", "").startswith("xterm"),
    )


def send_key(world: World, pane: Pane, key: Key) -> None:
    """To the program, even if the pane is in a mode."""
    for receiver in receivers(pane):
        receiver.terminal.write(encode_for(world, receiver, key) or b"")
