"""The agents' part of the server."""

from shimux.agents.delivery import Delivery
from shimux.agents.evidence import Report
from shimux.agents.mail import Mail
from shimux.agents.resume import saved_agent
from shimux.agents.saved import SavedAgent
from shimux.agents.states import AgentStates
from shimux.agents.tracker import AgentTracker
from shimux.agents.turns import Turns
from shimux.state.server_state import ServerState
from shimux_core.activity import State
from shimux_core.model import Pane


class Agents:
    """Made when a verb first needs it, or at a recovery if agents or mail were stored."""

    def __init__(self, server: ServerState) -> None:
        self.tracker = AgentTracker(server)
        self.turns = Turns(server.store)
        self.states = AgentStates(server, self.tracker, self.turns)
        self.mail = Mail(server)
        Delivery(server, self.mail, self.tracker)

    def saved(self, pane: Pane) -> SavedAgent | None:
        """For the record of `restore`, which is also written when the installation has been deleted."""
        return saved_agent(self.tracker, pane)

    def report(self, pane: Pane, state: State | None, at: float, conversation: str | None, answer: str | None) -> None:
        """Takes an agent's word. Looking before and after, no state is missed, however short."""
        self.states.look(pane)
        terminal = pane.terminal
        report = Report(state, at, terminal.offset, terminal.foreground_pid(), answer) if state else None
        self.tracker.take_report(pane, report, conversation)
        self.states.look(pane)
