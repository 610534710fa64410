"""Every tmux command, declared once: its syntax, its usage line, its targets and its handler's module."""

from typing import Literal

from shimux.tmux_lang.errors import TmuxError
from shimux_core.base.records import NamedTuple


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
    """One command's declaration. The handler of `kill-pane` is `kill_pane` in `shimux.tmux_commands.<module>`."""

    name: str
    module: str
    alias: str = ""
    usage: str = ""
    """The synopsis that `list-commands` prints."""
    flags: str = ""
    """As for getopt: a letter followed by a colon takes a value, and one followed by two may."""
    min_args: int = 0
    max_args: int | None = 0
    """None for any number."""
    target: TargetSpec | None = None
    source: TargetSpec | None = None
    client: str = ""
    """The flag that names a target client, followed by `?` if the command can do without one."""
    first_command_arg: int | None = None
    """The position of the first argument that may be commands in braces."""
    mutates: bool = True
    """False if running it twice is harmless, or if its handler calls `call.begin()` itself when it is not."""
    starts_server: bool = False
    read_only: bool = False
    """A read-only client may use it."""
    later_flags: str = ""
    """tmux 3.8's flags, where they clash with 3.6a's. They are tried on words that do not parse otherwise."""
    added: bool = False
    """It came after tmux 3.6a, and so takes no abbreviation away from an older command."""


