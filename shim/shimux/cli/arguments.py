"""An operation's request as command-line words: the parser made from its fields."""

import argparse
import dataclasses
import functools
import itertools
import re
import types
from collections.abc import Iterator
from typing import Any, Literal, NoReturn, Union, get_args, get_origin

from shimux.operations.declare import CliSyntax, parse_duration
from shimux.operations.registry import AnyOperation
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

# No argument can hold a NUL, so one in front keeps argparse from reading a word as a flag.
_AS_TEXT = "\0"
_FLAG_SHAPED = re.compile(r"-[A-Za-z][\w.-]*|--[A-Za-z][\w-]*(=.*)?", re.DOTALL)


@dataclasses.dataclass(frozen=True)
class Parameter:
    """A request field that has a command-line syntax."""

    name: str
    help: str
    syntax: CliSyntax
    type: Any
    """Without `| None`."""
    default: Any

    @property
    def required(self) -> bool:
        return self.default is dataclasses.MISSING

    @property
    def flags(self) -> tuple[str, ...]:
        if any(flag.startswith("--") for flag in self.syntax.flags):
            return self.syntax.flags
        return (*self.syntax.flags, "--" + self.name.replace("_", "-"))

    @property
    def is_switch(self) -> bool:
        return self.type is bool

    @property
    def repeats(self) -> bool:
        return get_origin(self.type) in (list, dict)

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def metavar(self) -> str:
        if self.syntax.metavar:
            return self.syntax.metavar
        if self.syntax.duration:
            return "DURATION"
        return "K=V" if get_origin(self.type) is dict else "|".join(self.choices) or self.name.upper()

    def value_of(self, word: str) -> Any:
        word = word.removeprefix(_AS_TEXT)
        label = self.metavar if self.syntax.positional else self.flags[-1]
        if self.syntax.duration:
            return parse_duration(word)
        if self.choices and word not in self.choices:
            raise ShimuxError(ErrorCode.USAGE, f"{label}: {word!r} is not one of {', '.join(self.choices)}")
        if get_origin(self.type) is dict:
            key, equals, value = word.partition("=")
            if not key or not equals:
                raise ShimuxError(ErrorCode.USAGE, f"{label} takes K=V, not {word!r}")
            return key, value
        if self.type in (int, float):
            try:
                return self.type(word)
            except ValueError:
                kind = "whole number" if self.type is int else "number"
                raise ShimuxError(ErrorCode.USAGE, f"{label}: {word!r} is not a {kind}") from None
        return word


def parameters(operation: AnyOperation) -> Iterator[Parameter]:
    request_type: Any = operation.request_type
    hints = codec.field_types(request_type)
    for field in dataclasses.fields(request_type):
        if syntax := field.metadata.get("syntax"):
            hint = hints[field.name]
            if get_origin(hint) in (types.UnionType, Union):
                hint = get_args(hint)[0]
            default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
            yield Parameter(field.name, field.metadata["description"], syntax, hint, default)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ShimuxError(ErrorCode.USAGE, message.replace(_AS_TEXT, ""))


class RequestParser:
    """Flags may stand anywhere before `--`; the other words fill the positional fields in order."""

    def __init__(self, operation: AnyOperation) -> None:
        self._operation = operation
        self._parameters = list(parameters(operation))
        self._flags = _Parser(add_help=False, allow_abbrev=False)
        self._flags.add_argument("--json", action="store_true")
        self._flags.add_argument("-h", "--help", action="store_true")
        for parameter in self._parameters:
            if not parameter.syntax.positional:
                self._flags.add_argument(
                    *parameter.flags, dest=parameter.name, default=argparse.SUPPRESS, **_action(parameter)
                )

    def parse(self, words: list[str]) -> tuple[Any, bool]:
        """The request, or None if help was asked for, and whether `--json` was given."""
        end = words.index("--") if "--" in words else len(words)
        greedy = {flag for parameter in self._parameters if parameter.syntax.takes_flags for flag in parameter.flags}
        before = [
            word if word[:1] != "-" or (_FLAG_SHAPED.fullmatch(word) and last not in greedy) else _AS_TEXT + word
            for last, word in itertools.pairwise(["", *words[:end]])
        ]
        found, rest = self._flags.parse_known_args(before)
        values = vars(found)
        as_json = values.pop("json")
        if values.pop("help"):
            return None, as_json
        if unknown := next((word for word in rest if word.startswith("-")), None):
            if (name := unknown.partition("=")[0]) in ("--host", "--instance", "--socket"):
                raise ShimuxError(
                    ErrorCode.USAGE, f"{name} goes before the verb; if it is meant for a program, after --"
                )
            raise ShimuxError(ErrorCode.USAGE, f"unknown option {unknown}; text that starts with - goes after --")
        self._fill_positionals(values, rest + words[end + 1 :])
        for parameter in self._parameters:
            if parameter.name not in values:
                if parameter.required:
                    name = parameter.metavar if parameter.syntax.positional else parameter.flags[-1]
                    raise ShimuxError(ErrorCode.USAGE, f"{name} is missing")
            elif get_origin(parameter.type) is dict:
                values[parameter.name] = dict(values[parameter.name])
        return self._operation.request_type(**values), as_json

    def _fill_positionals(self, values: dict[str, Any], words: list[str]) -> None:
        positionals = [parameter for parameter in self._parameters if parameter.syntax.positional]
        for index, parameter in enumerate(positionals):
            spare = len(words) - sum(later.required for later in positionals[index + 1 :])
            if words and (spare > 0 or parameter.required):
                count = max(spare, 1) if parameter.repeats else 1
                taken, words = [parameter.value_of(word) for word in words[:count]], words[count:]
                values[parameter.name] = taken if parameter.repeats else taken[0]
        if words:
            extra = words[0].removeprefix(_AS_TEXT)
            raise ShimuxError(ErrorCode.USAGE, f"unexpected argument {extra!r}; quote text that has spaces")


def _action(parameter: Parameter) -> dict[str, Any]:
    if parameter.is_switch:
        return {"action": "store_true"}
    if parameter.syntax.const is not None:
        return {"type": parameter.value_of, "nargs": "?", "const": parameter.syntax.const}
    return {"type": parameter.value_of, "action": "append" if parameter.repeats else "store"}


@functools.cache
def parser_for(operation: AnyOperation) -> RequestParser:
    return RequestParser(operation)
