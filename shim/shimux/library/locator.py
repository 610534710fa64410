"""Locators: parts of a screen that are looked for again each time they are used."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, Literal, Self

from shimux.api.caller import ApiCaller, time_limit
from shimux.library.errors import WaitError, WaitTimeout
from shimux.library.selection import Match, Pattern, Selector, screen_text, select
from shimux.library.settings import settings
from shimux.library.sync_or_async import Awaiting, Blocking, sync_or_async
from shimux.operations.declare import Operation
from shimux.operations.input import mouse
from shimux.operations.output.cells import Cell, CellsRequest, ScreenCells, cells
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

RETRY_SECONDS = 10.0
Button = Literal["left", "middle", "right"]
Check = Callable[[ScreenCells], str | None]
"""Gives what is wrong with a screen, or None."""


def _seconds(timeout: float | None) -> float:
    return next(given for given in (timeout, settings.timeout, RETRY_SECONDS) if given is not None)


class BaseLocator:
    """Text, a row or a region of one terminal. Acting on it waits until it shows in exactly one place."""

    def __init__(self, caller: ApiCaller, target: str, selectors: tuple[Selector, ...] = ()) -> None:
        self._caller, self._target, self._selectors = caller, target, selectors

    def __repr__(self) -> str:
        return ", ".join(map(str, self._selectors)) or "the screen"

    def locate(
        self, text: Pattern | None = None, *, row: int | None = None, region: tuple[int, int, int, int] | None = None
    ) -> Self:
        """The part of this with that text, in that row (-1 is the last) or in that region: x, y, columns, rows."""
        if text == "":
            raise ShimuxError(ErrorCode.USAGE, "the text to locate is empty")
        return self._narrowed(Selector(text, row, region))

    def nth(self, index: int) -> Self:
        """One of several places, counted from 0; -1 is the last."""
        return self._narrowed(Selector(nth=index))

    def _narrowed(self, selector: Selector) -> Self:
        return type(self)(self._caller, self._target, (*self._selectors, selector))

    def matches(self, screen: ScreenCells) -> list[Match]:
        """Its places on that screen."""
        return select(screen, self._selectors)

    def not_unique(self, screen: ScreenCells) -> str | None:
        """Why it does not mean exactly one place."""
        if len(found := self.matches(screen)) < 2:
            return None if found else f"{self!r} is not on the screen"
        places = " ".join(f"{match.cells[0].x},{match.cells[0].y}" for match in found[:10])
        return f"{self!r} shows {len(found)} times, at {places}; narrow it with nth() or a row"

    async def next_screen(self, after: ScreenCells | None = None, timeout: float = 0) -> ScreenCells:
        """The screen, once it differs from `after` or that time has passed."""
        if after is None:
            return await self._caller.perform(cells, CellsRequest(target=self._target))
        return await self._caller.perform(
            cells, CellsRequest(target=self._target, after=after.version, timeout=timeout)
        )

    async def retry(self, check: Check, timeout: float | None) -> tuple[ScreenCells, str | None]:
        """Checks each new screen until one passes, the program has ended or the time is up. Gives the last verdict."""
        limit = _seconds(timeout)
        with time_limit(limit):
            deadline, screen = time.monotonic() + limit, await self.next_screen()
        while problem := check(screen):
            if screen.exit_code is not None:
                return screen, f"{problem}\n(the program ended with status {screen.exit_code})"
            if (left := deadline - time.monotonic()) <= 0:
                return screen, f"{problem}\n(after {limit:g}s)"
            screen = await self.next_screen(screen, left)
        return screen, None

    async def _only(self, timeout: float | None) -> Match:
        screen, problem = await self.retry(self.not_unique, timeout)
        if problem and screen.exit_code is None:
            raise WaitTimeout(ErrorCode.TIMEOUT, problem, screen_text(screen))
        if problem:
            raise WaitError(ErrorCode.EXITED, problem, screen_text(screen), screen.exit_code)
        return self.matches(screen)[0]

    async def _middle(self, timeout: float | None) -> str:
        found = (await self._only(timeout)).cells
        row = [cell for cell in found if cell.y == found[len(found) // 2].y]
        return f"{row[len(row) // 2].x},{row[0].y}"

    async def _act(self, operation: Operation[Any, Any], timeout: float | None, **fields: str) -> None:
        with time_limit(_seconds(timeout)):
            at = await self._middle(timeout)
            await self._caller.perform(operation, operation.request_type(target=self._target, at=at, **fields))

    @sync_or_async
    async def count(self) -> int:
        """How many places it has now."""
        return len(self.matches(await self.next_screen()))

    @sync_or_async
    async def text(self, *, timeout: float | None = None) -> str:
        return (await self._only(timeout)).text

    @sync_or_async
    async def cells(self, *, timeout: float | None = None) -> list[Cell]:
        return (await self._only(timeout)).cells

    @sync_or_async
    async def click(self, *, button: Button = "left", timeout: float | None = None) -> None:
        """On its middle."""
        await self._act(mouse.click, timeout, button=button)

    @sync_or_async
    async def hover(self, *, timeout: float | None = None) -> None:
        await self._act(mouse.hover, timeout)

    @sync_or_async
    async def drag_to(
        self, end: BaseLocator | tuple[int, int], *, button: Button = "left", timeout: float | None = None
    ) -> None:
        """From its middle to another locator's, or to a cell."""
        to = await end._middle(timeout) if isinstance(end, BaseLocator) else f"{end[0]},{end[1]}"
        await self._act(mouse.drag, timeout, to=to, button=button)


class Locator(BaseLocator, Blocking):
    """From `Terminal.locate`."""


class AsyncLocator(BaseLocator, Awaiting):
    """From `AsyncTerminal.locate`."""
