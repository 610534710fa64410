"""Synchronous publish and subscribe."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Broadcast(Generic[T]):
    """Calls its subscribers in order of subscription. One that raises is logged and does not stop the others."""

    __slots__ = ("_subscribers",)

    def __init__(self) -> None:
        self._subscribers: dict[object, Callable[[T], object]] = {}

    def __bool__(self) -> bool:
        return bool(self._subscribers)

    def subscribe(self, subscriber: Callable[[T], object]) -> Callable[[], None]:
        """Returns the function that ends the subscription."""
        token = object()
        self._subscribers[token] = subscriber

        def unsubscribe() -> None:
            self._subscribers.pop(token, None)

        return unsubscribe

    def emit(self, value: T) -> None:
        for token, subscriber in list(self._subscribers.items()):
            if token in self._subscribers:
                try:
                    subscriber(value)
                except Exception:
                    logging.exception("a subscriber failed")
