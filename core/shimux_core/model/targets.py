"""tmux's target grammar: from `session:window.pane` and its many short forms to the thing meant. Changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Literal, TypeVar

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.records import NamedTuple, dataclass
from shimux_core.model import geometry
from shimux_core.model.entities import Link, Pane, Session, Window
from shimux_core.model.window_links import MAX_INDEX

if TYPE_CHECKING:
    from shimux_core.model.registry import Registry

T = TypeVar("T")
Kind = Literal["session", "window", "pane"]

_WINDOW_TOKENS = {"{start}": "^", "{end}": "$", "{last}": "!", "{next}": "+", "{previous}": "-"}
_CORNERS = ("top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right")
_PANE_TOKENS = {"{last}": "!", "{next}": "+", "{previous}": "-"} | {f"{{{corner}}}": corner for corner in _CORNERS}
_NEIGHBOURS = {f"{{{direction}-of}}": direction for direction in geometry.DIRECTIONS}


class Target(NamedTuple):
    """A pane, seen through one of the links to its window."""

    link: Link
    pane: Pane

    @property
    def session(self) -> Session:
        return self.link.session

    @property
    def window(self) -> Window:
        return self.link.window

    @property
    def valid(self) -> bool:
        """False once the pane or the link has gone, or they have parted."""
        return self.link.alive and self.pane.alive and self.pane.window is self.link.window

    @staticmethod
    def of_link(link: Link) -> Target:
        return Target(link, link.window.active)

    @staticmethod
    def of_session(session: Session) -> Target:
        return Target.of_link(session.current)

    @staticmethod
    def of_window(window: Window) -> Target:
        """In the most recently used of the sessions that hold it."""
        return Target.of_pane(window.active)

    @staticmethod
    def of_pane(pane: Pane) -> Target:
        link = max(pane.window.sessions, key=lambda session: session.activity_at).link_to(pane.window)
        assert link is not None
        return Target(link, pane)


@dataclass(frozen=True)
class Slot:
    """A place for a window, which may be free."""

    session: Session
    index: int | None
    """None when no index was named."""
    link: Link | None
    """The window that the target came down to: for `+` and `-` the current one, for a free index None."""


class Origin(NamedTuple):
    """Where a command comes from."""

    current: Target | None = None
    """If None or no longer valid, the most recently used session stands in."""
    mouse: Target | None = None
    session_of_client: Callable[[str], Session | None] | None = None
    """Lets a client's name stand for its session."""
    shown: Target | None = None
    """What the calling client shows, if it is attached."""


class TargetError(ShimuxError):
    """A target names nothing, or more than one thing."""

    def __init__(self, message: str, partial: Target | None = None, reached: Kind = "session") -> None:
        super().__init__(ErrorCode.NOT_FOUND, message)
        self.partial = partial
        """The nearest thing that was found: the session of a missing window, the window of a missing pane."""
        self._reached = reached

    def reached(self, kind: Kind) -> Target | None:
        """`partial`, if the search got as far as a thing of that kind."""
        return self.partial if kind in ("session", self._reached) else None


def resolve(
    world: Registry,
    text: str | None,
    kind: Kind,
    origin: Origin,
    *,
    prefer_unattached: bool = False,
    default_marked: bool = False,
) -> Target:
    """`kind` says how to read a bare word. With `default_marked`, no text means the marked pane if there is one."""
    if default_marked and (marked := world.marked) is not None:
        origin = origin._replace(current=marked)
    return _Search(world, origin, prefer_unattached).run(text or "", kind)


def resolve_slot(world: Registry, text: str | None, origin: Origin) -> Slot:
    """As `resolve` for a window, but an index need not be in use."""
    search = _Search(world, origin, free_index=True)
    target = search.run(text or "", "window")
    return Slot(target.session, search.index, None if search.vacant else target.link)


def most_recent(world: Registry, prefer_unattached: bool = False) -> Target | None:
    """The current pane of the most recently used session; of a native one only if there is no other."""
    sessions = world.sessions_by_use()
    session = next(sessions, None)
    if session and (session.native or (prefer_unattached and session.attached)):
        session = min((session, *sessions), key=lambda each: (each.native, prefer_unattached and each.attached > 0))
    return Target.of_session(session) if session else None


