"""The part of JSON that tmux reads: objects of whole numbers, booleans, strings, objects and arrays of objects."""

import json
from typing import Any

from shimux.tmux_lang.errors import TmuxError


def normalized(text: str) -> str:
    """Without spaces, and with the keys in order."""
    if not text.strip():
        raise TmuxError("empty input")
    try:
        value = json.loads(text, object_pairs_hook=_object)
        if not isinstance(value, dict):
            raise TmuxError("invalid JSON: not an object")
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    except (ValueError, RecursionError) as error:
        raise TmuxError(f"invalid JSON: {error}") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for key, value in pairs:
        if key in members:
            raise TmuxError(f"duplicate key: {key}")
        objects = isinstance(value, list) and all(isinstance(each, dict) for each in value)
        if not (objects or isinstance(value, int | str | dict)):
            raise TmuxError(f"invalid JSON: unsupported value for {key}")
        members[key] = value
    return members
