"""Turns the launch of an interactive shell into one that also reads our start-up script.

A script is read once, at start, and a running shell needs no file of ours. Each takes the variables set here out of
the environment again, so the shell's children see none of it.
"""

from __future__ import annotations

import dataclasses
import os
import shlex
import sys
from typing import TYPE_CHECKING

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import first_on_path
from shimux_core.base.records import NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping

    from shimux_core.terminal import Launch

TOKEN_VARIABLE = "_SHIMUX_TOKEN"
SHELL_VARIABLE = "_SHIMUX_SHELL"

_SCRIPTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "scripts")
_CLEAN_FLAGS = {
    "bash": ["--noprofile", "--norc"],
    "zsh": ["-f"],
    "fish": ["--no-config"],
    "sh": [],
    "dash": [],
    "ash": [],
}
_SHELLS = tuple(_CLEAN_FLAGS)
_FISH_START = "source $_SHIMUX_SCRIPT"
_START_UP_VARIABLES = ("ENV", "BASH_ENV", "PROMPT_COMMAND", "PS0", "PS1", "PS2")
_PLAIN_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+- ")


class _Hooked(NamedTuple):
    arguments: list[str]
    script: str
    finder: tuple[str, str] | None
    """The variable through which the shell finds the script, and its value."""
    env: Mapping[str, str] = {}


def without_start_up_files(launch: Launch) -> Launch:
    """The launch of a bare shell, changed so that it reads none of the user's or the system's start-up files."""
    shell = _name(launch.argv[0])
    if shell not in _CLEAN_FLAGS:
        raise ShimuxError(ErrorCode.USAGE, f"--clean knows {', '.join(_CLEAN_FLAGS)}, but the shell is {shell}")
    env = {name: value for name, value in launch.env.items() if name not in _START_UP_VARIABLES}
    return dataclasses.replace(launch, argv=[launch.argv[0], *_CLEAN_FLAGS[shell]], env=env)


def with_hooks(launch: Launch, tmux_directory: str | None = None, *, marks: bool = True) -> Launch:
    """The launch to spawn in place of this one; the same one unless it starts an interactive shell that we know.

    Call it for each spawn and respawn, and store the original. `tmux_directory` holds the `tmux` that is ours: it is
    put back in front of PATH if the shell's start-up files hide it. Without `marks` that is all, and nothing of ours
    stays in the shell.
    """
    if not marks and not tmux_directory:
        return launch
    argv = list(launch.argv)
    # tmux runs a one-word command, such as "bash --login", through the default shell.
    through_shell = len(argv) == 3 and argv[1] == "-c" and _name(argv[0]) in _SHELLS
    words = _plain_words(argv[2]) if through_shell else argv
    if not words or (shell := _name(words[0])) not in _SHELLS:
        return launch
    program = words[0] if through_shell else launch.executable or words[0]
    hooked = _hook(shell, program, words[1:], launch.env)
    if hooked is None or not os.path.isfile(hooked.script):
        return launch
    env = {**launch.env, **hooked.env}
    if shell == "bash":
        env = _with_functions_set_aside(env)
    if marks:
        env |= {TOKEN_VARIABLE: os.urandom(6).hex(), SHELL_VARIABLE: shell}
    if tmux_directory:
        env["_SHIMUX_TMUX_DIRECTORY"] = tmux_directory
    finder = dict([hooked.finder] if hooked.finder else [])
    env |= {f"_SHIMUX_{name}": env[name] for name in finder if name in env}
    words = [words[0], *hooked.arguments]
    if through_shell:
        # The outer shell must not find the script meant for the inner one.
        command = shlex.join(["/usr/bin/env", *(f"{name}={value}" for name, value in finder.items()), *words])
        return dataclasses.replace(launch, argv=[*argv[:2], f"exec {command}"], env=env)
    return dataclasses.replace(launch, argv=words, env=env | finder)


def _with_functions_set_aside(env: Mapping[str, str]) -> dict[str, str]:
    """In POSIX mode bash refuses to import a function such as `my-func`, so the script defines those."""
    kept = {}
    for number, (name, value) in enumerate(env.items()):
        function = name.removeprefix("BASH_FUNC_").removesuffix("%%")
        if name == f"BASH_FUNC_{function}%%" and value.startswith("() {") and not function.isidentifier():
            kept[f"_SHIMUX_FUNCTION_{number}"] = f"{function} {value}"
        else:
            kept[name] = value
    return kept


def _name(program: str) -> str:
    return os.path.basename(program).removeprefix("-")


def _plain_words(command: str) -> list[str]:
    return command.strip().removeprefix("exec ").split() if _PLAIN_WORD_CHARACTERS.issuperset(command) else []


def _hook(shell: str, program: str, arguments: list[str], env: Mapping[str, str]) -> _Hooked | None:
    if shell == "bash":
        return _hook_bash(program, arguments, env)
    if shell == "fish":
        script = os.path.join(_SCRIPTS, "hooks.fish")
        if not _only_flags(arguments, "ilNP", ("--login", "--interactive", "--no-config", "--private")):
            return None
        return _Hooked([*arguments, "-C", _FISH_START], script, None, {"_SHIMUX_SCRIPT": script})
    if not _only_flags(arguments, "ild" if shell == "zsh" else "il", ("--login", "--interactive")):
        return None
    if shell == "zsh":
        directory = os.path.join(_SCRIPTS, "zsh")
        return _Hooked(arguments, os.path.join(directory, ".zshenv"), ("ZDOTDIR", directory))
    return _through_env("hooks.sh", arguments, {})


def _hook_bash(program: str, arguments: list[str], env: Mapping[str, str]) -> _Hooked | None:
    """In POSIX mode bash reads only ENV, login shell or not; the script then reads what bash would have."""
    if "POSIXLY_CORRECT" in env or (sys.platform == "darwin" and _is_apples_bash(program, env)):
        return None
    settings, rest = {}, iter(arguments)
    for argument in rest:
        if argument in ("--rcfile", "--init-file"):
            settings["_SHIMUX_RCFILE"] = next(rest, "")
        elif argument in ("--norc", "--noprofile"):
            settings[f"_SHIMUX_{argument[2:].upper()}"] = "1"
        elif not _only_flags([argument], "il", ("--login",)):
            return None
    if "HISTFILE" not in env:
        settings["_SHIMUX_DEFAULT_HISTFILE"] = "1"
    return _through_env("hooks.bash", ["--posix", *arguments], settings)


def _through_env(name: str, arguments: list[str], settings: dict[str, str]) -> _Hooked:
    script = os.path.join(_SCRIPTS, name)
    # ENV is expanded, so the path itself, which may hold a dollar sign, goes in a variable.
    return _Hooked(arguments, script, ("ENV", "${_SHIMUX_SCRIPT}"), settings | {"_SHIMUX_SCRIPT": script})


def _is_apples_bash(program: str, env: Mapping[str, str]) -> bool:
    """The bash that macOS ships ignores ENV."""
    return first_on_path(program, env) == "/bin/bash"


def _only_flags(arguments: list[str], letters: str, long_flags: tuple[str, ...]) -> bool:
    return all(word in long_flags or (word[:1] == "-" and not word[1:].strip(letters)) for word in arguments)


def has_hook_arguments(argv: list[str]) -> bool:
    """Whether this is the command line of a bash or fish that `with_hooks` started."""
    return argv[1:2] == ["--posix"] or _FISH_START in argv
