"""The modifiers that describe a client (`I`), animate (`A`), and give a colour's escape sequence or a time's age."""

from __future__ import annotations

import asyncio
import time
from typing import TYPE_CHECKING
from weakref import WeakSet

from shimux.state.theme import theme_of
from shimux.tmux_formats.context import FormatContext
from shimux.tmux_lang.colors import TERMINAL_THEME, color_hex, color_name, color_value, themed

if TYPE_CHECKING:
    from shimux.state.client import Client

_FRAME_SECONDS = 0.1
_UNITS = (("d", 86400), ("h", 3600), ("m", 60), ("s", 1))
_awaiting_frame: WeakSet[Client] = WeakSet()


def ask_client(context: FormatContext, flags: str, name: str) -> str:
    client = context.client
    if client is None or not client.features:
        return ""
    if "e" in flags:
        return client.connection.hello.getenv(name) or ""
    if "f" in flags:
        return str(int(name.lower() in client.features.listed.lower().split(",")))
    return str(int(name in client.features.capabilities)) if "c" in flags else ""


def frame_number(context: FormatContext, periods: int) -> int | None:
    """None unless the format is being drawn for a client, which is then drawn again for the next frame."""
    client = context.client
    if client is None or client.control or context.caller:
        return None
    if client not in _awaiting_frame:
        _awaiting_frame.add(client)
        asyncio.get_running_loop().call_later(_FRAME_SECONDS, _next_frame, client)
    return int(time.monotonic() / _FRAME_SECONDS) // periods


def _next_frame(client: Client) -> None:
    _awaiting_frame.discard(client)
    if client.session:
        client.redraw_status()
        client.redraw()


def color_as(context: FormatContext, text: str, flags: str) -> str:
    """An escape sequence, or without `f` or `b` six hexadecimal digits. A theme colour has no digits of its own."""
    is_themed, client = text.lower().startswith("theme"), context.client
    if "f" not in flags and "b" not in flags:
        return "" if is_themed else color_hex(text) or ""
    if text.lower() == "none":
        return "\x1b[0m"
    if (name := color_name(text)) is None:
        return ""
    theme = theme_of(client) if is_themed and client and client.features else TERMINAL_THEME
    base, value = 30 if "f" in flags else 40, themed(color_value(name), theme)
    if isinstance(value, tuple):
        return "\x1b[{};2;{};{};{}m".format(base + 8, *value)
    if name.startswith("colour") or (value or 0) >= 16:
        return f"\x1b[{base + 8};5;{value}m"
    return f"\x1b[{base + (9 if value is None else value if value < 8 else value + 52)}m"


def age(seconds: int) -> str:
    """In its largest unit and the next."""
    parts: list[str] = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(f"{count}{unit}" if count else "")
    return "".join(parts[:2]) or "0s"
