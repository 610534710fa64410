"""Every tmux command, declared once: how it is parsed, what it is aimed at and where its handler is."""

from typing import Literal, NamedTuple

from shimux.tmux_lang.errors import TmuxError


class TargetSpec(NamedTuple):
    """How the queue turns `-t` or `-s` into a target before the handler runs."""

    kind: Literal["session", "window", "pane"]
    optional: bool = False
    """The handler runs even if nothing was found."""
    marked: bool = False
    """It defaults to the marked pane."""


SESSION, WINDOW, PANE = TargetSpec("session"), TargetSpec("window"), TargetSpec("pane")
ANY_SESSION, ANY_WINDOW, ANY_PANE = TargetSpec("session", True), TargetSpec("window", True), TargetSpec("pane", True)
MARKED_WINDOW, MARKED_PANE = TargetSpec("window", marked=True), TargetSpec("pane", marked=True)


class CommandSpec(NamedTuple):
    """The handler of `kill-pane` is `kill_pane` in `shimux.tmux_commands.<module>`."""

    name: str
    alias: str
    flags: str
    """As for getopt: a letter followed by a colon takes a value."""
    least: int
    most: int | None
    module: str
    target: TargetSpec | None = None
    source: TargetSpec | None = None
    client: str = ""
    """The flag that names a target client, followed by `?` if the command can do without one."""
    blocks: int | None = None
    """The position of the first argument that may be commands in braces."""
    changes: bool = True
    """False if running it twice is harmless, or if its handler calls `call.begin()` itself when it is not."""
    starts_server: bool = False
    read_only: bool = False
    """A read-only client may use it."""


