"""Messages and help are written for the command line. This puts their verbs and flags as tools and fields."""

import contextlib
import dataclasses
import functools
import json
import re
import shlex
from typing import Any

from shimux.operations import registry
from shimux.operations.registry import AnyOperation

NOT_FOR_TOOLS = ("stdin", "follow", "detach", "names", "reader")
"""Fields that only the command line has a use for."""
_TOOL_FOR = {"new": "start", "run": "start", "type": "send", "press": "send", "send": "send"} | {
    name: name for name in ("exec", "wait", "capture", "read", "screenshot", "ls", "kill")
}
_RENAMED = {"type": {"keys": "as_keys"}}
"""Fields that the `send` tool has under another name."""
_PART = re.compile(
    r"""(?<!\w)'[^'\n]*'|"[^"\n]*"|running `[^`]*`|`(?P<line>[^`\n]+)`"""
    r"|(?<![\w/.-])(?P<flag>--[a-z][a-z-]*|-[a-z]\b)(?: PATTERN)?|\b(?P<word>TARGET|PATTERN|COMMAND)\b"
)
"""Quoted text and a running command are the caller's own, and are matched only to be left alone."""


def in_tool_terms(text: str, operation: AnyOperation | None) -> str:
    """`operation` is the one whose flags the text mentions."""

    def reword(match: re.Match[str]) -> str:
        if line := match["line"]:
            return _as_call(line, operation) or match[0]
        if flag := match["flag"]:
            return _field_for(flag, operation) or match[0]
        return match[0].lower() if match["word"] else match[0]

    advice, heading, screen = text.partition("\n--- screen ---")
    return _PART.sub(reword, advice).replace("`send` or `send`", "`send`") + heading + screen


def _as_call(line: str, mentioned_by: AnyOperation | None) -> str | None:
    words = line.split()
    with contextlib.suppress(ValueError):
        words = shlex.split(line)
    words = words[words[:1] == ["shimux"] :]
    if len(words) == 1 and (field := _field_for(words[0], mentioned_by)):
        return f"`{field}`"
    operation = registry.find(".".join(words[:2])) or registry.find(words[0]) if words else None
    if operation is None:
        return None
    arguments = _arguments(operation, words[len(operation.words) :])
    if operation.name not in _TOOL_FOR:
        return f"`call {json.dumps({'operation': operation.name} | ({'input': arguments} if arguments else {}))}`"
    renamed = _RENAMED.get(operation.name, {})
    arguments = {renamed.get(name, name): value for name, value in arguments.items() if name not in NOT_FOR_TOOLS}
    shown = f" {json.dumps(arguments, ensure_ascii=False)}" if arguments else ""
    return f"`{_TOOL_FOR[operation.name]}{shown}`"


def _arguments(operation: AnyOperation, words: list[str]) -> dict[str, Any]:
    """Advice may be partial and hold placeholders, so the command line's own parser would refuse it."""
    fields = {field.name: field for field in dataclasses.fields(operation.request_type)}
    positional = [name for name, field in fields.items() if (one := field.metadata.get("syntax")) and one.positional]
    if operation.name == "press" and len(words) == 1:
        positional.remove("target")
    arguments: dict[str, Any] = {}
    rest = iter(word for word in words if word != "--")
    for word in rest:
        if name := _flags(operation).get(word):
            arguments[name] = fields[name].default is False or next(rest, "...")
        elif positional and not str(fields[positional[0]].type).startswith("list"):
            arguments[positional.pop(0)] = word
        elif positional:
            arguments.setdefault(positional[0], []).append(word)
    return arguments


def _field_for(flag: str, operation: AnyOperation | None) -> str | None:
    """A message may also name a long flag of the verb that it advises."""
    if operation and (name := _flags(operation).get(flag)):
        return name
    others = (_flags(one) for name in _TOOL_FOR if flag.startswith("--") and (one := registry.find(name)))
    return next((flags[flag] for flags in others if flag in flags), None)


@functools.cache
def _flags(operation: AnyOperation) -> dict[str, str]:
    """The field that each flag sets."""
    return {
        flag: field.name
        for field in dataclasses.fields(operation.request_type)
        if (syntax := field.metadata.get("syntax")) and not syntax.positional
        for flag in (*syntax.flags, "--" + field.name.replace("_", "-"))
    }
