"""Typed values to JSON and back, for stored state and for the api.

Encoding looks at the value; decoding follows the type hint and checks the data against it. A dataclass field that
the data lacks keeps its default, which is how state written by an older release opens in a newer one.
"""

import binascii
import dataclasses
import functools
import json
import sys
import types
import typing
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, Literal, TypeVar, overload

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.records import dataclass

T = TypeVar("T")


class Referenced:
    """A value that is written as its `id` when another value holds it."""

    __slots__ = ()
    id: Any


Resolver = Callable[[type[Referenced], Any], Referenced]


class Mismatch(ShimuxError):
    """The data does not have the shape of the type."""

    def __init__(self, message: str) -> None:
        super().__init__(ErrorCode.USAGE, message)


@functools.cache
def field_names(cls: type) -> tuple[str, ...]:
    """The fields of a dataclass that are encoded: all but those marked transient."""
    return tuple(field.name for field in dataclasses.fields(cls) if not field.metadata.get("transient"))


@functools.cache
def field_types(cls: type) -> dict[str, Any]:
    """Hints are evaluated one by one, so a transient field may name a type imported only for checking."""
    hints: dict[str, Any] = {}
    for name in field_names(cls):
        owner = next(base for base in cls.__mro__ if name in getattr(base, "__annotations__", ()))
        holder = types.SimpleNamespace(__annotations__={name: owner.__annotations__[name]})
        hints |= typing.get_type_hints(holder, vars(sys.modules[owner.__module__]))
    return hints


def fields_of(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in field_names(value.__class__)}


def _plain(value: Any) -> Any:
    if isinstance(value, Referenced):
        return value.id
    if dataclasses.is_dataclass(value):
        return fields_of(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, bytes | bytearray):
        return binascii.b2a_base64(value, newline=False).decode()
    if isinstance(value, set | frozenset | deque):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


# ASCII output carries the lone surrogates that stand for undecodable bytes.
dumps: Callable[[Any], str] = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode


def to_json(value: Any) -> Any:
    """The value as lists, dicts and scalars."""
    return json.loads(dumps(value))


@overload
def from_json(hint: type[T], data: Any, resolve: Resolver | None = None, *, strict: bool = False) -> T: ...
@overload
def from_json(hint: object, data: Any, resolve: Resolver | None = None, *, strict: bool = False) -> Any: ...
def from_json(hint: object, data: Any, resolve: Resolver | None = None, *, strict: bool = False) -> Any:
    """Builds a value of type `hint`. With `strict`, a key that no field has is an error; without, it is ignored."""
    return _Decoder(resolve, strict).decode(hint, data, "value")


@dataclass
class _Decoder:
    resolve: Resolver | None
    strict: bool

    def decode(self, hint: Any, data: Any, where: str) -> Any:
        if hint is type(data) or hint is Any or hint is object or (hint is None and data is None):
            return data
        if origin := typing.get_origin(hint):
            return self._generic(origin, typing.get_args(hint), data, where)
        if hasattr(hint, "__supertype__"):
            return self.decode(hint.__supertype__, data, where)
        if hint is float and type(data) is int:
            return float(data)
        if hint is int and type(data) is float and data.is_integer():
            return int(data)
        if isinstance(hint, type) and data is not None:
            return self._instance(hint, data, where)
        raise _mismatch(where, getattr(hint, "__name__", "null"), data)

    def _generic(self, origin: Any, arguments: tuple[Any, ...], data: Any, where: str) -> Any:
        if origin is Literal:
            if data in arguments:
                return data
            raise _mismatch(where, "one of " + ", ".join(map(json.dumps, arguments)), data)
        if origin is types.UnionType or origin is typing.Union:
            return self._union(arguments, data, where)
        if issubclass(origin, Mapping):
            if not isinstance(data, dict):
                raise _mismatch(where, "an object", data)
            key_hint, value_hint = arguments
            numeric = isinstance(key_hint, type) and issubclass(key_hint, int | Referenced)
            return {
                self.decode(key_hint, int(key) if numeric else key, where): self.decode(value_hint, item, where)
                for key, item in data.items()
            }
        if not isinstance(data, list):
            raise _mismatch(where, "an array", data)
        if origin is tuple and arguments[-1] is not Ellipsis:
            if len(data) != len(arguments):
                raise _mismatch(where, f"an array of {len(arguments)}", data)
            return tuple(self.decode(hint, item, where) for hint, item in zip(arguments, data, strict=True))
        return (list if origin is Sequence else origin)(self.decode(arguments[0], item, where) for item in data)

    def _union(self, members: tuple[Any, ...], data: Any, where: str) -> Any:
        if type(data) in members:
            return data
        failures = []
        for member in members:
            try:
                return self.decode(member, data, where)
            except Mismatch as failure:
                failures.append(failure)
        raise failures[0]

    def _instance(self, cls: type, data: Any, where: str) -> Any:
        if issubclass(cls, Referenced) and self.resolve:
            return self.resolve(cls, data)
        if dataclasses.is_dataclass(cls) and isinstance(data, dict):
            return self._dataclass(cls, data)
        if issubclass(cls, tuple) and isinstance(data, list):
            hints = typing.get_type_hints(cls).values()
            return cls(*(self.decode(hint, item, where) for hint, item in zip(hints, data, strict=False)))
        try:
            if issubclass(cls, Enum):
                return cls(data)
            if cls in (bytes, bytearray) and isinstance(data, str):
                return cls(binascii.a2b_base64(data))
        except ValueError as error:
            raise Mismatch(f"{where}: {error}") from None
        raise _mismatch(where, cls.__name__, data)

    def _dataclass(self, cls: type, data: dict[str, Any]) -> Any:
        hints = field_types(cls)
        if self.strict and (unknown := data.keys() - hints.keys()):
            raise Mismatch(f"unknown field {min(unknown)!r}; the fields are: {', '.join(hints) or 'none'}")
        for field in dataclasses.fields(cls):
            if field.name not in data and field.default is field.default_factory is dataclasses.MISSING:
                raise Mismatch(f"{field.name} is required")
        return cls(**{name: self.decode(hints[name], item, name) for name, item in data.items() if name in hints})


def _mismatch(where: str, wanted: str, data: Any) -> Mismatch:
    return Mismatch(f"{where}: expected {wanted}, got {json.dumps(data)[:60]}")
