"""The format variables of paste buffers."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shimux.state.buffers import Buffer
from shimux.tmux_formats.context import Value
from shimux.tmux_lang.quoting import visible

_SAMPLE_BYTES = 200


def _sample(buffer: Buffer) -> str:
    text = visible(buffer.data[:_SAMPLE_BYTES].decode(errors="surrogateescape")).encode()
    longer = max(len(buffer.data), len(text)) > _SAMPLE_BYTES
    return text[:_SAMPLE_BYTES].decode(errors="ignore") + "..." * longer


OF_BUFFER: Mapping[str, Callable[[Buffer], Value]] = {
    "buffer_created": lambda buffer: int(buffer.created),
    "buffer_full": lambda buffer: buffer.data.decode(errors="surrogateescape"),
    "buffer_name": lambda buffer: buffer.name,
    "buffer_sample": _sample,
    "buffer_size": lambda buffer: len(buffer.data),
}
