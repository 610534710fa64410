"""What a terminal remembers besides its cells."""

import os
from dataclasses import field

from shimux_core.base.records import dataclass
from shimux_core.screen.grid import INSERT, ORIGIN, WRAP
from shimux_core.screen.palette import BACKGROUND, FOREGROUND
from shimux_core.screen.protocol import Modes, Rgb, Tuning

APPLICATION_CURSOR, CURSOR_BLINK, APPLICATION_KEYPAD = 1, 12, 66
FOCUS_EVENTS, MOUSE_UTF8, MOUSE_SGR, BRACKETED_PASTE, SYNCHRONIZED = 1004, 1005, 1006, 2004, 2026
SWITCHES = (1, 12, 66, 1004, 1005, 1006, 2004, 2026)
"""The private modes that are simply on or off and do not touch the cells."""
CURSOR_VERY_VISIBLE = 34
"""An ANSI mode, and on while it is reset. It is kept among the switches."""
MOUSE_TRACKING = (1000, 1002, 1003)
ALTERNATE_SCREEN = (47, 1047, 1049)
GIVEN = "\x01"
"""On the stack of titles, it begins one that is not the program's own. No title has such a character."""


@dataclass
class State:
    """What a screen holds outside its grid. Checkpoints store it by field name, so never rename a field."""

    switches: list[int] = field(default_factory=list)
    mouse_tracking: int = 0
    modify_other_keys: int = 0
    kitty_main: list[int] = field(default_factory=lambda: [0])
    kitty_alternate: list[int] = field(default_factory=lambda: [0])
    cursor_style: int = 0
    charset: int = 0
    saved_charset: int = 0
    own_tab_stops: bool = False
    saved_cursor: tuple[int, int] | None = None
    title: str | None = None
    given_title: str | None = None
    """One that a command has given to the pane since the program last set its own."""
    titles: list[str | None] = field(default_factory=list)
    working_directory: str = ""
    foreground: Rgb = FOREGROUND
    background: Rgb = BACKGROUND
    colors: dict[str, str] = field(default_factory=dict)
    """What the program has set, in hexadecimal, by the number of the OSC; for the palette, by `4;INDEX`."""
    allows_alternate: bool = True
    scrolls_on_clear: bool = True
    offers_kitty: bool = True
    as_tmux: bool = False
    tuning: Tuning = Tuning()
    scrolled_before: int = 0
    """Added to the grid's own count."""

    def switch(self, number: int, on: bool) -> None:
        self.switches = [other for other in self.switches if other != number] + [number] * on

    @property
    def title_to_push(self) -> str | None:
        """A pane made as tmux begins as if it had been given the host's name."""
        if self.given_title is not None:
            return GIVEN + self.given_title
        return GIVEN + os.uname().nodename if self.title is None and self.as_tmux else self.title

    def color(self, number: int | str) -> Rgb | None:
        if str(number) not in self.colors:
            return None
        red, green, blue = bytes.fromhex(self.colors[str(number)])
        return (red, green, blue)

    def palette(self) -> dict[int, Rgb]:
        """The entries that the program has changed."""
        return {int(name[2:]): color for name in self.colors if name.startswith("4;") and (color := self.color(name))}

    def kitty_stack(self, alternate: bool) -> list[int]:
        return self.kitty_alternate if alternate else self.kitty_main

    def after_reset(self) -> "State":
        return State(
            saved_cursor=self.saved_cursor,
            title=self.title,
            given_title=self.given_title,
            working_directory=self.working_directory,
            foreground=self.foreground,
            background=self.background,
            allows_alternate=self.allows_alternate,
            scrolls_on_clear=self.scrolls_on_clear,
            offers_kitty=self.offers_kitty,
            as_tmux=self.as_tmux,
            tuning=self.tuning,
            scrolled_before=self.scrolled_before,
        )


def modes_from(on: list[int], alternate: bool, mouse_tracking: int, modify_other_keys: int, kitty: int) -> Modes:
    """`on` has the numbers of the switches and of the grid's modes that are set."""
    return Modes(
        alternate_screen=alternate,
        application_cursor=APPLICATION_CURSOR in on,
        application_keypad=APPLICATION_KEYPAD in on,
        insert=INSERT in on,
        origin=ORIGIN in on,
        wrap=WRAP in on,
        cursor_blink=CURSOR_BLINK in on,
        bracketed_paste=BRACKETED_PASTE in on,
        focus_events=FOCUS_EVENTS in on,
        mouse_tracking=mouse_tracking,
        mouse_sgr=MOUSE_SGR in on,
        mouse_utf8=MOUSE_UTF8 in on,
        synchronized=SYNCHRONIZED in on,
        modify_other_keys=modify_other_keys,
        kitty_keyboard=kitty,
        cursor_very_visible=CURSOR_VERY_VISIBLE in on,
    )
