"""Encodes keys, pastes and mouse events for one terminal's program, and writes them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, Mouse, parse_key
from shimux_core.keys.encoding import encode_key
from shimux_core.keys.mouse import encode_mouse
from shimux_core.keys.paste import PASTE_END, PASTE_START, encode_paste

if TYPE_CHECKING:
    from shimux_core.activity import Activities, Activity
    from shimux_core.model import Pane
    from shimux_core.model.options import Options
    from shimux_core.terminal import Launch, Terminal

_DELETE = Key("\x7f")


class KeyEncoding(NamedTuple):
    """What decides a key's bytes, besides the modes that the program has set."""

    xterm: bool = False
    """TERM names an xterm, whose Home, End and keypad Enter differ from tmux's."""
    extended_keys: str = "on"
    extended_format: str = "xterm"
    backspace: str = "C-?"

    @classmethod
    def of(cls, launch: Launch, options: Options | None) -> KeyEncoding:
        """`options` are the server's, or None where tmux's configuration does not apply."""
        xterm = launch.env.get("TERM", "").startswith("xterm")
        if options is None:
            return cls(xterm)
        return cls(xterm, *map(options.text, ("extended-keys", "extended-keys-format", "backspace")))


class PaneInput:
    """The input side of a pane or popup. It copies the options, so make one for each use."""

    def __init__(self, terminal: Terminal, encoding: KeyEncoding, activity: Activity | None = None) -> None:
        """Input is recorded in `activity`, for waits and `is-typing`. A popup has none."""
        self._terminal, self._encoding, self._activity = terminal, encoding, activity

    @classmethod
    def of(cls, pane: Pane, server_options: Options, activities: Activities, *, as_asked: bool = False) -> PaneInput:
        """With `as_asked`, a program that asked for extended keys gets them even if `extended-keys` is off."""
        encoding = KeyEncoding.of(pane.launch, None if pane.window.native else server_options)
        if as_asked and encoding.extended_keys == "off":
            encoding = encoding._replace(extended_keys="on")
        return cls(pane.terminal, encoding, activities.of(pane.terminal))

    def encode_key(self, key: Key) -> bytes | None:
        """None if the key has no encoding in the program's present modes."""
        encoding = self._encoding
        return encode_key(
            key,
            self._terminal.screen,
            extended_keys=encoding.extended_keys,
            extended_format=encoding.extended_format,
            backspace=self._backspace() if key.code == "BSpace" else b"",
            xterm=encoding.xterm,
        )

    def encode_paste(self, data: bytes) -> bytes:
        return encode_paste(data, self._terminal.screen)

    def encode_paste_part(self, part: bytes) -> bytes:
        """A person's paste comes in parts, with each bracket a part of its own."""
        unwanted = part in (PASTE_START, PASTE_END) and not self._terminal.screen.modes.bracketed_paste
        return b"" if unwanted else part

    def encode_mouse(self, mouse: Mouse) -> bytes:
        return encode_mouse(mouse, self._terminal.screen)

    def keys(self, *keys: Key) -> None:
        """Keys that have no encoding are left out."""
        self.text(b"".join([self.encode_key(key) or b"" for key in keys]))

    def text(self, data: bytes) -> None:
        """Writes a script's bytes as they are, or none if a line would be cut. Waits then look only at later output."""
        begun = self._terminal.check_lines(data)
        if self._activity:
            self._activity.script_typed(data)
        self._terminal.write_checked(data, begun)

    def is_early(self, data: bytes) -> bool:
        """Whether a line would be cut now, though the program, like a starting shell, may yet leave canonical mode."""
        terminal = self._terminal
        try:
            terminal.check_lines(data)
        except ShimuxError:
            return bool(terminal.unread_input()) or not terminal.is_being_read()
        return False

    def person_text(self, data: bytes) -> None:
        """Writes a person's bytes, which count towards their half-typed line."""
        if self._activity:
            self._activity.person_types(data)
        else:
            self._terminal.write(data)

    def mouse(self, mouse: Mouse) -> None:
        """A person's mouse event. It is not recorded, so that moving the pointer disturbs no wait."""
        self._terminal.write(self.encode_mouse(mouse))

    def _backspace(self) -> bytes:
        erase = parse_key(self._encoding.backspace) or _DELETE
        if erase.code in (_DELETE.code, "BSpace"):
            return b"\x7f"
        return encode_key(erase, self._terminal.screen, extended_keys="off") or b"\x7f"
