"""From a terminal's mouse reports to tmux's mouse keys: what was done, and to what."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from shimux.state.mouse_event import MouseEvent
from shimux.ui.draw.scrollbar import hides_itself, reveal, scrollbar_of
from shimux_core.keys import Key, Mouse
from shimux_core.keys.mouse import WHEEL_DOWN, WHEEL_UP
from shimux_core.model import Session, Target, geometry, pane_layout

if TYPE_CHECKING:
    from shimux.state.client import Client

_CLICK_SECONDS = 0.3
_CLICKS = ("MouseDown", "SecondClick", "TripleClick")

Listener = Callable[[MouseEvent], None]


class MouseTracker:
    """Turns one client's mouse reports into clicks, double clicks and drags on what is under the pointer."""

    def __init__(self, client: Client, deliver: Listener) -> None:
        self._client, self._deliver = client, deliver
        self._last: Mouse | None = None
        self._dragged_button = 0
        self._slider: MouseEvent | None = None
        self._modal_drag: Target | None = None
        """The modal pane in which the drag began. It gets the drag's end, wherever that is."""
        self._update: Listener | None = None
        self._release: Listener | None = None
        self._current: MouseEvent | None = None
        self._clicks = 0
        self._clicked: object = None
        self._click_timer: asyncio.TimerHandle | None = None

    def start_drag(self, update: Listener, release: Listener | None) -> None:
        self._update, self._release = update, release
        if self._current:
            self._follow_drag(self._current)

    def close(self) -> None:
        self._forget_clicks()
        self._update = self._release = self._current = self._slider = self._modal_drag = None

    def take(self, report: Mouse) -> None:
        last, self._last = self._last or report, report
        begins_drag = report.action == "move" and bool(report.button) and not self._dragged_button
        if begins_drag and (report.x, report.y) == (last.x, last.y):
            return
        event = self._current = MouseEvent(self._client, report, self._in_window(report), self._in_window(last))
        place = self._locate(event, last if begins_drag else report)
        if report.button in (WHEEL_UP, WHEEL_DOWN):
            action = ("WheelUp" if report.button == WHEEL_UP else "WheelDown") if report.action == "press" else ""
        elif report.action == "move":
            action = self._drag(event, place) if report.button else ""
        elif self._dragged_button:
            if self._modal_drag and self._modal_drag.valid:
                event.target, event.status_line, place = self._modal_drag, None, "Pane"
            action = self._end_drag(event)
        elif report.action == "release":
            action = f"MouseUp{report.button or last.button or 1}"
        else:
            action = self._click(event, place)
        if self._is_shut_out(event, place):
            self._forget_clicks()
            return
        if action == "MouseDrag" or not place:
            return
        if report.action == "move" and not report.button and place == "Pane":
            self._focus_under(event)
        event.key = Key(action + place, report.mods) if action else None
        self._deliver(event)

    def _drag(self, event: MouseEvent, place: str) -> str:
        """The key's name, or just `MouseDrag` if a listener has taken the event."""
        if not self._dragged_button:
            self._dragged_button = event.report.button
            self._slider = event if place == "ScrollbarSlider" else None
            self._modal_drag = event.target if place == "Pane" and event.target and event.target.pane.modal else None
            self._forget_clicks()
        elif self._update:
            self._follow_drag(event)
            return "MouseDrag"
        return f"MouseDrag{event.report.button}"

    def _follow_drag(self, event: MouseEvent) -> None:
        if self._update:
            self._update(event)
            self._client.world.settle()

    def _end_drag(self, event: MouseEvent) -> str:
        button, release = self._dragged_button, self._release
        self._dragged_button, self._slider, self._update, self._release = 0, None, None, None
        self._modal_drag = None
        if release:
            release(event)
        return f"MouseDragEnd{button}"

    def _click(self, event: MouseEvent, place: str) -> str:
        button = event.report.button
        clicked = (button, place, event.target)
        count = self._clicks if clicked == self._clicked else 0
        self._forget_clicks()
        self._update = self._release = None
        if count < 2:
            double = replace(event, key=Key(f"DoubleClick{button}{place}", event.report.mods), delayed=True)
            self._clicks, self._clicked = count + 1, clicked
            self._click_timer = asyncio.get_running_loop().call_later(_CLICK_SECONDS, self._no_more_clicks, double)
        return f"{_CLICKS[count]}{button}"

    def _no_more_clicks(self, double: MouseEvent) -> None:
        count = self._clicks
        self._forget_clicks()
        if count == 2:
            self._deliver(double)

    def _forget_clicks(self) -> None:
        if self._click_timer:
            self._click_timer.cancel()
        self._clicks, self._clicked, self._click_timer = 0, None, None

    def _in_window(self, report: Mouse) -> tuple[int, int]:
        view = self._client.viewport
        return report.x + view.x, max(0, min(report.y - view.top, view.rows - 1)) + view.y

    def _locate(self, event: MouseEvent, report: Mouse) -> str:
        """Fills in the event's target. Returns the place as key names spell it, or nothing if it is nowhere."""
        client, view = self._client, self._client.viewport
        link = client.target.link
        if self._slider:
            event.target, event.slider_offset = self._slider.target, self._slider.slider_offset
            return "ScrollbarSlider"
        if not view.top <= report.y < view.top + view.rows:
            event.status_line = report.y if view.top else report.y - view.rows
            return self._locate_in_status(event, link.session, report.x, event.status_line)
        x, y = self._in_window(report)
        floats, found = link.window.shown_floats, geometry.pane_at(link.window, x, y)
        for pane in [found] if found and found in floats else link.window.panes:
            if (name := client.border_ranges.get((pane, x, y), "")).startswith("control|"):
                event.target = Target(link, pane)
                return "Control" + name.removeprefix("control|")
            bar = scrollbar_of(pane) if pane.visible and pane.y <= y < pane.y + pane.rows else None
            if bar and bar.x <= x < bar.x + bar.width:
                if hides_itself(pane):
                    reveal(client.server, pane)
                event.target, offset = Target(link, pane), y - pane.y - bar.slider_y
                event.slider_offset = offset if 0 <= offset < bar.slider_rows else None
                return (
                    "ScrollbarUp" if offset < 0 else "ScrollbarDown" if offset >= bar.slider_rows else "ScrollbarSlider"
                )
        if found:
            event.target = Target(link, found)
            return "Pane" if 0 <= x - found.x < found.cols and 0 <= y - found.y < found.rows else "Border"
        if not link.window.tiled and x < link.window.cols and y < link.window.rows:
            event.target = client.target
            return "Empty"
        return ""

    def _is_shut_out(self, event: MouseEvent, place: str) -> bool:
        """Whether a modal pane keeps the event from the rest of its window. A click there may close the pane."""
        client = self._client
        pane = client.active_pane
        inside = event.target and event.target.pane is pane and place != "Empty"
        if not pane.modal or inside or event.status_line is not None:
            return False
        clicked = event.report.action == "press" and event.report.button not in (WHEEL_UP, WHEEL_DOWN)
        if clicked and pane.modal.closes_on_click and not client.read_only:
            client.world.kill_pane(pane)
        return True

    def _focus_under(self, event: MouseEvent) -> None:
        client = self._client
        follows = client.options.flag("focus-follows-mouse") and client.options.flag("mouse")
        if event.target and follows and not client.read_only:
            pane_layout.select_pane(client.world, event.target.pane)

    def _locate_in_status(self, event: MouseEvent, session: Session, x: int, line: int) -> str:
        lines = self._client.status_ranges
        name = next(
            (found.name for found in (lines[line] if line < len(lines) else ()) if found.start <= x < found.end), ""
        )
        kind, _, argument = name.partition("|")
        event.status_range = (argument if kind == "user" else kind) or None
        event.target = self._target_of_range(session, kind, argument)
        if event.target is None:
            return ""
        if kind == "control":
            return "Control" + argument
        return {"": "StatusDefault", "left": "StatusLeft", "right": "StatusRight"}.get(kind, "Status")

    def _target_of_range(self, session: Session, kind: str, argument: str) -> Target | None:
        world = self._client.world
        if kind == "window":
            return Target.of_link(link) if (link := session.link_at(int(argument))) else None
        if kind == "session":
            return Target.of_session(other) if (other := world.sessions.get(int(argument[1:]))) else None
        if kind == "pane":
            if (pane := world.panes.get(int(argument[1:]))) is None:
                return None
            return Target(link, pane) if (link := session.link_to(pane.window)) else Target.of_pane(pane)
        return Target.of_session(session)
