"""Sizes given as arguments, and the size of a window that nobody has sized."""

from __future__ import annotations

from shimux.state.policy import policy_of
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.numbers import parse_in_range, parse_integer
from shimux_core.model import Session, Window
from shimux_core.model.pane_layout import MAX_SIZE

INT_MAX = 2**31 - 1
_RETRY_ALWAYS = {"attach-session", "select-window", "switch-client"}
_RETRY_AFTER_A_CHANGE = {
    *("kill-session", "kill-window", "link-window", "move-window", "swap-window", "unlink-window"),
    *("last-window", "next-window", "previous-window", "next-layout", "previous-layout", "select-layout"),
    *("join-pane", "move-pane", "set-hook", "set-option", "set-window-option"),
}


def retry_after(call: CommandCall) -> None:
    """As in tmux, only some commands make a window that was too small for its panes try its size again."""
    name = call.command.name
    if call.failed or (name == "kill-session" and call.has("C")):
        return
    if name in _RETRY_ALWAYS or (name == "new-session" and not call.has("d")):
        call.server.clients.retry_sizes()
    elif name in _RETRY_AFTER_A_CHANGE or (name == "kill-pane" and not call.window.alive):
        call.server.clients.retry_sizes(if_changed=True)


def cells_or_percentage(text: str, whole: int, what: str, most: int = 100) -> int:
    if text.endswith("%"):
        return whole * parse_in_range(text[:-1], 0, most, what + " {}") // 100
    return parse_in_range(text, 0, INT_MAX, what + " {}")


def adjustment(call: CommandCall) -> int:
    return parse_in_range(call.args[0], 1, INT_MAX, "adjustment {}") if call.args else 1


def parse_size(text: str) -> tuple[int, int]:
    """The value of `default-size`."""
    cols, _, rows = text.partition("x")
    return clamp_size(parse_integer(cols) or 80, parse_integer(rows) or 24)


def clamp_size(cols: int, rows: int) -> tuple[int, int]:
    return max(1, min(cols, MAX_SIZE)), max(1, min(rows, MAX_SIZE))


def size_for_window(
    call: CommandCall, session: Session, window: Window | None = None, rule: str | None = None
) -> tuple[int, int]:
    """The size for the attached clients, by `rule` or else by `window-size`; with no client, `default-size`."""
    size = call.server.clients.size_for(session, window, rule)
    if size is None and policy_of(session).keeps_asked_size:
        return session.current.window.asked_cols, session.current.window.asked_rows
    return clamp_size(*size) if size else parse_size(session.options.text("default-size"))
