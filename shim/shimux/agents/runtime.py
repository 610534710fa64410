"""The agents' part of the server."""

from shimux.agents.delivery import Delivery
from shimux.agents.mail import Mail
from shimux.agents.states import AgentStates
from shimux.agents.tracker import AgentTracker
from shimux.state.server_state import ServerState


class Agents:
    """Made when a verb first needs it, or at a recovery if agents or mail were stored."""

    def __init__(self, server: ServerState) -> None:
        self.tracker = AgentTracker(server)
        self.states = AgentStates(server, self.tracker)
        self.mail = Mail(server)
        Delivery(server, self.mail, self.tracker)
