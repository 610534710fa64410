"""Replays a recording into a trace page, in the caller's process."""

from shimux.operations.output.export import PanePast
from shimux.render.asciicast import Recording
from shimux.render.trace import TracePage
from shimux_core.activity.events import PaneEvent
from shimux_core.activity.past import STARTS, Step
from shimux_core.activity.past_screens import after_step
from shimux_core.screen.protocol import Screen

_SCREENS = 2000
_LAST_SCREENS = 200
"""These are all kept, since what led up to the end matters most."""
_PAGE_BYTES = 24 << 20
"""The screens between events are thinned out to stay near this."""
_FEED_BYTES = 1 << 16


def render_trace(recording: Recording, past: PanePast) -> bytes:
    first = recording.moments[0].offset
    steps = [step for row in past.steps if (step := Step(*row)).offset >= first]
    begin = next((step.offset for step in steps if step.kind in STARTS), first)
    ends = [*(moment.offset for moment in recording.moments[1:]), first + len(recording.output)]
    times = [moment.at for moment in recording.moments]
    shown = [(end, at) for end, at in zip(ends, times, strict=True) if end >= begin]
    thinned = shown[:: len(shown) // _SCREENS + 1] + shown[-_LAST_SCREENS:]
    stops: list[tuple[int, float, Step | PaneEvent | None]] = [
        *((step.offset, step.at, step) for step in steps),
        *((end, at, None) for end, at in set(thinned)),
        *((row[0], row[1], PaneEvent(*row)) for row in past.events if row[0] >= begin),
    ]
    # The output may have gone on after the recording was fetched.
    stops = sorted((stop for stop in stops if stop[0] <= ends[-1]), key=lambda stop: stop[:2])

    note = f"{begin} bytes of earlier output are no longer known" if begin else ""
    page = TracePage(recording.title, note)
    screen: Screen | None = None
    position, now = first, 0.0
    for number, (offset, at, what) in enumerate(stops):
        now = max(now, at)
        if screen is not None:
            for start in range(position, offset, _FEED_BYTES):
                screen.feed(recording.output[start - first : min(start + _FEED_BYTES, offset) - first])
        position = offset
        if isinstance(what, Step):
            screen = after_step(screen, what)
        has_room = page.size <= _PAGE_BYTES * (1 + number / len(stops)) / 2
        if screen is not None and (isinstance(what, PaneEvent) or (has_room and not screen.modes.synchronized)):
            page.add_screen(screen, now, offset)
        if isinstance(what, PaneEvent):
            page.add_event(what._replace(at=now))
    last = Step(*past.last)
    if screen := after_step(None, last):
        page.add_screen(screen, max(now, times[-1]), last.offset)
    return page.render()
