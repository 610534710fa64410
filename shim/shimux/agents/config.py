"""The config file, which adds kinds of agent and changes the built-in ones."""

import dataclasses
import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from typing import Any

from shimux.agents.kinds import BUILT_IN, CONVERSATION, MODEL, PROMPT, Kind
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

MAX_BYTES = 1 << 20
_SLOTS = {"prompt_args": PROMPT, "model_args": MODEL, "resume_args": CONVERSATION}
_LISTS = ("command", "kept_options", *_SLOTS)
_PATTERNS = ("ready", "asking", "working", "footer", "title_working", "title_asking", "title_idle")
_KEYS = (*_LISTS, "env", "hooks", *_PATTERNS)


def config_path(env: Mapping[str, str], cwd: str) -> str:
    """By a caller's environment: platformdirs would read the server's."""
    if chosen := env.get("SHIMUX_CONFIG"):
        return os.path.join(cwd, chosen)
    directory = env.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(directory):
        directory = os.path.join(env.get("HOME") or os.path.expanduser("~"), ".config")
    return os.path.join(directory, "shimux", "config.toml")


def load_kinds(env: Mapping[str, str], cwd: str) -> dict[str, Kind]:
    kinds = {kind.name: kind for kind in BUILT_IN}
    try:
        for name, table in _agent_tables(read_config(env, cwd)).items():
            kinds[name] = _kind(name, table, kinds.get(name))
    except (ValueError, RecursionError) as error:
        raise ShimuxError(ErrorCode.CONFIG, f"{config_path(env, cwd)}: {error}") from None
    return kinds


def read_config(env: Mapping[str, str], cwd: str) -> dict[str, Any]:
    """Empty if there is no file."""
    path = config_path(env, cwd)
    if not (os.path.lexists(path) or env.get("SHIMUX_CONFIG")):
        return {}
    try:
        return _read(path)
    except OSError as error:
        raise ShimuxError(ErrorCode.CONFIG, f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ShimuxError(ErrorCode.CONFIG, f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ShimuxError(ErrorCode.CONFIG, f"{path}: {error}") from None


def _read(path: str) -> dict[str, Any]:
    # Opening a pipe would hold the server up.
    if os.stat(path).st_size > MAX_BYTES or not os.path.isfile(path):
        raise ValueError(f"the config must be a regular file of at most {MAX_BYTES >> 20} MiB")
    with open(path, encoding="utf-8-sig") as file:
        text = file.read()
    try:
        config = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # A no-break space or a curly quote, pasted from a web page, looks right in the editor.
        if place := re.search(r"line (\d+), column (\d+)", str(error)):
            char = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
            if not char.isascii():
                raise ValueError(f"{error}: it is a {unicodedata.name(char, repr(char)).lower()}") from None
        raise
    if unknown := config.keys() - {"agents", "restore"}:
        raise ValueError(f"unknown key {min(unknown)!r}; the tables are [agents.NAME] and [restore]")
    return config


def _agent_tables(config: dict[str, Any]) -> dict[str, Any]:
    tables = config.get("agents", {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise ValueError("each kind of agent needs a table of its own, such as [agents.NAME]")
    return tables


def _kind(name: str, table: dict[str, Any], built_in: Kind | None) -> Kind:
    for key, value in table.items():
        if problem := _problem(key, value):
            raise ValueError(f"[agents.{name}]: {problem}")
    if built_in:
        return dataclasses.replace(built_in, **table)
    if "command" not in table:
        raise ValueError(f"[agents.{name}]: command is missing")
    return Kind(name=name, **table)


def _problem(key: str, value: Any) -> str | None:
    if key in _LISTS:
        if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            return f'{key} must be an array of strings, one for each argument, such as ["a", "b"]'
        if key == "command":
            return None if value and value[0] else "command is empty"
        slot = _SLOTS.get(key, "")
        return f"{key} must hold {slot}" if value and not any(slot in word for word in value) else None
    if key == "env":
        is_table = isinstance(value, dict) and all(isinstance(text, str) for text in value.values())
        return None if is_table else 'env must be a table of strings, such as { NAME = "value" }'
    if key == "hooks":
        return None if isinstance(value, bool) else "hooks must be true or false"
    if key in _PATTERNS:
        return _pattern_problem(key, value)
    return f"unknown key {key!r}; there are: {', '.join(_KEYS)}"


def _pattern_problem(key: str, value: Any) -> str | None:
    import regex

    if not isinstance(value, str):
        return f"{key} must be a string"
    try:
        pattern = regex.compile(value)
    except regex.error as error:
        return f"{key} is not a regular expression: {error}"
    if key == "ready" and value.endswith(" "):
        return "ready ends in a space, but rows are matched without their trailing spaces"
    return f"{key} matches an empty screen, so it tells nothing" if pattern.search("") else None
