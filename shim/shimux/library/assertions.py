"""`expect`: assertions that are tried again on each new screen until they hold."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import overload

from shimux.library import snapshots
from shimux.library.errors import framed
from shimux.library.locator import RETRY_SECONDS, AsyncLocator, BaseLocator, Check, Locator
from shimux.library.selection import Match, Pattern, Selector, expression, screen_text, select
from shimux.library.settings import settings
from shimux.library.sync_or_async import Awaiting, Blocking, sync_or_async
from shimux.library.terminal import AsyncTerminal, Terminal
from shimux.operations.output.cells import Cell, ScreenCells, color_name
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.protocol import Attr

_STILL_SECONDS = 0.5
"""A new snapshot is taken once it has not changed for this long."""


class _Assertions:
    """Each raises AssertionError, with the screen, when its time is up or the program has ended."""

    def __init__(self, locator: BaseLocator) -> None:
        self._locator = locator

    async def _hold(self, check: Check, timeout: float | None) -> ScreenCells:
        screen, problem = await self._locator.retry(check, timeout)
        if problem:
            raise AssertionError(f"{problem}\n{framed(screen_text(screen))}")
        return screen

    async def _hold_for_match(self, check: Callable[[Match], str | None], timeout: float | None) -> None:
        await self._hold(lambda screen: self._locator.not_unique(screen) or check(self._match(screen)), timeout)

    def _match(self, screen: ScreenCells) -> Match:
        return self._locator.matches(screen)[0]

    @sync_or_async
    async def to_contain(self, text: Pattern, *, timeout: float | None = None) -> None:
        inner = self._locator.locate(text)
        await self._hold(lambda s: None if inner.matches(s) else f"{self._locator!r} lacks {text!r}", timeout)

    @sync_or_async
    async def not_to_contain(self, text: Pattern, *, timeout: float | None = None) -> None:
        inner = self._locator.locate(text)
        await self._hold(lambda s: f"{self._locator!r} still has {text!r}" if inner.matches(s) else None, timeout)

    @sync_or_async
    async def to_have_text(self, text: Pattern, *, timeout: float | None = None) -> None:
        """Its whole text, without the blanks at the ends of lines."""

        def check(match: Match) -> str | None:
            return None if expression(text).fullmatch(match.text) else f"the text is {match.text!r}, not {text!r}"

        await self._hold_for_match(check, timeout)

    @sync_or_async
    async def to_have_count(self, count: int, *, timeout: float | None = None) -> None:
        """How many places the locator has."""

        def check(screen: ScreenCells) -> str | None:
            found = len(self._locator.matches(screen))
            return None if found == count else f"{self._locator!r} shows {found} times, not {count}"

        await self._hold(check, timeout)

    @sync_or_async
    async def to_be_visible(self, *, timeout: float | None = None) -> None:
        await self._hold(lambda s: None if self._locator.matches(s) else self._locator.not_unique(s), timeout)

    @sync_or_async
    async def not_to_be_visible(self, *, timeout: float | None = None) -> None:
        await self._hold(lambda s: f"{self._locator!r} still shows" if self._locator.matches(s) else None, timeout)

    @sync_or_async
    async def to_have_style(
        self,
        /,
        *,
        fg: str | int | None = None,
        bg: str | int | None = None,
        timeout: float | None = None,
        **attrs: bool,
    ) -> None:
        """Of all its cells but blank ones: `bold=True`, `fg="red"`, `bg="#202020"`, `fg=1`, `bg="default"`."""
        if unknown := [name for name in attrs if name.upper() not in Attr.__members__]:
            raise TypeError(f"to_have_style() got an unexpected keyword argument {unknown[0]!r}")
        given = {name: str(color).lower() for name, color in {"fg": fg, "bg": bg}.items() if color is not None}
        colors = {name: color_name(int(color)) if color.isdecimal() else color for name, color in given.items()}
        if not colors and not attrs:
            raise TypeError("to_have_style() needs a style")

        def fits(cell: Cell) -> bool:
            same = (color == (getattr(cell, name) or "default") for name, color in colors.items())
            return all(same) and all((name.replace("_", "-") in cell.attrs) == on for name, on in attrs.items())

        def check(match: Match) -> str | None:
            for cell in [cell for cell in match.cells if cell.text != " "] or match.cells:
                if not fits(cell):
                    style = snapshots.style_of(cell) or "plain"
                    return f"{cell.text!r} at {cell.x},{cell.y} is {style}, not {colors | attrs}"
            return None

        await self._hold_for_match(check, timeout)

    @sync_or_async
    async def to_have_cursor(
        self, x: int | None = None, y: int | None = None, *, visible: bool | None = None, timeout: float | None = None
    ) -> None:
        wanted = {name: value for name, value in {"x": x, "y": y, "visible": visible}.items() if value is not None}

        def check(screen: ScreenCells) -> str | None:
            cursor = vars(screen.cursor)
            return None if wanted.items() <= cursor.items() else f"the cursor has {cursor}, not {wanted}"

        await self._hold(check, timeout)

    @sync_or_async
    async def to_have_title(self, title: Pattern, *, timeout: float | None = None) -> None:
        whole = expression(title).fullmatch
        await self._hold(lambda s: None if whole(s.title) else f"the title is {s.title!r}, not {title!r}", timeout)

    @sync_or_async
    async def to_exit(self, status: int = 0, *, timeout: float | None = None) -> None:
        await self._hold(lambda s: None if s.exit_code == status else f"expected exit status {status}", timeout)

    @sync_or_async
    async def to_match_snapshot(
        self,
        name: str | os.PathLike[str] | None = None,
        *,
        styles: bool = False,
        mask: Sequence[Pattern | BaseLocator] = (),
        timeout: float | None = None,
    ) -> None:
        """`name` tells a test's snapshots apart; a path names the file itself. `mask` hides what varies."""
        path = _snapshot_path(name)
        # A string is a sequence too, and each of its letters would be masked everywhere.
        mask = [mask] if isinstance(mask, str) else mask
        try:
            stored = snapshots.tidy(path.read_text(encoding="utf-8-sig").split("\n"))
        except FileNotFoundError:
            stored = None

        def render(screen: ScreenCells) -> str:
            places = (
                one.matches(screen) if isinstance(one, BaseLocator) else select(screen, [Selector(one)]) for one in mask
            )
            masked = {(cell.x, cell.y) for matches in places for match in matches for cell in match.cells}
            return snapshots.tidy(snapshots.render(self._match(screen), masked, styles).split("\n"))

        def check(screen: ScreenCells) -> str | None:
            if (problem := self._locator.not_unique(screen)) or (shown := render(screen)) == stored:
                return problem
            return (
                f"{path} differs (--shimux-update-snapshots accepts it):\n{snapshots.difference(stored or '', shown)}"
            )

        if settings.test and settings.test.update_snapshots:
            if (shown := await self._when_still(render, timeout)) != stored:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(shown, encoding="utf-8")
        elif stored is None:
            raise AssertionError(f"there is no snapshot {path}; pytest --shimux-update-snapshots writes it")
        else:
            await self._hold(check, timeout)

    async def _when_still(self, render: Callable[[ScreenCells], str], timeout: float | None) -> str:
        def check(screen: ScreenCells) -> str | None:
            return self._locator.not_unique(screen) or (None if screen_text(screen) else "the screen is still blank")

        screen = await self._hold(check, timeout)
        shown, since = render(screen), time.monotonic()
        deadline = since + (timeout or settings.timeout or RETRY_SECONDS)
        while screen.exit_code is None and (left := since + _STILL_SECONDS - time.monotonic()) > 0:
            screen = await self._locator.next_screen(screen, left)
            if check(screen) or render(screen) != shown:
                if time.monotonic() > deadline:
                    raise AssertionError(f"the screen keeps changing; mask what varies\n{framed(screen_text(screen))}")
                screen = await self._hold(check, timeout)
                shown, since = render(screen), time.monotonic()
        return shown


def _snapshot_path(name: str | os.PathLike[str] | None) -> Path:
    if isinstance(name, os.PathLike):
        return Path(name)
    if settings.test is None:
        raise ShimuxError(ErrorCode.USAGE, "without the `terminals` fixture, give the snapshot's file as a Path")
    return settings.test.next_snapshot(name)


class Assertions(_Assertions, Blocking):
    """What `expect` gives for a Terminal or a Locator."""


class AsyncAssertions(_Assertions, Awaiting):
    """What `expect` gives for an AsyncTerminal or an AsyncLocator."""


@overload
def expect(subject: Terminal | Locator) -> Assertions: ...
@overload
def expect(subject: AsyncTerminal | AsyncLocator) -> AsyncAssertions: ...
def expect(subject: Terminal | Locator | AsyncTerminal | AsyncLocator) -> Assertions | AsyncAssertions:
    """Assertions about a terminal's screen, or about a part of it."""
    locator = subject if isinstance(subject, BaseLocator) else subject.screen
    return Assertions(locator) if isinstance(locator, Blocking) else AsyncAssertions(locator)
