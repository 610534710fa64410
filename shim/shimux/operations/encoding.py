"""Results as bytes, in the server. Long text is encoded in slices, between which other clients are served."""

import asyncio
import dataclasses
from collections.abc import Callable
from typing import Any, cast

from shimux_core.base import codec

_SLICE = 1 << 20


async def text_bytes(text: str | bytes) -> bytes:
    if isinstance(text, bytes):
        return text
    if len(text) <= _SLICE:
        return _utf8(text)
    await _add_slices(data := bytearray(), text, _utf8)
    return cast(bytes, data)


async def json_bytes(result: Any, before: bytes, after: bytes) -> bytes:
    fields = codec.fields_of(result) if dataclasses.is_dataclass(result) else {}
    if not any(map(_is_long, fields.values())):
        return before + _json(result) + after
    data = bytearray(before)
    for position, (name, value) in enumerate(fields.items()):
        data += (b"," if position else b"{") + _json(name) + b":"
        if _is_long(value):
            data += b'"'
            await _add_slices(data, value, lambda part: _json(part)[1:-1])
            data += b'"'
        else:
            data += _json(value)
    data += b"}" + after
    return cast(bytes, data)


async def _add_slices(data: bytearray, text: str, encode: Callable[[str], bytes]) -> None:
    for start in range(0, len(text), _SLICE):
        await asyncio.sleep(0)
        data += encode(text[start : start + _SLICE])


def _is_long(value: Any) -> bool:
    return isinstance(value, str) and len(value) > _SLICE


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _json(value: Any) -> bytes:
    return codec.dumps(value).encode()
