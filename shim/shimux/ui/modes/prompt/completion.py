"""What Tab offers in a prompt."""

from __future__ import annotations

from typing import NamedTuple

from shimux.state.client import Client
from shimux.tmux_lang.command_table import COMMANDS
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.model.layout.presets import PRESETS


class Offer(NamedTuple):
    """The completions of a word. Each candidate, after the `flag`, can take the word's place."""

    candidates: dict[str, str]
    """With their labels in a menu."""
    flag: str = ""
    suffix: str = ""
    """Follows the only candidate."""


def offer(client: Client, kind: str, word: str, at_start: bool) -> Offer:
    if kind == "window-target":
        return Offer(_windows(client, None, word))
    if kind == "target":
        return Offer(_targets(client, word))
    if word.startswith(("-t", "-s")):
        return Offer(_targets(client, word[2:]), flag=word[:2])
    names = [name for command in COMMANDS for name in (command.name, command.alias)]
    names += [alias.partition("=")[0] for alias in client.world.server_options.array("command-alias")]
    names += [] if at_start else [*OPTIONS, *PRESETS]
    return Offer({name: name for name in sorted(names) if word and name.startswith(word)}, suffix=" ")


def _targets(client: Client, word: str) -> dict[str, str]:
    name, colon, rest = word.partition(":")
    if colon:
        return {} if "." in rest else _windows(client, name, rest)
    sessions = client.world.visible_sessions()
    names = [f"${session.id}:" if word.startswith("$") else f"{session.name}:" for session in sessions]
    return {name: name for name in names if name.startswith(word)}


def _windows(client: Client, session_name: str | None, start: str) -> dict[str, str]:
    session = client.world.session_named(session_name) if session_name else client.session
    if session is None:
        return {}
    prefix = "" if session_name is None else f"{session.name}:"
    links = [link for link in session.links if str(link.index).startswith(start)]
    return {f"{prefix}{link.index}": f"{prefix}{link.index} ({link.window.name})" for link in links}
