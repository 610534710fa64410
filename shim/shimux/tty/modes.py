"""The modes of a client's terminal, and the sequences that change and undo them. No I/O."""

from typing import NamedTuple

_MOUSE_OFF = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l"
_ALWAYS_UNDONE = f"\x18\x1b[?2026l\x1b[0m{_MOUSE_OFF}\x1b[?2004l\x1b[?1004l\x1b[?1l\x1b>\x1b[?25h"
"""Harmless if they were never set, and right even if the last frame arrived only in part."""


class TerminalModes(NamedTuple):
    """The modes set on a client's terminal. The defaults are a terminal's own."""

    alternate_screen: bool = False
    drawn_over: bool = False
    """The client fills the ordinary screen, for want of an alternate one, and so clears it on leaving."""
    application_cursor: bool = False
    application_keypad: bool = False
    application_escape: bool = False
    bracketed_paste: bool = False
    focus_events: bool = False
    theme_events: bool = False
    mouse_tracking: int = 0
    extended_keys: bool = False
    kitty_keyboard: bool = False
    cursor_style: int = 0
    cursor_color: str = ""
    """Six hexadecimal digits."""
    title: str | None = None
    directory: str = ""
    """A file:// URL."""
    progress: tuple[int, int] = (0, 0)
    """The state and percentage of OSC 9;4."""


def transition(old: TerminalModes, new: TerminalModes) -> str:
    if old == new:
        return ""
    parts = []
    # A terminal keeps its kitty keyboard flags for each of its two screens apart.
    other_screen = old.alternate_screen != new.alternate_screen
    if old.kitty_keyboard and (other_screen or not new.kitty_keyboard):
        parts.append("\x1b[<u")
    for number, was, now in (
        (1049, old.alternate_screen, new.alternate_screen),
        (1, old.application_cursor, new.application_cursor),
        (7727, old.application_escape, new.application_escape),
        (2004, old.bracketed_paste, new.bracketed_paste),
        (1004, old.focus_events, new.focus_events),
        (2031, old.theme_events, new.theme_events),
    ):
        if was != now:
            parts.append(f"\x1b[?{number}{'h' if now else 'l'}")
    if new.kitty_keyboard and (other_screen or not old.kitty_keyboard):
        parts.append("\x1b[>1u")
    if old.application_keypad != new.application_keypad:
        parts.append("\x1b=" if new.application_keypad else "\x1b>")
    if old.mouse_tracking != new.mouse_tracking:
        enabled = [1006, *(mode for mode in (1000, 1002, 1003) if mode <= new.mouse_tracking)]
        parts += [_MOUSE_OFF, *(f"\x1b[?{mode}h" for mode in enabled if new.mouse_tracking)]
    if old.extended_keys != new.extended_keys:
        parts.append("\x1b[>4;2m" if new.extended_keys else "\x1b[>4m")
    if old.cursor_style != new.cursor_style:
        parts.append(f"\x1b[{new.cursor_style} q")
    if old.cursor_color != new.cursor_color:
        parts.append(f"\x1b]12;#{new.cursor_color}\x07" if new.cursor_color else "\x1b]112\x07")
    if old.title != new.title:
        # The terminal's own title is kept on its stack meanwhile.
        saving = "\x1b[22;0t" if old.title is None else ""
        parts.append("\x1b[23;0t" if new.title is None else f"{saving}\x1b]0;{new.title}\x07")
    if new.directory and old.directory != new.directory:
        parts.append(f"\x1b]7;{new.directory}\x07")
    if old.progress != new.progress:
        parts.append("\x1b]9;4;{};{}\x1b\\".format(*new.progress))
    return "".join(parts)


def undo(modes: TerminalModes) -> str:
    """Gives the terminal back as it was found."""
    rest = modes._replace(
        application_cursor=False, application_keypad=False, bracketed_paste=False, focus_events=False, mouse_tracking=0
    )
    screen = "\x1b[r\x1b[H\x1b[2J" if modes.drawn_over else "\x1b[r" if modes.alternate_screen else ""
    return _ALWAYS_UNDONE + screen + transition(rest, TerminalModes())
