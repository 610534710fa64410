"""Keeping the secrets in a command's arguments out of the record. No I/O.

A withheld part is written as NUL, the name of the variable that had that value if one did, and NUL. No argument can
hold a NUL itself.
"""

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
_WITHHELD = re.compile("\0([^\0]*)\0")
_SHORTEST = 4


def found_in(words: Sequence[str], env: Mapping[str, str]) -> dict[str, str]:
    """Each secret, with the name of the variable that has it, or with nothing."""
    line = " ".join(words)
    literals = [match[1].strip("\"'") for pattern in _LITERALS for match in pattern.finditer(line)]
    for before, word in zip(["", *words], words, strict=False):
        name, _, value = word.partition("=")
        if _SECRET_FLAG.fullmatch(before) and not word.startswith("-"):
            literals.append(word)
        elif len(words) > 1 and before != "-c" and _SECRET_FLAG.fullmatch("-" + name):
            literals.append(value)
    # A reference to a variable or a file is not the secret itself.
    found = {text: "" for text in literals if len(text) >= _SHORTEST and not text.startswith(("$", "/", "./", "~/"))}
    for name, value in env.items():
        if len(value) < _SHORTEST or value not in line or value.startswith("/"):
            continue
        if _SECRET_VARIABLE.search(name) or _RANDOM.fullmatch(value) or any(secret in value for secret in found):
            found[value] = name
    return found


def withhold(words: Sequence[str], secrets: Mapping[str, str]) -> list[str]:
    if not secrets:
        return list(words)
    pattern = re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))
    return [pattern.sub(lambda match: f"\0{secrets[match[0]]}\0", word) for word in words]


def has_gaps(words: Sequence[str]) -> bool:
    return any("\0" in word for word in words)


def filled(words: Sequence[str], env: Mapping[str, str]) -> list[str] | None:
    """With the withheld parts taken from `env`; None if it lacks one."""
    if not all(name and env.get(name) for word in words for name in _WITHHELD.findall(word)):
        return None
    return [_WITHHELD.sub(lambda match: env[match[1]], word) for word in words]


def shown(words: Sequence[str]) -> list[str]:
    return [_WITHHELD.sub(lambda match: f"${{{match[1]}}}" if match[1] else "<withheld>", word) for word in words]
