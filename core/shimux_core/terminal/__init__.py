"""The server's side of the keeper: terminals with their programs, screens and journals."""

from shimux_core.terminal.holds import JournalHold
from shimux_core.terminal.link import KeeperLink
from shimux_core.terminal.terminal import Terminal
from shimux_core.terminal.terminals import Terminals
from shimux_core.terminal.values import Exit, Launch, LineMode, Output

__all__ = ["Exit", "JournalHold", "KeeperLink", "Launch", "LineMode", "Output", "Terminal", "Terminals"]