# fmt: off
COMMANDS = (
    CommandSpec("attach-session", alias="attach", module="clients", flags="c:df:rt:xE", mutates=False,
                starts_server=True, read_only=True,
                usage="[-dErx] [-c working-directory] [-f flags] [-t target-session]"),
    CommandSpec("bind-key", alias="bind", module="bindings", flags="nrN:T:", min_args=1, max_args=None,
                first_command_arg=0,
                usage="[-nr] [-T key-table] [-N note] key [command [argument ...]]"),
    CommandSpec("break-pane", alias="breakp", module="panes", flags="abdn:s:t:F:Px:y:WX:Y:", source=PANE,
                usage="[-abdPW] [-F format] [-n window-name] [-s src-pane] [-t dst-window] [-x width] [-y height] "
                      "[-X x-position] [-Y y-position]"),
    CommandSpec("capture-pane", alias="capturep", module="capture", flags="ab:epqt:CE:JMNPS:TFHILR", target=PANE,
                usage="[-aCeFHIJLMNpPqRT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]"),
    CommandSpec("choose-buffer", module="choosers", flags="f:rt:yF:K:NO:Zk", max_args=1, target=PANE,
                first_command_arg=0,
                usage="[-kNrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"),
    CommandSpec("choose-client", module="choosers", flags="f:rt:yF:K:NO:Zhik", max_args=1, target=PANE,
                first_command_arg=0,
                usage="[-hikNrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"),
    CommandSpec("choose-tree", module="choosers", flags="f:rst:wyF:GK:NO:Zhk", max_args=1, target=PANE,
                first_command_arg=0,
                usage="[-GhkNrswZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] "
                      "[template]"),
    CommandSpec("clear-history", alias="clearhist", module="capture", flags="t:H", target=PANE,
                usage="[-H] [-t target-pane]"),
    CommandSpec("clear-prompt-history", alias="clearphist", module="prompts", flags="T:",
                usage="[-T prompt-type]"),
    CommandSpec("clock-mode", module="choosers", flags="t:", target=PANE,
                usage="[-t target-pane]"),
    CommandSpec("command-prompt", module="prompts", flags="biklp:t:FI:NT:1eCP", max_args=1, client="t",
                first_command_arg=0,
                usage="[-1CbeFiklNP] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]"),
    CommandSpec("confirm-before", alias="confirm", module="prompts", flags="bc:p:t:y", min_args=1, max_args=1,
                client="t", first_command_arg=0,
                usage="[-by] [-c confirm-key] [-p prompt] [-t target-client] command"),
    CommandSpec("copy-mode", module="copy", flags="deqs:t:uHMSk", target=PANE, source=PANE,
                usage="[-dekHMqSu] [-s src-pane] [-t target-pane]"),
    CommandSpec("customize-mode", module="choosers", flags="f:t:yF:NZk", target=PANE,
                usage="[-kNZ] [-F format] [-f filter] [-t target-pane]"),
    CommandSpec("delete-buffer", alias="deleteb", module="buffers", flags="b:",
                usage="[-b buffer-name]"),
    CommandSpec("detach-client", alias="detach", module="clients", flags="as:t:E:P", source=ANY_SESSION, client="t",
                read_only=True,
                usage="[-aP] [-E shell-command] [-s target-session] [-t target-client]"),
    CommandSpec("display-menu", alias="menu", module="overlays", flags="b:c:s:t:x:y:C:H:MOS:T:", min_args=1,
                max_args=None, target=PANE, client="c", first_command_arg=0,
                usage="[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] "
                      "[-s style] [-S border-style] [-t target-pane] [-T title] [-x position] "
                      "[-y position] name [key] [command] ..."),
    CommandSpec("display-message", alias="display", module="display", flags="ac:d:lpt:vCF:INj", max_args=1,
                target=ANY_PANE, client="c?", mutates=False,
                usage="[-aCIjlNpv] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]"),
    CommandSpec("display-popup", alias="popup", module="overlays", flags="b:c:d:e:h:ks:t:w:x:y:BCENS:T:",
                max_args=None, target=PANE, client="c",
                usage="[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] "
                      "[-h height] [-s style] [-S border-style] [-t target-pane] [-T title] [-w width] [-x position] "
                      "[-y position] [shell-command [argument ...]]"),
    CommandSpec("display-panes", alias="displayp", module="overlays", flags="bd:t:Nks:Z", max_args=1, client="t?",
                first_command_arg=0,
                usage="[-bkNZ] [-d duration] [-s source-window] [-t target-client] [template]"),
    CommandSpec("find-window", alias="findw", module="choosers", flags="irt:CNTZ", min_args=1, max_args=1, target=PANE,
                usage="[-CiNrTZ] [-t target-pane] match-string"),
    CommandSpec("has-session", alias="has", module="sessions", flags="t:", target=SESSION, mutates=False,
                usage="[-t target-session]"),
    CommandSpec("if-shell", alias="if", module="shell", flags="bt:F", min_args=2, max_args=3, target=ANY_PANE,
                first_command_arg=1, mutates=False,
                usage="[-bF] [-t target-pane] shell-command command [command]"),
    CommandSpec("join-pane", alias="joinp", module="panes", flags="bdfhl:p:s:t:v", target=PANE, source=MARKED_PANE,
                usage="[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]"),
    CommandSpec("kill-pane", alias="killp", module="panes", flags="at:f:", target=PANE,
                usage="[-a] [-f filter] [-t target-pane]"),
    CommandSpec("kill-server", module="server"),
    CommandSpec("kill-session", module="sessions", flags="at:Cf:g", target=SESSION,
                usage="[-aCg] [-f filter] [-t target-session]"),
    CommandSpec("kill-window", alias="killw", module="windows", flags="at:f:", target=WINDOW,
                usage="[-a] [-f filter] [-t target-window]"),
    CommandSpec("last-pane", alias="lastp", module="panes", flags="det:Z", target=WINDOW,
                usage="[-deZ] [-t target-window]"),
    CommandSpec("last-window", alias="last", module="windows", flags="t:", target=SESSION,
                usage="[-t target-session]"),
    CommandSpec("link-window", alias="linkw", module="windows", flags="abdks:t:", source=WINDOW,
                usage="[-abdk] [-s src-window] [-t dst-window]"),
    CommandSpec("list-buffers", alias="lsb", module="buffers", flags="f:F:rO:", mutates=False,
                usage="[-F format] [-f filter] [-O order]"),
    CommandSpec("list-clients", alias="lsc", module="clients", flags="f:t:F:rO:", target=SESSION, mutates=False,
                read_only=True,
                usage="[-F format] [-f filter] [-O order][-t target-session]"),
    CommandSpec("list-commands", alias="lscm", module="listing", flags="F:", max_args=1, mutates=False,
                starts_server=True,
                usage="[-F format] [command]"),
    CommandSpec("list-keys", alias="lsk", module="bindings", flags="aNP:T:1rF:O:", max_args=1, mutates=False,
                starts_server=True,
                usage="[-1aNr] [-F format] [-O order] [-P prefix-string][-T key-table] [key]"),
    CommandSpec("list-panes", alias="lsp", module="listing", flags="af:st:F:rO:", target=WINDOW, mutates=False,
                usage="[-asr] [-F format] [-f filter] [-O order][-t target-window]"),
    CommandSpec("list-sessions", alias="ls", module="listing", flags="f:F:rO:", mutates=False,
                usage="[-r] [-F format] [-f filter] [-O order]"),
    CommandSpec("list-windows", alias="lsw", module="listing", flags="af:t:F:rO:", target=SESSION, mutates=False,
                usage="[-ar] [-F format] [-f filter] [-O order][-t target-session]"),
    CommandSpec("load-buffer", alias="loadb", module="buffers", flags="b:t:w", min_args=1, max_args=1, client="t?",
                usage="[-b buffer-name] [-t target-client] path"),
    CommandSpec("lock-client", alias="lockc", module="clients", flags="t:", client="t",
                usage="[-t target-client]"),
    CommandSpec("lock-server", alias="lock", module="clients"),
    CommandSpec("lock-session", alias="locks", module="clients", flags="t:", target=SESSION,
                usage="[-t target-session]"),
    CommandSpec("move-pane", alias="movep", module="panes", flags="bdfhl:p:s:t:vz:D::L::MP:R::U::X:Y:", target=PANE,
                source=MARKED_PANE,
                usage="[-bdfhMv] [-D lines] [-l size] [-L columns] [-P position] [-R columns] [-s src-pane] "
                      "[-t dst-pane] [-U lines] [-X x-position] [-Y y-position] [-z z-index]"),
    CommandSpec("move-window", alias="movew", module="windows", flags="abdkrs:t:", source=WINDOW,
                usage="[-abdkr] [-s src-window] [-t dst-window]"),
    CommandSpec("new-pane", alias="newp", module="panes", flags="bc:de:fhkl:m:p:s:t:vx:y:AB:CDEF:IKLMOPR:S:T:WX:Y:Z",
                max_args=None, target=PANE, added=True,
                usage="[-AbCDefhIkKLMOPvWZ] [-B border-lines] [-c start-directory] [-e environment] [-F format] "
                      "[-l size] [-m message] [-p percentage] [-s style] [-S active-border-style] "
                      "[-R inactive-border-style] [-T title] [-x width] [-y height] [-X x-position] [-Y y-position] "
                      "[-t target-pane] [shell-command [argument ...]]"),
    CommandSpec("new-session", alias="new", module="sessions", flags="c:de:f:n:s:t:x:y:ADEF:PX", max_args=None,
                starts_server=True,
                usage="[-AdDEPX] [-c start-directory] [-e environment] [-F format] [-f flags] [-n window-name] "
                      "[-s session-name] [-t target-session] [-x width] [-y height] [shell-command [argument ...]]"),
    CommandSpec("new-window", alias="neww", module="windows", flags="abc:de:kn:t:F:PSE", max_args=None,
                usage="[-abdEkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] "
                      "[-t target-window] [shell-command [argument ...]]"),
    CommandSpec("next-layout", alias="nextl", module="layouts", flags="t:", target=WINDOW,
                usage="[-t target-window]"),
    CommandSpec("next-window", alias="next", module="windows", flags="at:", target=SESSION,
                usage="[-a] [-t target-session]"),
    CommandSpec("paste-buffer", alias="pasteb", module="buffers", flags="b:dprs:t:S", target=PANE,
                usage="[-dprS] [-s separator] [-b buffer-name] [-t target-pane]"),
    CommandSpec("pipe-pane", alias="pipep", module="pipe", flags="ot:IO", max_args=1, target=PANE,
                usage="[-IOo] [-t target-pane] [shell-command]"),
    CommandSpec("previous-layout", alias="prevl", module="layouts", flags="t:", target=WINDOW,
                usage="[-t target-window]"),
    CommandSpec("previous-window", alias="prev", module="windows", flags="at:", target=SESSION,
                usage="[-a] [-t target-session]"),
    CommandSpec("refresh-client", alias="refresh", module="clients", flags="cf:l::r:t:A:B:C:DF:LRSU", max_args=1,
                client="t",
                usage="[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r pane:report] "
                      "[-t target-client] [adjustment]"),
    CommandSpec("rename-session", alias="rename", module="sessions", flags="t:", min_args=1, max_args=1, target=SESSION,
                usage="[-t target-session] new-name"),
    CommandSpec("rename-window", alias="renamew", module="windows", flags="t:", min_args=1, max_args=1, target=WINDOW,
                usage="[-t target-window] new-name"),
    CommandSpec("resize-pane", alias="resizep", module="layouts", flags="t:x:y:DLMRTUZ", max_args=1, target=PANE,
                later_flags="t:x:y:D::L::MR::TU::Z",
                usage="[-MTZ] [-D lines] [-L columns] [-R columns] [-U lines] [-x width] [-y height] "
                      "[-t target-pane]"),
    CommandSpec("resize-window", alias="resizew", module="windows", flags="at:x:y:ADLRU", max_args=1, target=WINDOW,
                usage="[-aADLRU] [-x width] [-y height] [-t target-window] [adjustment]"),
    CommandSpec("respawn-pane", alias="respawnp", module="panes", flags="c:e:kt:E", max_args=None, target=PANE,
                usage="[-Ek] [-c start-directory] [-e environment] [-t target-pane] [shell-command [argument ...]]"),
    CommandSpec("respawn-window", alias="respawnw", module="windows", flags="c:e:kt:E", max_args=None, target=WINDOW,
                usage="[-Ek] [-c start-directory] [-e environment] [-t target-window] [shell-command [argument ...]]"),
    CommandSpec("rotate-window", alias="rotatew", module="panes", flags="t:DUZ", target=WINDOW,
                usage="[-DUZ] [-t target-window]"),
    CommandSpec("run-shell", alias="run", module="shell", flags="bc:d:s:t:CE", max_args=None, target=ANY_PANE,
                first_command_arg=0, mutates=False,
                usage="[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command [argument ...]]"),
    CommandSpec("save-buffer", alias="saveb", module="buffers", flags="ab:", min_args=1, max_args=1,
                usage="[-a] [-b buffer-name] path"),
    CommandSpec("select-layout", alias="selectl", module="layouts", flags="nopt:E", max_args=1, target=PANE,
                usage="[-Enop] [-t target-pane] [layout-name]"),
    CommandSpec("select-pane", alias="selectp", module="panes", flags="deglmt:DLMP:RT:UZ", target=PANE,
                usage="[-DdeLlMmRUZ] [-T title] [-t target-pane]"),
    CommandSpec("select-window", alias="selectw", module="windows", flags="lnpt:T", target=WINDOW,
                usage="[-lnpT] [-t target-window]"),
    CommandSpec("send-keys", alias="send", module="send", flags="c:lt:FHKMN:RX", max_args=None, target=PANE,
                client="c?",
                usage="[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]"),
    CommandSpec("send-prefix", module="send", flags="t:2", target=PANE,
                usage="[-2] [-t target-pane]"),
    CommandSpec("server-access", module="server", flags="adlrwg", max_args=1,
                usage="[-adglrw] [-t target-pane] [user|group]"),
    CommandSpec("set-buffer", alias="setb", module="buffers", flags="ab:n:t:w", max_args=1, client="t?",
                usage="[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]"),
    CommandSpec("set-environment", alias="setenv", module="environment", flags="ghrt:uF", min_args=1, max_args=2,
                target=ANY_SESSION,
                usage="[-Fhgru] [-t target-session] variable [value]"),
    CommandSpec("set-hook", module="hooks", flags="agpt:uwRB:ET", max_args=2, target=ANY_PANE, first_command_arg=1,
                usage="[-agpERTuw] [-B name:what:format] [-t target-pane] [hook] [command]"),
    CommandSpec("set-option", alias="set", module="options", flags="agopqst:uwFU", min_args=1, max_args=2,
                target=ANY_PANE, first_command_arg=1,
                usage="[-aFgopqsuUw] [-t target-pane] option [value]"),
    CommandSpec("set-window-option", alias="setw", module="options", flags="agoqt:uF", min_args=1, max_args=2,
                target=ANY_WINDOW, first_command_arg=1,
                usage="[-aFgoqu] [-t target-window] option [value]"),
    CommandSpec("show-buffer", alias="showb", module="buffers", flags="b:", mutates=False,
                usage="[-b buffer-name]"),
    CommandSpec("show-environment", alias="showenv", module="environment", flags="ghst:", max_args=1,
                target=ANY_SESSION, mutates=False,
                usage="[-hgs] [-t target-session] [variable]"),
    CommandSpec("show-hooks", module="hooks", flags="gpt:wBF:", max_args=1, target=ANY_PANE, mutates=False,
                usage="[-Bgpw] [-F format] [-t target-pane] [hook]"),
    CommandSpec("show-messages", alias="showmsgs", module="clients", flags="t:JT", client="t?", mutates=False,
                usage="[-JT] [-t target-client]"),
    CommandSpec("show-options", alias="show", module="options", flags="gpqst:vwAHF:", max_args=1, target=ANY_PANE,
                mutates=False,
                usage="[-AgHpqsvw] [-F format] [-t target-pane] [option]"),
    CommandSpec("show-prompt-history", alias="showphist", module="prompts", flags="T:", mutates=False,
                usage="[-T prompt-type]"),
    CommandSpec("show-window-options", alias="showw", module="options", flags="gt:vF:", max_args=1, target=ANY_WINDOW,
                mutates=False,
                usage="[-gv] [-F format] [-t target-window] [option]"),
    CommandSpec("source-file", alias="source", module="source", flags="nqt:vF", min_args=1, max_args=None,
                target=ANY_PANE, mutates=False,
                usage="[-Fnqv] [-t target-pane] path ..."),
    CommandSpec("split-window", alias="splitw", module="panes", flags="bc:de:fhl:p:t:vF:IPZkm:s:B:ER:S:T:W",
                max_args=None, target=PANE,
                usage="[-bdefhIklPvWZ] [-B border-lines] [-c start-directory] [-e environment] [-F format] [-l size] "
                      "[-m message] [-p percentage] [-s style] [-S active-border-style] [-R inactive-border-style] "
                      "[-T title] [-t target-pane] [shell-command [argument ...]]"),
    CommandSpec("start-server", alias="start", module="server", mutates=False, starts_server=True),
    CommandSpec("suspend-client", alias="suspendc", module="clients", flags="t:", client="t",
                usage="[-t target-client]"),
    CommandSpec("swap-pane", alias="swapp", module="panes", flags="ds:t:DUZ", target=PANE, source=MARKED_PANE,
                usage="[-dDUZ] [-s src-pane] [-t dst-pane]"),
    CommandSpec("swap-window", alias="swapw", module="windows", flags="ds:t:", target=WINDOW, source=MARKED_WINDOW,
                usage="[-d] [-s src-window] [-t dst-window]"),
    CommandSpec("switch-client", alias="switchc", module="clients", flags="c:lnprt:EFT:ZO:", client="c", read_only=True,
                usage="[-ElnprZ] [-c target-client] [-t target-session] [-T key-table] [-O order]"),
    CommandSpec("switch-mode", module="choosers", flags="kst:wF:Z", max_args=1, target=PANE, first_command_arg=0,
                added=True,
                usage="[-kswZ] [-F format] [-t target-pane] [command]"),
    CommandSpec("unbind-key", alias="unbind", module="bindings", flags="anqT:", max_args=1,
                usage="[-anq] [-T key-table] key"),
    CommandSpec("unlink-window", alias="unlinkw", module="windows", flags="kt:", target=WINDOW,
                usage="[-k] [-t target-window]"),
    CommandSpec("wait-for", alias="wait", module="wait", flags="LSUlvw:EF:", min_args=1, max_args=1, mutates=False,
                usage="[-ELSUlv] [-F format] [-w waiter] name"),
)
# fmt: on

_BY_WORD = {word: command for command in COMMANDS for word in (command.name, command.alias) if word}


def find_command(word: str) -> CommandSpec:
    """The command with this name or alias, or the only one whose name starts so."""
    if command := _BY_WORD.get(word):
        return command
    candidates = [command for command in COMMANDS if command.name.startswith(word)]
    candidates = [command for command in candidates if not command.added] or candidates
    if not candidates:
        raise TmuxError(f"unknown command: {word}")
    if len(candidates) > 1:
        raise TmuxError(f"ambiguous command: {word}, could be: {', '.join(c.name for c in candidates)}")
    return candidates[0]