class _Search:
    def __init__(
        self, world: Registry, origin: Origin, prefer_unattached: bool = False, free_index: bool = False
    ) -> None:
        self._world, self._origin = world, origin
        self._prefer_unattached, self._free_index = prefer_unattached, free_index
        self.index: int | None = None
        """The window index that the text named, if any."""
        self.vacant = False
        """The text named, by number, an index that is not in use."""

    def run(self, text: str, kind: Kind) -> Target:
        if not any(self._world.sessions_by_use()):
            raise TargetError("no current target")
        if text in ("=", "{mouse}"):
            return _required(self._origin.mouse, "no mouse target")
        if text in ("@", "{active}", "{current}"):
            return _required(self._origin.shown, "no current client")
        if text in ("~", "{marked}"):
            return _required(self._world.marked, "no marked target")

        session_part, window_part, pane_part = _split(text, kind)
        exact_session, exact_window = session_part.startswith("="), window_part.startswith("=")
        session_part, window_part = session_part.removeprefix("="), window_part.removeprefix("=")
        window_part, pane_part = _WINDOW_TOKENS.get(window_part, window_part), _PANE_TOKENS.get(pane_part, pane_part)
        if pane_part and self._free_index:
            raise TargetError("can't specify pane here")

        session = link = None
        if session_part and (session := self._session(session_part, exact_session)) is None:
            raise TargetError(f"can't find session: {session_part}")
        if window_part:
            if session:
                link = self._window_in(session, window_part, exact_window)
            else:
                link = self._window(window_part, exact_window, or_session=":" not in text)
            if link is None:
                searched = session or (None if window_part[0] == "@" or ":" not in text else self._start(None).session)
                raise _missing_window(searched, window_part, exact_window)
        if not pane_part:
            return Target.of_link(link) if link else self._start(session)

        if link:
            target = self._pane_in(link, pane_part)
        elif session:
            target = self._pane_in_session(session, pane_part)
        else:
            target = self._pane(pane_part, or_window="." not in text)
        if target is None:
            nowhere = not session and (pane_part[0] == "%" or "." not in text)
            partial = Target.of_link(link) if link else None if nowhere else self._start(session)
            raise TargetError(f"can't find pane: {pane_part}", partial, "window")
        return target

    def _session(self, text: str, exact: bool) -> Session | None:
        by_id = text.startswith("$")
        found = self._world.sessions.get(_number(text[1:])) if by_id else self._world.session_named(text)
        if found and not found.ended:
            return found
        if by_id:
            return None
        if self._origin.session_of_client and (found := self._origin.session_of_client(text)):
            return found
        sessions = [] if exact else [session for session in self._world.sessions.values() if not session.ended]
        return _by_name(sessions, lambda session: session.name, text, exact)

    def _start(self, session: Session | None) -> Target:
        if session:
            return Target.of_session(session)
        current = self._origin.current
        if current is not None and current.valid and not current.session.ended:
            return current
        return _required(most_recent(self._world, self._prefer_unattached), "no current target")

    def _window(self, text: str, exact: bool, or_session: bool) -> Link | None:
        if text.startswith("@"):
            window = self._world.windows.get(_number(text[1:]))
            link = self._best_link(window) if window else None
            self.index = link.index if link else None
            return link
        link = self._window_in(self._start(None).session, text, exact)
        if link is None and or_session and (session := self._session(text, exact=False)):
            return session.current
        return link

    def _window_in(self, session: Session, text: str, exact: bool) -> Link | None:
        if self._free_index and (index := self._index_in(session, text, exact)) is not None:
            if not 0 <= index <= MAX_INDEX:
                return None
            link = session.current if text[0] in "+-" else session.link_at(index)
            self.index, self.vacant = index, link is None
            return link or session.current
        link = self._existing_window(session, text, exact)
        self.index = link.index if link else None
        return link

    def _index_in(self, session: Session, text: str, exact: bool) -> int | None:
        if text[0] in "+-":
            return None if exact else session.current.index + _offset(text)
        return index if (index := _number(text)) >= 0 else None

    def _existing_window(self, session: Session, text: str, exact: bool) -> Link | None:
        if text.startswith("@"):
            window = self._world.windows.get(_number(text[1:]))
            return session.link_to(window) if window else None
        if not exact:
            if text[0] in "+-":
                return _step(session.links, session.current, _offset(text))
            if text == "!":
                return next(iter(session.previous_links), None)
            if text in ("^", "$"):
                return session.links[0 if text == "^" else -1]
        return session.link_at(_number(text)) or _by_name(session.links, lambda link: link.window.name, text, exact)

    def _pane(self, text: str, or_window: bool) -> Target | None:
        if text.startswith("%"):
            pane = self._world.panes.get(_number(text[1:]))
            link = self._best_link(pane.window) if pane else None
            return Target(link, pane) if link and pane else None
        target = self._pane_in(self._start(None).link, text)
        if target is None and or_window and (link := self._window(text, exact=False, or_session=True)):
            return Target.of_link(link)
        return target

    def _pane_in_session(self, session: Session, text: str) -> Target | None:
        if not text.startswith("%"):
            return self._pane_in(session.current, text)
        pane = self._world.panes.get(_number(text[1:]))
        link = session.link_to(pane.window) if pane else None
        return Target(link, pane) if link and pane else None

    def _pane_in(self, link: Link, text: str) -> Target | None:
        window = link.window
        if text.startswith("%"):
            pane = self._world.panes.get(_number(text[1:]))
        elif text == "!":
            pane = next(iter(window.previous_panes), None)
        elif text in _NEIGHBOURS:
            pane = geometry.neighbour(window.active, _NEIGHBOURS[text])
        elif text[0] in "+-":
            pane = _step(window.panes, window.active, _offset(text))
        elif 0 <= (at := _number(text) - window.options.number("pane-base-index")) < len(window.panes):
            pane = window.panes[at]
        else:
            pane = geometry.pane_in_corner(window, text)
        return Target(link, pane) if pane and pane.window is window else None

    def _best_link(self, window: Window) -> Link | None:
        session = max(
            (session for session in window.sessions if not session.ended),
            key=lambda session: (self._prefer_unattached and not session.attached, session.activity_at),
            default=None,
        )
        return session.link_to(window) if session else None


