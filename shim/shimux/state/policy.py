"""The difference between native and tmux behaviour, for clients and for sessions.

A native client stands in for running the program in the terminal itself, and a native session belongs to a script.
Neither may be surprised by the user's tmux configuration. Two parts are below this layer: `model.native` pins
their options, and `input.pane_input` types into their panes.
"""

from shimux_core.base.records import NamedTuple
from shimux_core.keys.names import Key, Mod
from shimux_core.model import Session, Window

RUN_MARK = "@shimux-run"
"""The option that marks a session made by `run`."""


class ClientPolicy(NamedTuple):
    """How a client treats keys, alerts and the end of its session."""

    fixed_prefix: Key | None
    """In place of `prefix`, `prefix2`, `prefix-timeout` and `key-table`."""
    root_keys: bool
    """Keys, and not only the mouse, are looked up in the root table."""
    plain_keys_as_typed: bool
    """Characters and Escape reach any pane as the terminal sent them."""
    alert_options: bool
    """`visual-bell` and its kin apply. Otherwise only a bell is passed on."""
    forwards_to_terminal: bool
    """A program's clipboard and notifications reach the terminal, whatever `set-clipboard` says."""
    locks_when_idle: bool
    outlives_session: bool
    """`detach-on-destroy` may move it to another session."""
    sizes_last: bool
    """Windows keep its size after it has left, and new ones may start at it."""


class SessionPolicy(NamedTuple):
    """What of tmux's automatic behaviour reaches a session and its windows."""

    global_hooks: bool
    ends_when_unattached: bool
    """`destroy-unattached` and `exit-unattached` may end it."""
    updates_environment: bool
    """`update-environment` applies when a client attaches."""
    keeps_asked_size: bool
    """Windows go back to the size that was asked for when the last client leaves."""
    always_reports_focus: bool
    """Whatever `focus-events` says."""
    plain_keys_as_typed: bool
    """Characters and Escape reach its panes as any client's terminal sent them."""
    keeps_ended_panes: bool
    """They stay for scripts to read, with no dead-pane notice drawn on them."""
    shows_command_output: bool
    """Configuration errors and the output of `run-shell` may cover a pane."""


TMUX_CLIENT = ClientPolicy(
    fixed_prefix=None,
    root_keys=True,
    plain_keys_as_typed=False,
    alert_options=True,
    forwards_to_terminal=False,
    locks_when_idle=True,
    outlives_session=True,
    sizes_last=True,
)
NATIVE_CLIENT = ClientPolicy(
    fixed_prefix=Key("b", Mod.CTRL),
    root_keys=False,
    plain_keys_as_typed=True,
    alert_options=False,
    forwards_to_terminal=True,
    locks_when_idle=False,
    outlives_session=False,
    sizes_last=False,
)
TMUX_SESSION = SessionPolicy(
    global_hooks=True,
    ends_when_unattached=True,
    updates_environment=True,
    keeps_asked_size=False,
    always_reports_focus=False,
    plain_keys_as_typed=False,
    keeps_ended_panes=False,
    shows_command_output=True,
)
NATIVE_SESSION = SessionPolicy(
    global_hooks=False,
    ends_when_unattached=False,
    updates_environment=False,
    keeps_asked_size=True,
    always_reports_focus=True,
    plain_keys_as_typed=True,
    keeps_ended_panes=True,
    shows_command_output=False,
)


def policy_of(subject: Session | Window) -> SessionPolicy:
    return NATIVE_SESSION if subject.native else TMUX_SESSION
