"""All that tmux 3.8's manual page adds is used by a case or a scene that is recorded from 3.8."""

import inspect
import re

from shimux.tmux_lang.command_table import COMMANDS
from support.conformance import CASES, recording_of, script_of, version_of
from support.manual import ADDED, NAME_KINDS
from support.stage import SCENES

_REFUSED = ["capture-pane -R"]


def recorded_text():
    """A scene counts with the constants of its file that it names."""
    parts = [
        path(case).read_text() for case in CASES if version_of(case) == "3.8" for path in (script_of, recording_of)
    ]
    for scene in (scene for name, scene in SCENES.items() if version_of(name) == "3.8"):
        constants = (scene.__globals__.get(name) for name in scene.__code__.co_names)
        parts += [inspect.getsource(scene), *(value for value in constants if isinstance(value, str))]
    return "\n".join(parts)


def flags_used(command, text):
    used = set()
    names = "|".join(filter(None, (command.name, command.alias)))
    for rest in re.findall(rf"(?<![\w-])(?:{names})(?= ([^;\n]*))", text):
        for letters in re.findall(r"(?<!\S)-(\w+)", rest):
            for letter in letters:
                used.add(letter)
                if letter + ":" in command.flags:
                    break
    return used


def test_every_added_option_hook_and_variable_is_recorded():
    words = set(re.findall(r"[\w-]+", recorded_text()))
    assert [name for kind in NAME_KINDS for name in ADDED[kind] if name not in words] == []


def test_every_added_flag_is_recorded():
    text = recorded_text()
    missing = {command.name: set(ADDED[command.name]) - flags_used(command, text) for command in COMMANDS}
    assert [f"{name} -{flag}" for name, flags in missing.items() for flag in sorted(flags)] == _REFUSED