def _split(text: str, kind: Kind) -> tuple[str, str, str]:
    session, colon, rest = text.partition(":")
    window, period, pane = (rest if colon else text).partition(".")
    if colon or period:
        return session if colon else "", window, pane
    part = {"$": "session", "@": "window", "%": "pane"}.get(text[:1], kind)
    return text if part == "session" else "", text if part == "window" else "", text if part == "pane" else ""


def _by_name(items: Iterable[T], name_of: Callable[[T], str], text: str, exact: bool) -> T | None:
    found = _named(items, name_of, text, exact)
    return found[0] if len(found) == 1 else None


def _named(items: Iterable[T], name_of: Callable[[T], str], text: str, exact: bool) -> list[T]:
    """Those with the whole name; failing that, those it is a prefix of; failing that, those it matches as a glob."""
    ways: tuple[Callable[[str, str], bool], ...] = (str.__eq__,) if exact else (str.__eq__, str.startswith, fnmatchcase)
    for matches in ways:
        if found := [item for item in items if matches(name_of(item), text)]:
            return found
    return []


def _missing_window(session: Session | None, text: str, exact: bool) -> TargetError:
    """tmux gets as far as a window if the name is ambiguous (the first that fits) or an id (the current one)."""
    message = f"can't find window: {text}"
    if session is None:
        return TargetError(message)
    near = [session.current] if text[0] == "@" else _named(session.links, lambda link: link.window.name, text, exact)
    return TargetError(message, Target.of_link(near[0] if near else session.current), "window" if near else "session")


def _step(items: Sequence[T], start: T, offset: int) -> T:
    return items[(items.index(start) + offset) % len(items)]


def _offset(text: str) -> int:
    """`+`, `-2` and so on. What is not a number counts as no step."""
    return (-1 if text[0] == "-" else 1) * (max(0, _number(text[1:])) if text[1:] else 1)


def _number(text: str) -> int:
    """-1, which is no index and no id, if the text is not a number in range."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= MAX_INDEX else -1


def _required(target: Target | None, message: str) -> Target:
    if target is None or not target.valid:
        raise TargetError(message)
    return target
