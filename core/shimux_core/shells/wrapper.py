"""The shell code that runs one script of `exec` between marks, and the short line that has a shell run that code.

No hook is needed. A shell on this machine sources the code from a file. Any other reads it from its terminal, which
gets it once the shell has printed a `ready` mark. Either way no line editor or history file sees the script.
"""

import functools
import os
import re
import shlex
from typing import NamedTuple

_SCRIPTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "scripts")
_PAGERS = ("PAGER", "GIT_PAGER", "MANPAGER", "SYSTEMD_PAGER", "GH_PAGER", "AWS_PAGER", "BAT_PAGER", "PSQL_PAGER")
_LINE_BYTES = 900
"""Fits the shortest limit that a kernel puts on a line."""
_SHOWN_CHARACTERS, _SHOWN_LINES = 400, 10
_NAMES_ERREXIT = re.compile(r"\bset\s[^\n;&|]*?(?<!\S)-[a-zA-Z]*e|(?i:err_?exit)")
_BECOMES_A_SHELL = re.compile(r"""\bexec\s+["']?(?:\S*sh|\$\{?(?:SHELL|0))\b""")
_USES_JOBS = re.compile(r"(?<![&<>|])&(?![&>])|%[1-9%+-]|\b(?:fg|bg|coproc|exec|set\s+[-+]m)\b")
_SOURCES = re.compile(r"""(?m)(?:^|[;&|({]|\b(?:then|else|do|if)\s)[ \t]*\\?(?:\.|source)[ \t]+([^\s;&|)]+)""")
_PLAIN_WORD = re.compile(r"""(?:[\w./~+-]|\$\w++|\$\{\w+\}|'[^']*'|"(?:[\w./+-]|\$\w++|\$\{\w+\})*")++""")
"""Expanding it runs nothing and cannot fail."""
_TIDY_FIRST = 'if [ "${__shimux_x_tag-}" ]; then __shimux_x_finish 130 && \\:; __shimux_x_before=130; fi'
"""A script that was interrupted may have had no chance to."""


class Script(NamedTuple):
    """A script, and how it is to be run."""

    text: str
    tag: str
    """The token and serial of its marks."""
    cwd: str
    no_stdin: bool


def sourcing_line(path: str, shell: str) -> str:
    # A busy fish without hooks can miss the Ctrl-C that was to clear its line, which then follows this one.
    return f" source {_fish_quote(path)} #" if shell == "fish" else f" \\. {shlex.quote(path)}"


def reading_line(tag: str) -> str:
    ready = f"printf '\\033]133;S;shimux={tag};guest=1;at=ready\\007' >/dev/tty"
    read = 'while IFS= read -r l&&[ "$l" ];do printf "$l";done'
    # Not `(exit N)`, at which zsh runs its exit hooks and writes its history file.
    return f' eval "$(echo "(_s()(return $?);_s)&&:";stty -echo;{ready};{read};stty echo)"'


def as_typed_lines(code: str) -> bytes:
    """What `reading_line` reads: formats for printf, in plain ASCII, so that no terminal takes any of it for a key."""
    lines = re.findall(rf"(?:\\...|.){{1,{_LINE_BYTES // 4}}}", _format(code))
    return "".join([line + "\n" for line in lines]).encode() + b"\n"


def posix_code(script: Script, hint: str, *, far: bool = False) -> str:
    """`hint` is a part of the typed line, by which it is found in the history. A `far` shell gets no signal."""
    values = _values(script) | {
        "hint": hint,
        "env": " ".join([f"{name}=cat" for name in _pagers(script.text)]),
        "pagers": " ".join(_pagers(script.text)),
        "strict": "1" if _NAMES_ERREXIT.search(script.text) else "",
        "far": "1" if far else "",
        "jobs": "1" if _USES_JOBS.search(script.text) else "",
        "sourced": " ".join([word if _PLAIN_WORD.fullmatch(word) else "''" for word in _SOURCES.findall(script.text)]),
        **{shell: _source(f"run.{shell}") for shell in ("bash", "zsh", "dash", "ksh")},
    }
    assignments = "".join([f"__shimux_x_{name}={shlex.quote(value)}\n" for name, value in values.items()])
    code = _source("run.sh").replace("VARIABLES\n", assignments, 1)
    # In braces, so that nothing runs if the end is missing.
    return f"{{ __shimux_x_before=$?\n{_TIDY_FIRST}\n{code}}}\n"


def fish_code(script: Script) -> str:
    assignments = [f"set -g __shimux_x_{name} {_fish_quote(value)}\n" for name, value in _values(script).items()]
    pagers = [f"set -lx {name} cat\n" for name in _pagers(script.text)]
    return "".join(["set -g __shimux_x_before $status\n", *assignments, *pagers, _source("run.fish")])


def shown(text: str) -> list[str]:
    """The lines of a script that a person sees, each behind a `> `, by which a wait knows them for an echo."""
    start = "\n".join(text[:_SHOWN_CHARACTERS].expandtabs().split("\n")[:_SHOWN_LINES])
    if len(text) > _SHOWN_CHARACTERS or text.count("\n") >= _SHOWN_LINES:
        start += "..."
    return ["".join([c if c.isprintable() else "?" for c in line]) for line in start.split("\n")]


def _values(script: Script) -> dict[str, str]:
    lines = "".join([f"> {line}\n" for line in shown(script.text)])
    directory = "".join([c if c.isalnum() or c in "/._-" else _percent(c) for c in script.cwd])
    return {
        "script": script.text,
        "tag": script.tag,
        "begin": _format(f"{lines}\x1b]133;C;shimux={script.tag};guest=1;cwd={directory}\a"),
        "stdin": "</dev/null" if script.no_stdin else "",
    }


def _pagers(text: str) -> list[str]:
    """The variables to set for the script. One that it sets itself must stay set, and a new shell is a person's too."""
    if _BECOMES_A_SHELL.search(text):
        return []
    changes = r"(?m)(?:\b(?:export|unset|set|declare|typeset)\s[^\n;&|]*?\b{0}\b|\b{0}=\S*[ \t]*(?:;|$))"
    return [name for name in _PAGERS if name not in text or not re.search(changes.format(name), text)]


@functools.cache
def _source(name: str) -> str:
    with open(os.path.join(_SCRIPTS, name), encoding="utf-8") as file:
        return "".join([line.lstrip(" ") for line in file if line.strip() and not line.lstrip().startswith("#")])


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _percent(character: str) -> str:
    return "".join([f"%{byte:02X}" for byte in character.encode(errors="surrogateescape")])


def _format(text: str) -> str:
    """The format for printf that prints this text."""
    data = text.encode(errors="surrogateescape").decode("latin-1")
    return data.translate({byte: f"\\{byte:03o}" for byte in range(256) if not 32 <= byte < 127 or byte in b"%\\-~"})
