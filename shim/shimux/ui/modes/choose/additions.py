"""What customize-mode adds at a heading: the question that it asks, and the command that an answer stands for."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import Level

_NARROWEST_SCOPE: dict[Level, list[str]] = {"server": ["-s"], "session": [], "window": ["-p"]}


class Addition(NamedTuple):
    """What can be added under one heading."""

    label: str
    command_for: Callable[[str], list[str]]
    """Raises `TmuxError` for an answer of the wrong form."""
    initial: str = ""


def of_options(level: Level, hooks: bool) -> Addition:
    noun = "hook" if hooks else "option"
    return Addition(f"New user {noun}: ", partial(_set_option, noun, level), "@")


def of_environment(globally: bool) -> Addition:
    return Addition("New environment: ", partial(_set_variable, globally))


def of_key_table(table: str) -> Addition:
    return Addition(f"New key in {table}: ".replace("#", "##"), partial(_bind, table))


def _two_parts(text: str, complaint: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"(?s)([^ \t]+)[ \t]+([^ \t].*)", text)):
        raise TmuxError(complaint)
    return found[1], found[2]


def _set_option(noun: str, level: Level, text: str) -> list[str]:
    name, value = _two_parts(text, "user option must be @name value")
    if not name.startswith("@"):
        raise TmuxError(f"user {noun} name must start with @")
    return [f"set-{noun}", *_NARROWEST_SCOPE[level], "--", name.replace("#", "##"), value]


def _set_variable(globally: bool, text: str) -> list[str]:
    command, (name, equals, value) = ["set-environment", *["-g"] * globally], text.partition("=")
    if text.startswith("-"):
        return [*command, "-r", "--", text[1:]]
    if not (name and equals):
        raise TmuxError("environment variable must be NAME=value")
    return [*command, "--", name, value]


def _bind(table: str, text: str) -> list[str]:
    return ["bind-key", "-T", table, "--", *_two_parts(text, "key binding must be key command")]
