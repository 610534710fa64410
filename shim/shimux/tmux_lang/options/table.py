"""Every option and hook with tmux's default, in the order in which `show-options` lists them."""

from typing import Literal

from shimux.tmux_lang.options.status_format import STATUS_FORMAT
from shimux_core.base.records import NamedTuple


class Option(NamedTuple):
    """One option's or hook's declaration: its type, default and allowed values."""

    name: str
    kind: Literal["flag", "number", "choice", "string", "style", "colour", "key", "command"]
    default: bool | int | str | tuple[str, ...]
    """A tuple makes the option an array."""
    choices: str = ""
    """Separated by spaces. Setting no value toggles between the first two."""
    minimum: int = 0
    maximum: int = 2**31 - 1
    separators: str = ""
    """The characters at which a value for a whole array is split."""
    pane: bool = False
    """A window option that a pane may set for itself."""
    added: bool = False
    """It came after tmux 3.6a, and so takes no abbreviation away from an older option."""

    @property
    def is_array(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def is_hook(self) -> bool:
        return self.kind == "command" and self.is_array


_ACTIONS = "none any current other"
_VISUAL = "off on both"
_CURSORS = "default blinking-block block blinking-underline underline blinking-bar bar"
_BOXES = "single double heavy simple rounded padded none"
_THEME_COLOURS = tuple(
    Option(name, "colour", f"#{{?#{{e|>=:#{{client_colours}},256}},{rich},{plain}}}", added=True)
    for name, rich, plain in (
        ("dark-theme-black", "gray5", "black"),
        ("dark-theme-white", "gray90", "white"),
        ("dark-theme-light-grey", "gray70", "white"),
        ("dark-theme-dark-grey", "gray15", "black"),
        ("dark-theme-green", "yellowgreen", "green"),
        ("dark-theme-yellow", "darkgoldenrod", "yellow"),
        ("dark-theme-red", "indianred", "red"),
        ("dark-theme-blue", "skyblue3", "blue"),
        ("dark-theme-cyan", "cadetblue", "cyan"),
        ("dark-theme-magenta", "mediumpurple", "magenta"),
        ("light-theme-black", "gray10", "black"),
        ("light-theme-white", "gray95", "white"),
        ("light-theme-light-grey", "gray80", "white"),
        ("light-theme-dark-grey", "gray45", "black"),
        ("light-theme-green", "seagreen", "green"),
        ("light-theme-yellow", "darkgoldenrod", "yellow"),
        ("light-theme-red", "indianred4", "red"),
        ("light-theme-blue", "steelblue", "blue"),
        ("light-theme-cyan", "darkcyan", "cyan"),
        ("light-theme-magenta", "purple4", "magenta"),
    )
)

SERVER = (
    Option("backspace", "key", "C-?"),
    Option("buffer-limit", "number", 50, minimum=1),
    Option("clear-on-attach", "flag", True, added=True),
    Option(
        "command-alias",
        "string",
        (
            "split-pane=split-window",
            "splitp=split-window",
            "server-info=show-messages -JT",
            "info=show-messages -JT",
            "choose-window=choose-tree -w",
            "choose-session=choose-tree -s",
        ),
        separators=",",
    ),
    Option("codepoint-widths", "string", (), separators=","),
    Option("copy-command", "string", ""),
    Option("default-client-command", "command", "new-session"),
    Option("default-terminal", "string", "tmux-256color"),
    Option("editor", "string", "/usr/bin/vi"),
    Option("escape-time", "number", 10),
    Option("exit-empty", "flag", True),
    Option("exit-unattached", "flag", False),
    Option("extended-keys", "choice", "off", choices="off on always"),
    Option("extended-keys-format", "choice", "xterm", choices="csi-u xterm"),
    Option("focus-events", "flag", False),
    Option("get-clipboard", "choice", "buffer", choices="off buffer request both", added=True),
    Option("history-file", "string", ""),
    Option("input-buffer-size", "number", 1048576, minimum=1048576, maximum=2**32 - 1),
    Option("message-limit", "number", 1000),
    Option("prefix-timeout", "number", 0),
    Option("prompt-history-limit", "number", 100),
    Option("set-clipboard", "choice", "external", choices="off external on"),
    Option("terminal-overrides", "string", ("linux*:AX@",), separators=","),
    Option(
        "terminal-features",
        "string",
        ("xterm*:clipboard:ccolour:cstyle:focus:title", "screen*:title", "rxvt*:ignorefkeys"),
        separators=",",
    ),
    Option("theme", "choice", "detect", choices="detect terminal light dark", added=True),
    *_THEME_COLOURS,
    Option("user-keys", "string", (), separators=","),
    Option("variation-selector-always-wide", "flag", True),
)

SESSION = (
    Option("activity-action", "choice", "other", choices=_ACTIONS),
    Option("assume-paste-time", "number", 1),
    Option("base-index", "number", 0),
    Option("bell-action", "choice", "any", choices=_ACTIONS),
    Option("default-command", "string", ""),
    Option("default-shell", "string", "/bin/sh"),
    Option("default-size", "string", "80x24"),
    Option("destroy-unattached", "choice", "off", choices="off on keep-last keep-group"),
    Option("detach-on-destroy", "choice", "on", choices="off on no-detached previous next"),
    Option("display-panes-active-colour", "colour", "red"),
    Option("display-panes-colour", "colour", "blue"),
    Option("display-panes-time", "number", 1000, minimum=1),
    Option("display-time", "number", 750),
    Option("focus-follows-mouse", "flag", False, added=True),
    Option("history-limit", "number", 2000),
    Option("initial-repeat-time", "number", 0, maximum=2_000_000),
    Option("key-table", "string", "root"),
    Option("lock-after-time", "number", 0),
    Option("lock-command", "string", "lock -np"),
    Option("message-command-style", "style", "bg=black,fg=yellow"),
    Option(
        "message-format",
        "string",
        "#[#{?#{command_prompt},#{E:message-command-style},#{E:message-style}}]#{message}",
        added=True,
    ),
    Option("message-line", "choice", "0", choices="0 1 2 3 4"),
    Option("message-style", "style", "bg=yellow,fg=black"),
    Option("mouse", "flag", False),
    Option("prefix", "key", "C-b"),
    Option("prefix2", "key", "None"),
    Option("renumber-windows", "flag", False),
    Option("repeat-time", "number", 500, maximum=2_000_000),
    Option("set-titles", "flag", False),
    Option("set-titles-string", "string", '#S:#I:#W - "#T" #{session_alerts}'),
    Option("silence-action", "choice", "other", choices=_ACTIONS),
    Option("status", "choice", "on", choices="off on 2 3 4 5"),
    Option("status-bg", "colour", "default"),
    Option("status-fg", "colour", "default"),
    Option("status-format", "string", STATUS_FORMAT, separators=" ,"),
    Option("status-interval", "number", 15),
    Option("status-justify", "choice", "left", choices="left centre right absolute-centre"),
    Option("status-keys", "choice", "emacs", choices="emacs vi"),
    Option("status-left", "string", "[#{session_name}] "),
    Option("status-left-length", "number", 10, maximum=32767),
    Option("status-left-style", "style", "default"),
    Option("status-position", "choice", "bottom", choices="top bottom"),
    Option(
        "status-right",
        "string",
        ('#{?window_bigger,[#{window_offset_x}#,#{window_offset_y}] ,}"#{=21:pane_title}" %H:%M %d-%b-%y'),
    ),
    Option("status-right-length", "number", 40, maximum=32767),
    Option("status-right-style", "style", "default"),
    Option("status-style", "style", "bg=green,fg=black"),
    Option("prompt-cursor-colour", "colour", "cyan"),
    Option("prompt-command-cursor-colour", "colour", "", added=True),
    Option("prompt-cursor-style", "choice", "default", choices=_CURSORS),
    Option("prompt-command-cursor-style", "choice", "default", choices=_CURSORS, added=True),
    Option(
        "update-environment",
        "string",
        (
            "DISPLAY",
            "KRB5CCNAME",
            "MSYSTEM",
            "SSH_ASKPASS",
            "SSH_AUTH_SOCK",
            "SSH_AGENT_PID",
            "SSH_CONNECTION",
            "WINDOWID",
            "XAUTHORITY",
        ),
        separators=" ,",
    ),
    Option("visual-activity", "choice", "off", choices=_VISUAL),
    Option("visual-bell", "choice", "off", choices=_VISUAL),
    Option("visual-silence", "choice", "off", choices=_VISUAL),
    Option("word-separators", "string", "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"),
)

WINDOW = (
    Option("cursor-colour", "colour", "none", pane=True),
    Option("cursor-style", "choice", "default", choices=_CURSORS, pane=True),
    Option("menu-style", "style", "default"),
    Option("menu-selected-style", "style", "bg=yellow,fg=black"),
    Option("menu-border-style", "style", "default"),
    Option("menu-border-lines", "choice", "single", choices=_BOXES),
    Option("pane-status-current-style", "style", "default"),
    Option("pane-status-style", "style", "default"),
    Option("session-status-current-style", "style", "default"),
    Option("session-status-style", "style", "default"),
    Option("aggressive-resize", "flag", False),
    Option("allow-passthrough", "choice", "off", choices="off on all", pane=True),
    Option("allow-rename", "flag", False, pane=True),
    Option("allow-set-title", "flag", True, pane=True),
    Option("alternate-screen", "flag", True, pane=True),
    Option("automatic-rename", "flag", True),
    Option(
        "automatic-rename-format", "string", ("#{?pane_in_mode,[tmux],#{pane_current_command}}#{?pane_dead,[dead],}")
    ),
    Option("clock-mode-colour", "colour", "blue"),
    Option("clock-mode-style", "choice", "24", choices="12 24 12-with-seconds 24-with-seconds"),
    Option("display-panes-border-style", "style", "bg=themedarkgrey,fg=themelightgrey", added=True),
    Option(
        "display-panes-format", "string", "#[align=right]#{pane_unzoomed_width}x#{pane_unzoomed_height}", added=True
    ),
    Option("copy-mode-match-style", "style", "bg=cyan,fg=black"),
    Option("copy-mode-current-match-style", "style", "bg=magenta,fg=black"),
    Option("copy-mode-mark-style", "style", "bg=red,fg=black"),
    Option(
        "copy-mode-position-format",
        "string",
        (
            "#[align=right]#{t/p:top_line_time}#{?#{e|>:#{top_line_time},0}, "
            ",}[#{scroll_position}/#{history_size}]#{?search_timed_out, (timed out),#{?search_count, "
            "(#{search_count}#{?search_count_partial,+,} results),}}"
        ),
        pane=True,
    ),
    Option("copy-mode-position-style", "style", "#{E:mode-style}"),
    Option("copy-mode-selection-style", "style", "#{E:mode-style}"),
    Option("copy-mode-current-line-number-style", "style", "fg=themeyellow", added=True),
    Option("copy-mode-current-line-style", "style", "default", added=True),
    Option("copy-mode-line-number-style", "style", "fg=themelightgrey,dim", added=True),
    Option("copy-mode-line-numbers", "choice", "off", choices="off default absolute relative hybrid", added=True),
    Option("fill-character", "string", ""),
    Option("main-pane-height", "string", "24"),
    Option("main-pane-width", "string", "80"),
    Option("mode-keys", "choice", "emacs", choices="emacs vi"),
    Option("mode-style", "style", "noattr,bg=yellow,fg=black"),
    Option("monitor-activity", "flag", False),
    Option("monitor-bell", "flag", True),
    Option("monitor-silence", "number", 0),
    Option("other-pane-height", "string", "0"),
    Option("other-pane-width", "string", "0"),
    Option("pane-active-border-style", "style", ("#{?pane_in_mode,fg=yellow,#{?synchronize-panes,fg=red,fg=green}}")),
    Option("pane-base-index", "number", 0, maximum=65535),
    Option(
        "pane-border-format",
        "string",
        ('#{?pane_active,#[reverse],}#{pane_index}#[default] "#{pane_title}"'),
        pane=True,
    ),
    Option("pane-border-indicators", "choice", "colour", choices="off colour arrows both"),
    Option("pane-border-lines", "choice", "single", choices="single double heavy simple number spaces none"),
    Option("pane-border-status", "choice", "off", choices="off top bottom top-floating bottom-floating"),
    Option("pane-border-style", "style", "default"),
    Option("pane-colours", "colour", (), separators=" ,", pane=True),
    Option("pane-scrollbars", "choice", "off", choices="off modal on auto-hide"),
    Option("pane-scrollbars-timeout", "number", 500, added=True),
    Option("pane-scrollbars-style", "style", "bg=black,fg=white,width=1,pad=0", pane=True),
    Option("pane-scrollbars-position", "choice", "right", choices="right left"),
    Option("popup-style", "style", "default"),
    Option("popup-border-style", "style", "default"),
    Option("popup-border-lines", "choice", "single", choices=_BOXES),
    Option("remain-on-exit", "choice", "off", choices="off on failed key failed-key", pane=True),
    Option(
        "remain-on-exit-format",
        "string",
        (
            "Pane is dead (#{?#{!=:#{pane_dead_status},},status "
            "#{pane_dead_status},}#{?#{!=:#{pane_dead_signal},},signal #{pane_dead_signal},}, "
            "#{t:pane_dead_time})"
        ),
        pane=True,
    ),
    Option("scroll-on-clear", "flag", True, pane=True),
    Option("switch-mode-match-style", "style", "bg=cyan fg=black", pane=True, added=True),
    Option("synchronize-panes", "flag", False, pane=True),
    Option("tiled-layout-max-columns", "number", 0, maximum=65535),
    Option("tree-mode-border-style", "style", "default", added=True),
    Option(
        "tree-mode-preview-format",
        "string",
        "#{?pane_format,#{pane_index},#{window_index}:#{window_name}}",
        pane=True,
        added=True,
    ),
    Option(
        "tree-mode-preview-style",
        "style",
        "fg=#{?#{||:#{&&:#{pane_format},#{pane_active}},#{&&:#{window_format},#{window_active}}},"
        "#{E:display-panes-active-colour},#{E:display-panes-colour}}",
        added=True,
    ),
    Option("tree-mode-selection-style", "style", "#{E:mode-style}", added=True),
    Option("window-active-style", "style", "default", pane=True),
    Option("window-pane-current-status-format", "string", "#P:[#T]#{?pane_flags,#{pane_flags}, }", added=True),
    Option("window-pane-status-format", "string", "#P:[#T]#{?pane_flags,#{pane_flags}, }", added=True),
    Option("window-size", "choice", "latest", choices="largest smallest manual latest"),
    Option("window-style", "style", "default", pane=True),
    Option("window-status-activity-style", "style", "reverse"),
    Option("window-status-bell-style", "style", "reverse"),
    Option("window-status-current-format", "string", "#I:#W#{?window_flags,#{window_flags}, }"),
    Option("window-status-current-style", "style", "default"),
    Option("window-status-format", "string", "#I:#W#{?window_flags,#{window_flags}, }"),
    Option("window-status-last-style", "style", "default"),
    Option("window-status-separator", "string", " "),
    Option("window-status-style", "style", "default"),
    Option("wrap-search", "flag", True),
    Option("xterm-keys", "flag", True),
)

# A plus marks a hook that came after tmux 3.6a.
_SESSION_HOOKS = """
    after-bind-key after-capture-pane after-copy-mode after-display-message after-display-panes after-kill-pane
    after-list-buffers after-list-clients after-list-keys after-list-panes after-list-sessions after-list-windows
    after-load-buffer after-lock-server after-new-session after-new-window after-paste-buffer after-pipe-pane
    after-queue after-refresh-client after-rename-session after-rename-window after-resize-pane after-resize-window
    after-save-buffer after-select-layout after-select-pane after-select-window after-send-keys after-set-buffer
    after-set-environment after-set-hook after-set-option after-show-environment after-show-messages
    after-show-options after-split-window +after-swap-window after-unbind-key alert-activity alert-bell alert-silence
    client-active client-attached +client-created +client-closed client-detached client-focus-in client-focus-out
    client-resized client-session-changed client-light-theme client-dark-theme command-error +marked-pane-changed
    session-closed session-created +session-added-to-group session-renamed +session-removed-from-group
    session-window-changed window-linked window-unlinked
"""
_PANE_HOOKS = """
    +pane-activity +pane-bell +pane-command-finished +pane-command-started +pane-created pane-died pane-exited
    pane-focus-in pane-focus-out pane-mode-changed +pane-mode-entered +pane-mode-exited +pane-moved
    +pane-prompt-closed +pane-prompt-opened +pane-resized pane-set-clipboard +pane-shell-prompt pane-title-changed
"""
_WINDOW_HOOKS = """
    +window-created +window-closed window-layout-changed window-pane-changed window-renamed window-resized
    +window-unzoomed +window-zoomed
"""


def _hooks(names: str, pane: bool = False) -> list[Option]:
    return [Option(name.lstrip("+"), "command", (), pane=pane, added=name[0] == "+") for name in names.split()]


Level = Literal["server", "session", "window", "pane"]

BY_SCOPE: dict[Level, tuple[Option, ...]] = {
    "server": SERVER,
    "session": (*SESSION, *_hooks(_SESSION_HOOKS)),
    "window": (*WINDOW, *_hooks(_PANE_HOOKS, pane=True), *_hooks(_WINDOW_HOOKS)),
}
OPTIONS = {option.name: option for options in BY_SCOPE.values() for option in options}
SCOPES = {option.name: scope for scope, options in BY_SCOPE.items() for option in options}