COMMANDS = (
    CommandSpec(
        "attach-session", "attach", "c:df:rt:xE", 0, 0, "clients", changes=False, starts_server=True, read_only=True
    ),
    CommandSpec("bind-key", "bind", "nrN:T:", 1, None, "bindings", blocks=0),
    CommandSpec("break-pane", "breakp", "abdn:s:t:F:P", 0, 0, "panes", source=PANE),
    CommandSpec("capture-pane", "capturep", "ab:epqt:CE:JMNPS:T", 0, 0, "capture", PANE),
    CommandSpec("choose-buffer", "", "f:rt:yF:K:NO:Z", 0, 1, "choosers", PANE, blocks=0),
    CommandSpec("choose-client", "", "f:rt:yF:K:NO:Z", 0, 1, "choosers", PANE, blocks=0),
    CommandSpec("choose-tree", "", "f:rst:wyF:GK:NO:Z", 0, 1, "choosers", PANE, blocks=0),
    CommandSpec("clear-history", "clearhist", "t:H", 0, 0, "capture", PANE),
    CommandSpec("clear-prompt-history", "clearphist", "T:", 0, 0, "prompts"),
    CommandSpec("clock-mode", "", "t:", 0, 0, "choosers", PANE),
    CommandSpec("command-prompt", "", "biklp:t:FI:NT:1", 0, 1, "prompts", client="t", blocks=0),
    CommandSpec("confirm-before", "confirm", "bc:p:t:y", 1, 1, "prompts", client="t", blocks=0),
    CommandSpec("copy-mode", "", "deqs:t:uHMS", 0, 0, "copy", PANE, source=PANE),
    CommandSpec("customize-mode", "", "f:t:yF:NZ", 0, 0, "choosers", PANE),
    CommandSpec("delete-buffer", "deleteb", "b:", 0, 0, "buffers"),
    CommandSpec("detach-client", "detach", "as:t:E:P", 0, 0, "clients", source=ANY_SESSION, client="t", read_only=True),
    CommandSpec("display-menu", "menu", "b:c:s:t:x:y:C:H:MOS:T:", 1, None, "overlays", PANE, client="c", blocks=0),
    CommandSpec("display-message", "display", "ac:d:lpt:vCF:IN", 0, 1, "display", ANY_PANE, client="c?", changes=False),
    CommandSpec("display-popup", "popup", "b:c:d:e:h:ks:t:w:x:y:BCENS:T:", 0, None, "overlays", PANE, client="c"),
    CommandSpec("display-panes", "displayp", "bd:t:N", 0, 1, "overlays", client="t", blocks=0),
    CommandSpec("find-window", "findw", "irt:CNTZ", 1, 1, "choosers", PANE),
    CommandSpec("has-session", "has", "t:", 0, 0, "sessions", SESSION, changes=False),
    CommandSpec("if-shell", "if", "bt:F", 2, 3, "shell", ANY_PANE, blocks=1, changes=False),
    CommandSpec("join-pane", "joinp", "bdfhl:p:s:t:v", 0, 0, "panes", PANE, source=MARKED_PANE),
    CommandSpec("kill-pane", "killp", "at:", 0, 0, "panes", PANE),
    CommandSpec("kill-server", "", "", 0, 0, "server"),
    CommandSpec("kill-session", "", "at:C", 0, 0, "sessions", SESSION),
    CommandSpec("kill-window", "killw", "at:", 0, 0, "windows", WINDOW),
    CommandSpec("last-pane", "lastp", "det:Z", 0, 0, "panes", WINDOW),
    CommandSpec("last-window", "last", "t:", 0, 0, "windows", SESSION),
    CommandSpec("link-window", "linkw", "abdks:t:", 0, 0, "windows", source=WINDOW),
    CommandSpec("list-buffers", "lsb", "f:F:", 0, 0, "buffers", changes=False),
    CommandSpec("list-clients", "lsc", "f:t:F:", 0, 0, "clients", SESSION, changes=False, read_only=True),
    CommandSpec("list-commands", "lscm", "F:", 0, 1, "listing", changes=False, starts_server=True),
    CommandSpec("list-keys", "lsk", "aNP:T:1", 0, 1, "bindings", changes=False, starts_server=True),
    CommandSpec("list-panes", "lsp", "af:st:F:", 0, 0, "listing", WINDOW, changes=False),
    CommandSpec("list-sessions", "ls", "f:F:", 0, 0, "listing", changes=False),
    CommandSpec("list-windows", "lsw", "af:t:F:", 0, 0, "listing", SESSION, changes=False),
    CommandSpec("load-buffer", "loadb", "b:t:w", 1, 1, "buffers", client="t?"),
    CommandSpec("lock-client", "lockc", "t:", 0, 0, "clients", client="t"),
    CommandSpec("lock-server", "lock", "", 0, 0, "clients"),
    CommandSpec("lock-session", "locks", "t:", 0, 0, "clients", SESSION),
    CommandSpec("move-pane", "movep", "bdfhl:p:s:t:v", 0, 0, "panes", PANE, source=MARKED_PANE),
    CommandSpec("move-window", "movew", "abdkrs:t:", 0, 0, "windows", source=WINDOW),
    CommandSpec("new-session", "new", "c:de:f:n:s:t:x:y:ADEF:PX", 0, None, "sessions", starts_server=True),
    CommandSpec("new-window", "neww", "abc:de:kn:t:F:PS", 0, None, "windows"),
    CommandSpec("next-layout", "nextl", "t:", 0, 0, "layouts", WINDOW),
    CommandSpec("next-window", "next", "at:", 0, 0, "windows", SESSION),
    CommandSpec("paste-buffer", "pasteb", "b:dprs:t:", 0, 0, "buffers", PANE),
    CommandSpec("pipe-pane", "pipep", "ot:IO", 0, 1, "pipe", PANE),
    CommandSpec("previous-layout", "prevl", "t:", 0, 0, "layouts", WINDOW),
    CommandSpec("previous-window", "prev", "at:", 0, 0, "windows", SESSION),
    CommandSpec("refresh-client", "refresh", "cf:lr:t:A:B:C:DF:LRSU", 0, 1, "clients", client="t"),
    CommandSpec("rename-session", "rename", "t:", 1, 1, "sessions", SESSION),
    CommandSpec("rename-window", "renamew", "t:", 1, 1, "windows", WINDOW),
    CommandSpec("resize-pane", "resizep", "t:x:y:DLMRTUZ", 0, 1, "layouts", PANE),
    CommandSpec("resize-window", "resizew", "at:x:y:ADLRU", 0, 1, "windows", WINDOW),
    CommandSpec("respawn-pane", "respawnp", "c:e:kt:", 0, None, "panes", PANE),
    CommandSpec("respawn-window", "respawnw", "c:e:kt:", 0, None, "windows", WINDOW),
    CommandSpec("rotate-window", "rotatew", "t:DUZ", 0, 0, "panes", WINDOW),
    CommandSpec("run-shell", "run", "bc:d:s:t:CE", 0, 1, "shell", ANY_PANE, blocks=0, changes=False),
    CommandSpec("save-buffer", "saveb", "ab:", 1, 1, "buffers"),
    CommandSpec("select-layout", "selectl", "nopt:E", 0, 1, "layouts", PANE),
    CommandSpec("select-pane", "selectp", "deglmt:DLMP:RT:UZ", 0, 0, "panes", PANE),
    CommandSpec("select-window", "selectw", "lnpt:T", 0, 0, "windows", WINDOW),
    CommandSpec("send-keys", "send", "c:lt:FHKMN:RX", 0, None, "send", PANE, client="c?"),
    CommandSpec("send-prefix", "", "t:2", 0, 0, "send", PANE),
    CommandSpec("server-access", "", "adlrw", 0, 1, "server"),
    CommandSpec("set-buffer", "setb", "ab:n:t:w", 0, 1, "buffers", client="t?"),
    CommandSpec("set-environment", "setenv", "ghrt:uF", 1, 2, "environment", ANY_SESSION),
    CommandSpec("set-hook", "", "agpt:uwR", 1, 2, "options", ANY_PANE, blocks=1),
    CommandSpec("set-option", "set", "agopqst:uwFU", 1, 2, "options", ANY_PANE, blocks=1),
    CommandSpec("set-window-option", "setw", "agoqt:uF", 1, 2, "options", ANY_WINDOW, blocks=1),
    CommandSpec("show-buffer", "showb", "b:", 0, 0, "buffers", changes=False),
    CommandSpec("show-environment", "showenv", "ghst:", 0, 1, "environment", ANY_SESSION, changes=False),
    CommandSpec("show-hooks", "", "gpt:w", 0, 1, "options", ANY_PANE, changes=False),
    CommandSpec("show-messages", "showmsgs", "t:JT", 0, 0, "clients", client="t?", changes=False),
    CommandSpec("show-options", "show", "gpqst:vwAH", 0, 1, "options", ANY_PANE, changes=False),
    CommandSpec("show-prompt-history", "showphist", "T:", 0, 0, "prompts", changes=False),
    CommandSpec("show-window-options", "showw", "gt:v", 0, 1, "options", ANY_WINDOW, changes=False),
    CommandSpec("source-file", "source", "nqt:vF", 1, None, "source", ANY_PANE, changes=False),
    CommandSpec("split-window", "splitw", "bc:de:fhl:p:t:vF:IPZ", 0, None, "panes", PANE),
    CommandSpec("start-server", "start", "", 0, 0, "server", changes=False, starts_server=True),
    CommandSpec("suspend-client", "suspendc", "t:", 0, 0, "clients", client="t"),
    CommandSpec("swap-pane", "swapp", "ds:t:DUZ", 0, 0, "panes", PANE, source=MARKED_PANE),
    CommandSpec("swap-window", "swapw", "ds:t:", 0, 0, "windows", WINDOW, source=MARKED_WINDOW),
    CommandSpec("switch-client", "switchc", "c:lnprt:EFT:Z", 0, 0, "clients", client="c", read_only=True),
    CommandSpec("unbind-key", "unbind", "anqT:", 0, 1, "bindings"),
    CommandSpec("unlink-window", "unlinkw", "kt:", 0, 0, "windows", WINDOW),
    CommandSpec("wait-for", "wait", "LSU", 1, 1, "wait", changes=False),
)

_BY_WORD = {word: command for command in COMMANDS for word in (command.name, command.alias) if word}


def find_command(word: str) -> CommandSpec:
    """The command with this name or alias, or the only one whose name starts so."""
    if command := _BY_WORD.get(word):
        return command
    candidates = [command for command in COMMANDS if command.name.startswith(word)]
    if not candidates:
        raise TmuxError(f"unknown command: {word}")
    if len(candidates) > 1:
        raise TmuxError(f"ambiguous command: {word}, could be: {', '.join(c.name for c in candidates)}")
    return candidates[0]
