"""Keeping the secrets in a command's arguments out of the record.

A withheld part is written as NUL, the name of the variable that had that value if one did, and NUL. No argument can
hold a NUL itself.
"""

import os
import re
from collections.abc import Mapping, Sequence

_NAMES = r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?<![a-z])(?:pass|auth|cookie)|(?:api|[a-z][_-])key)"
_SECRET_VARIABLE = re.compile(rf"{_NAMES}(?![a-z])|_pwd$", re.IGNORECASE)
_SECRET_FLAG = re.compile(rf"--?(?!no-)[\w-]*{_NAMES}", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=-][\w+=/-]{15,}")
_VALUE = r"""("[^"]+"|'[^']+'|[^\s"'&;|]+)"""
_LITERALS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:bearer|authorization: *(?:basic|token)) +" + _VALUE,
        rf"""{_NAMES}(?:=|"?: *)(?!//){_VALUE}""",
        rf"(?:^|\s)--?(?!no-)[\w-]{{0,40}}{_NAMES} +(?!-){_VALUE}",
        r"://[^\s/:@]*:([^\s/@]+)@",
        r"\b(?:curl\b.{0,999}?\s(?:-u|--user)[ =]?[^\s:]+:|(?:mysql|mariadb)\w*\b.{0,999}?\s(?-i:-p)|sshpass +-p *)"
        + _VALUE,
        r"\b((?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|(?-i:AKIA|eyJ))[\w.-]{16,})",
    )
)
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z0-9]{16,}")
"""What no word or name has: so long a run of both letters and digits."""
_PUBLIC_VARIABLE = re.compile(
    r"USER|LOGNAME|HOST(NAME)?|(COLOR)?TERM|LANG(UAGE)?|EDITOR|VISUAL|\w*PAGER|BROWSER|SHELL|DESKTOP_SESSION"
    r"|(LC|XDG|SUDO|SHIMUX|CONDA|VIRTUAL_ENV|npm_(lifecycle|package))_\w*"
)
_WITHHELD = re.compile("\0([^\0]*)\0")
_SHORTEST = 4
_SHORTEST_OF_ANY_VARIABLE = 6


def found_in(words: Sequence[str], env: Mapping[str, str], directory: str = "/") -> dict[str, str]:
    """Each secret, with the name of the variable that has it, or with nothing."""
    line = " ".join(words)
    literals = [match[1].strip("\"'") for pattern in _LITERALS for match in pattern.finditer(line)]
    for before, word in zip(["", *words], words, strict=False):
        name, _, value = word.partition("=")
        if _SECRET_FLAG.fullmatch(before) and not word.startswith("-"):
            literals.append(word)
        elif len(words) > 1 and before != "-c" and _SECRET_FLAG.fullmatch("-" + name):
            literals.append(value)
        for part in re.split(r"""[\s"'=;&|]+""", word):
            if _TOKEN.search(part) and not os.path.lexists(os.path.join(directory, part)):
                # The rest of a word may be the rest of the key, but a path or address tells what the command is about.
                literals += _TOKEN.findall(part) if part.startswith(("/", ".", "~")) or ":" in part else [part]
    # A reference to a variable or a file is not the secret itself.
    found = {text: "" for text in literals if len(text) >= _SHORTEST and not text.startswith(("$", "/", "./", "~/"))}
    for name, value in env.items():
        if len(value) < _SHORTEST or value not in line or value.startswith("/"):
            continue
        if _SECRET_VARIABLE.search(name) or _RANDOM.fullmatch(value) or any(secret in value for secret in found):
            found[value] = name
        elif _may_be_expanded(name, value, line):
            found.setdefault(value, name)
    return found


def _may_be_expanded(name: str, value: str, line: str) -> bool:
    """Whatever a variable is called, its value among the arguments may be a secret."""
    if len(value) < _SHORTEST_OF_ANY_VARIABLE or _PUBLIC_VARIABLE.fullmatch(name):
        return False
    return re.search(rf"(?:(?<=[\s\"'=:@])|(?<=\s-\w)){re.escape(value)}(?![\w./-])", line) is not None


def withhold(words: Sequence[str], secrets: Mapping[str, str]) -> list[str]:
    if not secrets:
        return list(words)
    pattern = re.compile("|".join(map(_pattern, sorted(secrets, key=len, reverse=True))))
    return [pattern.sub(lambda match: f"\0{secrets[match[0]]}\0", word) for word in words]


def _pattern(secret: str) -> str:
    """A short one would be found inside other words."""
    return re.escape(secret) if len(secret) >= _SHORTEST else rf"(?<![^\s=]){re.escape(secret)}(?!\S)"


def has_gaps(words: Sequence[str]) -> bool:
    return any("\0" in word for word in words)


def filled(words: Sequence[str], env: Mapping[str, str]) -> list[str] | None:
    """With the withheld parts taken from `env`; None if it lacks one."""
    if not all(name and env.get(name) for word in words for name in _WITHHELD.findall(word)):
        return None
    return [_WITHHELD.sub(lambda match: env[match[1]], word) for word in words]


def shown(words: Sequence[str]) -> list[str]:
    return [_WITHHELD.sub(lambda match: f"${{{match[1]}}}" if match[1] else "<withheld>", word) for word in words]
