"""An event's payload: the keys that `wait-for -E` sees, and that a hook has as `hook_KEY`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, cast

from shimux.state.pane_reports import Reported
from shimux.tmux_lang.quoting import quote
from shimux.tmux_lang.syntax import Statement
from shimux_core.base.records import NamedTuple
from shimux_core.model import Event, EventName, Pane, Session, Target, Window

if TYPE_CHECKING:
    from shimux.state.client import Client

Payload = dict[str, str | int | Session | Window | Pane | None]
_SIGILS = {Session: "$", Window: "@", Pane: "%"}


class Subjects(NamedTuple):
    """What an event is about."""

    session: Session | None = None
    window: Window | None = None
    pane: Pane | None = None
    client: Client | None = None

    @classmethod
    def of(cls, event: Event) -> Subjects:
        return cls(event.session, event.window, event.pane, cast("Client | None", event.client))

    def target(self) -> Target | None:
        """None if the subject no longer exists."""
        session, window, pane, client = self
        session = session or (client.session if client else None)
        if any(subject and not subject.alive for subject in (session, window, pane)):
            return None
        if session and window:
            link = session.link_to(window)
            return Target(link, pane if pane and pane.window is window else window.active) if link else None
        if pane:
            return Target.of_pane(pane)
        if window:
            return Target.of_window(window)
        return Target.of_session(session) if session else None


def place(target: Target | None) -> Payload:
    if target is None:
        return {}
    return {"session": target.session, "window": target.window, "window_index": target.link.index, "pane": target.pane}


def of_event(event: Event) -> Payload:
    name, session, window, pane, client = event.name, *Subjects.of(event)
    payload: Payload = {"session": session, "window": window, "pane": pane, **(event.details or {})}
    if client:
        payload |= {"client": client.name, **place(client.target if client.session else None)}
        if name == EventName.CLIENT_SESSION_CHANGED:
            payload["new_session"] = client.session
    elif session and window and "window_index" not in payload and (link := session.link_to(window)):
        payload["window_index"] = link.index
    elif name == EventName.SESSION_WINDOW_CHANGED:
        payload |= {"window": payload["new_window"], "window_index": payload["new_window_index"]}
    elif name == EventName.WINDOW_PANE_CHANGED:
        payload["pane"] = payload.get("new_pane")
    elif pane:
        payload |= _of_pane(name, pane)
    return payload


def _of_pane(name: EventName, pane: Pane) -> Payload:
    link = pane.window.links[0] if pane.window.links else None
    if name in (EventName.PANE_DIED, EventName.PANE_EXITED) and (ending := pane.terminal.exit):
        return {"exit_status": ending.code, "exit_signal": ending.signal or None, "exit_success": ending.code == 0}
    if name == EventName.PANE_MOVED and link:
        return {"new_window": pane.window, "new_window_index": link.index, "window_index": link.index}
    if name in (EventName.PANE_CREATED, EventName.PANE_RESPAWNED):
        return {
            **place(Target(link, pane) if link else None),
            "created_empty": pane.empty,
            "created_respawn": name == EventName.PANE_RESPAWNED,
            "pane_command": " ".join(map(quote, pane.command)) or pane.shell,
            "pane_current_path": pane.start_path,
        }
    return {}


def of_command(pane: Pane, reported: Reported) -> Payload:
    return {
        **place(Target.of_pane(pane)),
        "command_duration": reported.duration,
        "command_end_time": reported.ended_at,
        "command_start_time": reported.started_at,
        "command_status": reported.status,
    }


def of_statement(statement: Statement) -> Payload:
    payload: Payload = {"arguments": str(statement).partition(" ")[2]}
    payload |= {f"argument_{position}": str(arg) for position, arg in enumerate(statement.args)}
    for flag, values in statement.flags.items():
        if flag + ":" in statement.command.flags:
            payload[f"flag_{flag}"] = values[-1]
            payload |= {f"flag_{flag}_{position}": value for position, value in enumerate(values)}
        else:
            payload[f"flag_{flag}"] = "1"
    return payload


def as_text(name: str, payload: Payload) -> dict[str, str]:
    return {key: _text(value) for key, value in {"event": name, **payload}.items() if value is not None}


def _text(value: str | int | Session | Window | Pane) -> str:
    if isinstance(value, int):
        return str(int(value))
    return value if isinstance(value, str) else f"{_SIGILS[type(value)]}{value.id}"


def names(payload: Payload) -> Mapping[str, str]:
    """`session_name` for a `session`, `old_window_name` for an `old_window`, and so on."""
    return {f"{key}_name": value.name for key, value in payload.items() if isinstance(value, Session | Window)}


def hook_variables(name: str, payload: Payload) -> dict[str, str]:
    return {"hook": name} | {
        f"hook_{key}": value for key, value in {**as_text(name, payload), **names(payload)}.items()
    }
