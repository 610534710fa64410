"""`dataclass` and `NamedTuple` for the modules that every server loads.

The standard library compiles source for each such class as it is defined, which would be a fifth of a server's start.
These make the same classes without compiling. To a type checker they are the standard ones.
"""

import collections
import dataclasses
import reprlib
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

_MISSING: Any = dataclasses.MISSING


def _dataclass(cls: Any = None, /, *, eq: bool = True, repr: bool = True, frozen: bool = False) -> Any:
    """Its instances take a few microseconds longer to make. It has no `InitVar`, `kw_only` or `slots`."""
    if cls is None:
        return lambda cls: _dataclass(cls, eq=eq, repr=repr, frozen=frozen)
    # For a class without a docstring, `dataclass` works out a signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    fields = dataclasses.fields(dataclasses.dataclass(cls, init=False, repr=False, eq=False))
    methods: dict[str, object] = {"__init__": _initializer(cls, fields)}
    if repr:
        methods["__repr__"] = _describe
    if eq:
        key = attrgetter("__class__", *(field.name for field in fields if field.compare))
        methods["__eq__"] = lambda self, other: key(self) == key(other) if type(other) is type(self) else NotImplemented
        methods["__hash__"] = (lambda self: hash(key(self))) if frozen else None
    if frozen:
        methods["__setattr__"] = methods["__delattr__"] = _refuse_change
    for name, method in methods.items():
        if name not in vars(cls):
            setattr(cls, name, method)
    return cls


def _initializer(cls: type, fields: tuple[dataclasses.Field[Any], ...]) -> Callable[..., None]:
    parameters = dict.fromkeys(field.name for field in fields if field.init)
    sources: list[tuple[str, Any, Any]] = [(field.name, field.default, field.default_factory) for field in fields]
    post_init = hasattr(cls, "__post_init__")

    def __init__(self: Any, /, *values: object, **named: object) -> None:
        given = dict(zip(parameters, values, strict=False), **named)
        if len(given) != len(values) + len(named) or not named.keys() <= parameters.keys():
            raise TypeError(f"{cls.__name__} takes each of these at most once: {', '.join(parameters)}")
        for name, default, factory in sources:
            if name in given:
                object.__setattr__(self, name, given[name])
            elif default is not _MISSING or factory is not _MISSING:
                object.__setattr__(self, name, default if factory is _MISSING else factory())
            elif name in parameters:
                raise TypeError(f"{cls.__name__} needs {name}")
        if post_init:
            self.__post_init__()

    return __init__


@reprlib.recursive_repr()
def _describe(self: Any) -> str:
    shown = (f"{field.name}={getattr(self, field.name)!r}" for field in dataclasses.fields(self) if field.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse_change(self: object, name: str, *_: object) -> None:
    raise dataclasses.FrozenInstanceError(f"cannot change field {name!r}")


class _NamedTuple(tuple[Any, ...]):
    """A subclass gets its constructor and accessors from `collections.namedtuple` when it is first instantiated."""

    __slots__ = ()
    if TYPE_CHECKING:
        _fields: tuple[str, ...]
        _field_defaults: dict[str, object]

    def __new__(cls, /, *values: object, **named: object) -> Any:
        model: Any = collections.namedtuple(cls.__name__, cls._fields, defaults=cls._field_defaults.values())  # type: ignore[misc]
        # The constructor comes last, so that no other thread makes an instance without accessors.
        for name in (*cls._fields, "__new__"):
            setattr(cls, name, vars(model)[name])
        return cls(*values, **named)

    @classmethod
    def _make(cls, values: Any) -> Any:
        return cls(*values)

    def _replace(self, /, **changes: object) -> Any:
        result = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {min(changes)}")
        return result

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


class _NamedTupleType(type):
    """Finds a class's fields, and leaves its instances without a `__dict__`."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        made: Any = super().__new__(cls, name, bases, {**namespace, "__slots__": ()})
        made._fields = made.__match_args__ = tuple(made.__annotations__)  # type: ignore[misc]
        made._field_defaults = {field: namespace[field] for field in made._fields if field in namespace}
        return made


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
    from typing import NamedTuple as NamedTuple
else:
    dataclass = _dataclass
    NamedTuple = _NamedTupleType("NamedTuple", (_NamedTuple,), {})
