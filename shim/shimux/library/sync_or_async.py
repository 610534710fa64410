"""Methods that are written once, as coroutines, and block or are awaited according to the object that has them."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

from shimux.api.caller import complete

P = ParamSpec("P")
R = TypeVar("R")


class Blocking:
    """Its `sync_or_async` methods return their result."""


class Awaiting:
    """Its `sync_or_async` methods are coroutines."""


class sync_or_async(Generic[P, R]):
    """Decorates a coroutine method, which then blocks on a Blocking object and is awaited on an Awaiting one."""

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]) -> None:
        @functools.wraps(method)
        def blocking(instance: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
            __tracebackhide__ = True
            return complete(method(instance, *args, **kwargs))

        self._awaiting, self._blocking = method, blocking
        self.__doc__ = method.__doc__

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Blocking, owner: type) -> Callable[P, R]: ...
    @overload
    def __get__(self, instance: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, R]]: ...
    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        return (self._blocking if isinstance(instance, Blocking) else self._awaiting).__get__(instance)
