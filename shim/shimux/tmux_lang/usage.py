"""The synopsis of each command, as `list-commands` prints it."""

USAGE = {
    "attach-session": "[-dErx] [-c working-directory] [-f flags] [-t target-session]",
    "bind-key": "[-nr] [-T key-table] [-N note] key [command [argument ...]]",
    "break-pane": "[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]",
    "capture-pane": "[-aCeJMNpPqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]",
    "choose-buffer": ("[-NrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"),
    "choose-client": ("[-NrZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"),
    "choose-tree": ("[-GNrswZ] [-F format] [-f filter] [-K key-format] [-O sort-order] [-t target-pane] [template]"),
    "clear-history": "[-H] [-t target-pane]",
    "clear-prompt-history": "[-T prompt-type]",
    "clock-mode": "[-t target-pane]",
    "command-prompt": "[-1bFkliN] [-I inputs] [-p prompts] [-t target-client] [-T prompt-type] [template]",
    "confirm-before": "[-by] [-c confirm-key] [-p prompt] [-t target-client] command",
    "copy-mode": "[-deHMqSu] [-s src-pane] [-t target-pane]",
    "customize-mode": "[-NZ] [-F format] [-f filter] [-t target-pane]",
    "delete-buffer": "[-b buffer-name]",
    "detach-client": "[-aP] [-E shell-command] [-s target-session] [-t target-client]",
    "display-menu": (
        "[-MO] [-b border-lines] [-c target-client] [-C starting-choice] [-H selected-style] [-s style] [-S "
        "border-style] [-t target-pane] [-T title] [-x position] [-y position] name [key] [command] ..."
    ),
    "display-message": "[-aCIlNpv] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]",
    "display-popup": (
        "[-BCEkN] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] [-h height] [-s "
        "style] [-S border-style] [-t target-pane] [-T title] [-w width] [-x position] [-y position] "
        "[shell-command [argument ...]]"
    ),
    "display-panes": "[-bN] [-d duration] [-t target-client] [template]",
    "find-window": "[-CiNrTZ] [-t target-pane] match-string",
    "has-session": "[-t target-session]",
    "if-shell": "[-bF] [-t target-pane] shell-command command [command]",
    "join-pane": "[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
    "kill-pane": "[-a] [-t target-pane]",
    "kill-server": "",
    "kill-session": "[-aC] [-t target-session]",
    "kill-window": "[-a] [-t target-window]",
    "last-pane": "[-deZ] [-t target-window]",
    "last-window": "[-t target-session]",
    "link-window": "[-abdk] [-s src-window] [-t dst-window]",
    "list-buffers": "[-F format] [-f filter]",
    "list-clients": "[-F format] [-f filter] [-t target-session]",
    "list-commands": "[-F format] [command]",
    "list-keys": "[-1aN] [-P prefix-string] [-T key-table] [key]",
    "list-panes": "[-as] [-F format] [-f filter] [-t target-window]",
    "list-sessions": "[-F format] [-f filter]",
    "list-windows": "[-a] [-F format] [-f filter] [-t target-session]",
    "load-buffer": "[-b buffer-name] [-t target-client] path",
    "lock-client": "[-t target-client]",
    "lock-server": "",
    "lock-session": "[-t target-session]",
    "move-pane": "[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]",
    "move-window": "[-abdkr] [-s src-window] [-t dst-window]",
    "new-session": (
        "[-AdDEPX] [-c start-directory] [-e environment] [-F format] [-f flags] [-n window-name] [-s "
        "session-name] [-t target-session] [-x width] [-y height] [shell-command [argument ...]]"
    ),
    "new-window": (
        "[-abdkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] [-t target-window] "
        "[shell-command [argument ...]]"
    ),
    "next-layout": "[-t target-window]",
    "next-window": "[-a] [-t target-session]",
    "paste-buffer": "[-dpr] [-s separator] [-b buffer-name] [-t target-pane]",
    "pipe-pane": "[-IOo] [-t target-pane] [shell-command]",
    "previous-layout": "[-t target-window]",
    "previous-window": "[-a] [-t target-session]",
    "refresh-client": (
        "[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r pane:report] [-t "
        "target-client] [adjustment]"
    ),
    "rename-session": "[-t target-session] new-name",
    "rename-window": "[-t target-window] new-name",
    "resize-pane": "[-DLMRTUZ] [-x width] [-y height] [-t target-pane] [adjustment]",
    "resize-window": "[-aADLRU] [-x width] [-y height] [-t target-window] [adjustment]",
    "respawn-pane": ("[-k] [-c start-directory] [-e environment] [-t target-pane] [shell-command [argument ...]]"),
    "respawn-window": ("[-k] [-c start-directory] [-e environment] [-t target-window] [shell-command [argument ...]]"),
    "rotate-window": "[-DUZ] [-t target-window]",
    "run-shell": "[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
    "save-buffer": "[-a] [-b buffer-name] path",
    "select-layout": "[-Enop] [-t target-pane] [layout-name]",
    "select-pane": "[-DdeLlMmRUZ] [-T title] [-t target-pane]",
    "select-window": "[-lnpT] [-t target-window]",
    "send-keys": "[-FHKlMRX] [-c target-client] [-N repeat-count] [-t target-pane] [key ...]",
    "send-prefix": "[-2] [-t target-pane]",
    "server-access": "[-adlrw] [-t target-pane] [user]",
    "set-buffer": "[-aw] [-b buffer-name] [-n new-buffer-name] [-t target-client] [data]",
    "set-environment": "[-Fhgru] [-t target-session] variable [value]",
    "set-hook": "[-agpRuw] [-t target-pane] hook [command]",
    "set-option": "[-aFgopqsuUw] [-t target-pane] option [value]",
    "set-window-option": "[-aFgoqu] [-t target-window] option [value]",
    "show-buffer": "[-b buffer-name]",
    "show-environment": "[-hgs] [-t target-session] [variable]",
    "show-hooks": "[-gpw] [-t target-pane] [hook]",
    "show-messages": "[-JT] [-t target-client]",
    "show-options": "[-AgHpqsvw] [-t target-pane] [option]",
    "show-prompt-history": "[-T prompt-type]",
    "show-window-options": "[-gv] [-t target-window] [option]",
    "source-file": "[-Fnqv] [-t target-pane] path ...",
    "split-window": (
        "[-bdefhIPvZ] [-c start-directory] [-e environment] [-F format] [-l size] [-t target-pane] "
        "[shell-command [argument ...]]"
    ),
    "start-server": "",
    "suspend-client": "[-t target-client]",
    "swap-pane": "[-dDUZ] [-s src-pane] [-t dst-pane]",
    "swap-window": "[-d] [-s src-window] [-t dst-window]",
    "switch-client": "[-ElnprZ] [-c target-client] [-t target-session] [-T key-table]",
    "unbind-key": "[-anq] [-T key-table] key",
    "unlink-window": "[-k] [-t target-window]",
    "wait-for": "[-L|-S|-U] channel",
}
