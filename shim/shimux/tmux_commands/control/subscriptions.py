"""Formats that a control client watches (`refresh-client -B`)."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator

from shimux.state.client import Client
from shimux.tmux_commands.control.stored import Stored, Subscription
from shimux_core.model import Session, Target

_INTERVAL_SECONDS = 1.0


def _places(subject: str, session: Session) -> Iterator[tuple[str, Target]]:
    """Each with the words that name it in a notification."""
    if not subject.startswith(("%", "@")):
        yield f"${session.id} - - -", Target.of_session(session)
        return
    for link in session.links:
        start = f"${session.id} @{link.window.id} {link.index}"
        if subject in ("@*", f"@{link.window.id}"):
            yield f"{start} -", Target.of_link(link)
        for pane in link.window.panes:
            if subject in ("%*", f"%{pane.id}"):
                yield f"{start} %{pane.id}", Target(link, pane)


class Subscriptions:
    """One control client's watched formats, each reported when its value changes."""

    def __init__(self, client: Client, stored: Stored, notify: Callable[[str], None]) -> None:
        self._client, self._notify = client, notify
        self._by_name: dict[str, Subscription] = stored.progress.subscriptions
        self._timer: asyncio.TimerHandle | None = None
        self._schedule()

    def change(self, argument: str) -> None:
        """`name:subject:format` subscribes, and `name` alone ends that."""
        name, *rest = argument.split(":", 2)
        if len(rest) == 2:
            self._by_name[name] = Subscription(rest[0], rest[1])
        elif not rest:
            self._by_name.pop(name, None)
        self._schedule()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _schedule(self) -> None:
        if self._by_name and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(_INTERVAL_SECONDS, self._check)

    def _check(self) -> None:
        self._timer = None
        self._schedule()
        if (session := self._client.session) is None:
            return
        for name, subscription in sorted(self._by_name.items()):
            before = subscription.values
            places = _places(subscription.subject, session)
            subscription.values = {at: self._client.expand(subscription.template, target) for at, target in places}
            for place, value in subscription.values.items():
                if before.get(place) != value:
                    self._notify(f"%subscription-changed {name} {place} : {value}")
