"""The flags with which `split-window` and `new-pane` dress a new pane and wait for it."""

from __future__ import annotations

from shimux.tmux_commands.stdin import show_stdin
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.model import Pane

_OPTION_FLAGS = {
    "m": ("remain-on-exit-format",),
    "s": ("window-style", "window-active-style"),
    "B": ("pane-border-lines",),
    "R": ("pane-border-style",),
    "S": ("pane-active-border-style",),
}


def check_flags(call: CommandCall) -> None:
    """Call it before the pane is made."""
    if (lines := call.get("B")) is not None and lines not in OPTIONS["pane-border-lines"].choices.split():
        raise TmuxError(f"pane-border-lines unknown value: {lines}")


def apply_flags(call: CommandCall, pane: Pane) -> None:
    """`-k`, `-T` and the flags that set options."""
    if call.has("k") or call.has("m"):
        pane.options.set("remain-on-exit", "key")
    for flag, names in _OPTION_FLAGS.items():
        for name in names if call.has(flag) else ():
            pane.options.set(name, call.get(flag) or "")
    if (title := call.get("T")) is not None and (title := call.expand(title)).isprintable():
        call.world.give_title(pane, title)


def follow(call: CommandCall, pane: Pane) -> Waiting | None:
    """`-I` and `-W`."""
    if pane.empty and call.has("I"):
        return show_stdin(call, pane)
    return call.tmux.pane_waiters.start(call, pane) if call.has("W") else None
