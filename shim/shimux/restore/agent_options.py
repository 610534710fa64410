"""Keeping prompts out of the record.

Any argument of an agent may be one, so only those are kept that cannot: the names of options, the values of its kind's
`kept_options`, and the names of files that exist.
"""

import os
import re
import shlex
from collections.abc import Collection, Sequence

from shimux.agents.kinds import Kind

_OPTION = re.compile(r"--[A-Za-z][\w-]{0,63}|-[A-Za-z]|--")
_IN_FRONT = r"(?:\w+=\S*|exec|env|command|nohup|nice|sudo|npx|bunx|uvx|-\S+)"
"""A word that may stand before the program in a command."""


def free_text(kind: Kind, args: Sequence[str], directory: str) -> dict[int, str]:
    """Each argument, by its place, that may be a prompt or end in one, and that part of it."""
    found, option = {}, ""
    for at, word in enumerate(args):
        name, equals, value = word.partition("=")
        if _OPTION.fullmatch(name):
            option, text = name, value
        else:
            text = word
        if text and option not in kind.kept_options and not os.path.lexists(os.path.join(directory, text)):
            found[at] = text
        if equals or text:
            option = ""
    return found


def without_free_text(kind: Kind, args: Sequence[str], directory: str) -> tuple[list[str], list[str]]:
    """The arguments to keep, and what to call those that are not. An option goes with its value."""
    found = free_text(kind, args, directory)
    gone, names = set(found), []
    for at, text in found.items():
        name = args[at].removesuffix(text).removesuffix("=")
        if not name and at and _OPTION.fullmatch(args[at - 1]):
            name = args[at - 1]
            gone.add(at - 1)
        names.append(name.rstrip("-") or "an argument")
    return [word for at, word in enumerate(args) if at not in gone], list(dict.fromkeys(names))


def prompts_in(words: Sequence[str], kinds: Collection[Kind], directory: str) -> list[str]:
    """The parts of a command that may be prompts, if it starts an agent, be it through a line for a shell."""
    start = next((at for at, word in enumerate(words) if not re.fullmatch(_IN_FRONT, word)), 0)
    for kind in kinds:
        if kind.runs_as(words[start:]):
            names = [os.path.basename(word) for word in words]
            at = names.index(os.path.basename(kind.command[0]), start) + len(kind.command)
            return list(free_text(kind, words[at:], directory).values())
    return [rest for word in words for kind in kinds if (rest := _rest_of_line(word, kind, directory))]


def _rest_of_line(line: str, kind: Kind, directory: str) -> str:
    """All that follows the agent's name, unless none of it can be a prompt."""
    program = re.escape(os.path.basename(kind.command[0]))
    before = rf"(?:^|[;&|({{\n]|\b(?:do|then|else)\s)\s*(?:{_IN_FRONT}\s+){{0,20}}(?:[^\s;&|]{{0,255}}/)?"
    if kind.command[0].rpartition("/")[2] not in line or not (match := re.search(rf"{before}{program}[ \t]+", line)):
        return ""
    rest = line[match.end() :]
    try:
        args = shlex.split(rest)
    except ValueError:
        return rest
    fixed = len(kind.command) - 1
    return rest if args[:fixed] == kind.command[1:] and free_text(kind, args[fixed:], directory) else ""
