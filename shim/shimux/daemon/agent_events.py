"""Wiring: the agents' states and mail go to the event log, the unseen notes and the status lines."""

from shimux.agents.message import Message
from shimux.agents.runtime import Agents
from shimux.agents.states import StateChange
from shimux.state.events.unseen import FINISHED
from shimux.state.server_state import ServerState


def connect(server: ServerState, agents: Agents) -> None:
    recorder = server.recorder

    def state_changed(change: StateChange) -> None:
        pane, now, before = change
        status = now or before
        assert status is not None
        state, previous = now.state if now else "exited", before.state if before else None
        if state != previous:
            recorder.add("agent", pane, kind=status.kind, state=state, previous=previous)
        if previous == "working" and state == "exited":
            recorder.unseen.note(pane, FINISHED, replace=False)
        elif state == "working" and previous and agents.turns.of(pane).open:
            # Whoever gave it more to do has dealt with what it did before.
            recorder.unseen.clear(pane)
        server.clients.redraw_all()

    def posted(message: Message) -> None:
        session = server.world.session_with_uid(message.inbox)
        target = session.name if session else message.inbox
        recorder.log.add("mail", target, message.sent_at, id=message.id, sender=message.sender)

    agents.states.changed.subscribe(state_changed)
    agents.turns.ended.subscribe(lambda pane: recorder.unseen.note(pane, FINISHED, replace=False))
    agents.mail.posted.subscribe(posted)
