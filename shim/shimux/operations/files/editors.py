"""Which editor to run, and how to tell it where to open a file. No I/O but looking for programs."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import first_on_path

_VARIABLES = ("SHIMUX_EDITOR", "VISUAL", "EDITOR")
_USUAL_EDITORS = ("editor", "nano", "vi")
_VIMS = ("vim", "nvim", "gvim", "mvim", "vimx")
_SIDE_BY_SIDE = 'diff -y -t -W "$(tput cols)" -- "$1" "$2" 2>&1 | "$3"'


class Place(NamedTuple):
    """A file, and where in it to put the cursor."""

    path: str
    """Absolute, so that no editor takes it for an option."""
    line: int | None = None
    column: int | None = None


class Editor(NamedTuple):
    """An editor's command, and the family that says how it takes a line number."""

    words: list[str]
    family: str
    """The program behind any links, without a variant's suffix: `vim` for an `editor` that leads to vim.basic."""

    def opening(self, places: Sequence[Place]) -> list[str]:
        """The first file opens at its place. Editors disagree on how to give one for each."""
        return [*self.words, *self._at(places[0]), *(place.path for place in places[1:])]

    def _at(self, place: Place) -> list[str]:
        path, line, column = place
        if line is None:
            return [path]
        if self.family in ("hx", "helix", "subl", "zed"):
            return [f"{path}:{line}:{column or 1}"]
        if self.family in ("code", "codium", "cursor"):
            return ["--goto", f"{path}:{line}:{column or 1}"]
        if column and self.family in _VIMS:
            return [f"+call cursor({line},{column})", path]
        if column and self.family == "nano":
            return [f"+{line},{column}", path]
        if column and self.family in ("emacs", "emacsclient", "micro", "kak"):
            return [f"+{line}:{column}", path]
        return [f"+{line}", path]


def choose(env: Mapping[str, str], directory: str, *, from_variables: bool = True) -> Editor:
    for source, words in _candidates(env if from_variables else {}):
        program = first_on_path(words[0], env, directory)
        if _leads_to_shimux([*words, os.path.realpath(program or "")]):
            continue
        if program:
            return Editor(words, os.path.basename(os.path.realpath(program)).replace("-", ".").partition(".")[0])
        if source:
            raise ShimuxError(ErrorCode.NO_SUCH_PROGRAM, f"{source} names an editor that is not installed: {words[0]}")
    raise ShimuxError(ErrorCode.NO_SUCH_PROGRAM, "no editor found; install nano or vi, or set SHIMUX_EDITOR")


def comparing(env: Mapping[str, str], directory: str, left: str, right: str) -> list[str]:
    """The user's editor if it can compare files, else vim, else diff's two columns in a pager."""
    try:
        editor = choose(env, directory)
    except ShimuxError:
        editor = Editor([], "")
    if editor.family in _VIMS:
        return [*editor.words, "-d", left, right]
    if vim := next((name for name in ("vimdiff", "nvim") if first_on_path(name, env, directory)), None):
        return [vim, "-d", left, right]
    pager = next((name for name in ("less", "more") if first_on_path(name, env, directory)), "cat")
    return ["/bin/sh", "-c", _SIDE_BY_SIDE, "diff", left, right, pager]


def _candidates(env: Mapping[str, str]) -> Iterator[tuple[str | None, list[str]]]:
    for variable in _VARIABLES:
        if value := env.get(variable, "").strip():
            try:
                words = [value] if os.path.isabs(value) and os.path.isfile(value) else shlex.split(value)
            except ValueError as error:
                raise ShimuxError(ErrorCode.USAGE, f"{variable} is not a command line: {error}") from None
            if words[0].startswith("~/") and "HOME" in env:
                words[0] = env["HOME"] + words[0][1:]
            yield variable, words
    for name in _USUAL_EDITORS:
        yield None, [name]


def _leads_to_shimux(words: list[str]) -> bool:
    return any(os.path.basename(word) == "shimux" for word in words)
