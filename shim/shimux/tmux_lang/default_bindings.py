"""The key bindings that tmux starts with, so that habits carry over."""

Fields = tuple[str, bool, str]
"""The commands, whether the key repeats, and its note."""

_DIRECTIONS = ("Up", "Down", "Left", "Right")
_LAYOUTS = (
    "even-horizontal even-vertical main-horizontal main-vertical tiled main-horizontal-mirrored main-vertical-mirrored"
)
_IN_COPY_MODE = "#{m/r:(copy|view)-mode,#{pane_mode}}"
_PROGRAM_WANTS_MOUSE = "#{||:#{pane_in_mode},#{mouse_any_flag}}"
_COPY_SOON = "run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel"

_PREFIX = {
    "Space": ("next-layout", "Go to the next preset layout"),
    "!": ("break-pane", "Move the pane to a window of its own"),
    '"': ("split-window", "Split the pane into top and bottom"),
    "#": ("list-buffers", "List the paste buffers"),
    "$": ('command-prompt -I "#S" { rename-session "%%" }', "Rename the session"),
    "%": ("split-window -h", "Split the pane into left and right"),
    "&": ('confirm-before -p "kill-window #W? (y/n)" kill-window', "Kill the window"),
    "'": ('command-prompt -T window-target -p index { select-window -t ":%%" }', "Ask which window to go to"),
    "(": ("switch-client -p", "Go to the previous session"),
    ")": ("switch-client -n", "Go to the next session"),
    ",": ('command-prompt -I "#W" { rename-window "%%" }', "Rename the window"),
    "-": ("delete-buffer", "Delete the newest paste buffer"),
    ".": ('command-prompt -T target { move-window -t "%%" }', "Move the window"),
    "/": ('command-prompt -k -p key { list-keys -1N "%%" }', "Say what a key does"),
    ":": ("command-prompt", "Type a command"),
    ";": ("last-pane", "Go back to the pane used before"),
    "=": ("choose-buffer -Z", "Pick a buffer to paste"),
    "?": ("list-keys -N", "List the keys"),
    "C": ("customize-mode -Z", "Browse the options"),
    "D": ("choose-client -Z", "Pick a client to detach"),
    "E": ("select-layout -E", "Even out the panes"),
    "L": ("switch-client -l", "Go back to the session used before"),
    "M": ("select-pane -M", "Remove the mark"),
    "[": ("copy-mode", "Start copy mode"),
    "]": ("paste-buffer -p", "Paste the newest buffer"),
    "c": ("new-window", "Create a new window"),
    "d": ("detach-client", "Detach"),
    "f": ('command-prompt { find-window -Z "%%" }', "Find a pane by its text"),
    "i": ("display-message", "Describe the window"),
    "l": ("last-window", "Go back to the window used before"),
    "m": ("select-pane -m", "Mark or unmark the pane"),
    "n": ("next-window", "Go to the next window"),
    "o": ("select-pane -t :.+", "Go to the next pane"),
    "p": ("previous-window", "Go to the previous window"),
    "q": ("display-panes", "Show the panes' numbers"),
    "r": ("refresh-client", "Redraw"),
    "s": ("choose-tree -Zs", "Pick a session"),
    "t": ("clock-mode", "Show the time"),
    "w": ("choose-tree -Zw", "Pick a window"),
    "x": ('confirm-before -p "kill-pane #P? (y/n)" kill-pane', "Kill the pane"),
    "z": ("resize-pane -Z", "Zoom the pane in or out"),
    "{": ("swap-pane -U", "Swap the pane with the previous one"),
    "}": ("swap-pane -D", "Swap the pane with the next one"),
    "~": ("show-messages", "Show the message log"),
    "PPage": ("copy-mode -u", "Scroll back a page in copy mode"),
    "M-n": ("next-window -a", "Go to the next window that has an alert"),
    "M-o": ("rotate-window -D", "Rotate the panes backwards"),
    "M-p": ("previous-window -a", "Go to the previous window that has an alert"),
    "C-b": ("send-prefix", "Type the prefix key itself"),
    "C-o": ("rotate-window", "Rotate the panes"),
    "C-z": ("suspend-client", "Suspend the client"),
}

# A copy mode command, then its keys with emacs and with vi bindings.
_COPY_KEYS = (
    ("append-selection-and-cancel", "", "A"),
    ("back-to-indentation", "M-m", "^"),
    ("begin-selection", "C-Space", "Space"),
    ("bottom-line", "", "L"),
    ("cancel", "Escape q C-c", "q C-c"),
    ("clear-selection", "C-g", "Escape"),
    ("copy-pipe-and-cancel", "M-w C-w MouseDragEnd1Pane", "Enter C-j MouseDragEnd1Pane"),
    ("copy-pipe-end-of-line-and-cancel", "C-k", "D"),
    ("cursor-centre-horizontal", "M-l", ""),
    ("cursor-centre-vertical", "C-l", ""),
    ("cursor-down", "Down C-n", "Down j"),
    ("cursor-left", "Left C-b", "Left h BSpace C-h"),
    ("cursor-right", "Right C-f", "Right l"),
    ("cursor-up", "Up C-p", "Up k"),
    ("end-of-line", "End C-e", "End $"),
    ("halfpage-down", "M-Down", "C-d"),
    ("halfpage-up", "M-Up", "C-u"),
    ("history-bottom", "M->", "G"),
    ("history-top", "M-<", "g"),
    ("jump-again", ";", ";"),
    ("jump-reverse", ",", ","),
    ("jump-to-mark", "M-x", "M-x"),
    ("middle-line", "M-r", "M"),
    ("next-matching-bracket", "C-M-f", "%"),
    ("next-paragraph", "M-}", "}"),
    ("next-space", "", "W"),
    ("next-space-end", "", "E"),
    ("next-word", "", "w"),
    ("next-word-end", "M-f", "e"),
    ("other-end", "", "o"),
    ("page-down", "NPage Space C-v", "NPage C-f"),
    ("page-up", "PPage M-v", "PPage C-b"),
    ("previous-matching-bracket", "C-M-b", ""),
    ("previous-paragraph", "M-{", "{"),
    ("previous-space", "", "B"),
    ("previous-word", "M-b", "b"),
    ("rectangle-toggle", "R", "v C-v"),
    ("refresh-from-pane", "r", "r"),
    ("scroll-down", "C-Down", "C-Down J C-e"),
    ("scroll-middle", "", "z"),
    ("scroll-up", "C-Up", "C-Up K C-y"),
    ("search-again", "n", "n"),
    ("search-reverse", "N", "N"),
    ("select-line", "", "V"),
    ("set-mark", "X", "X"),
    ("start-of-line", "Home C-a", "Home 0"),
    ("toggle-position", "P", "P"),
    ("top-line", "M-R", "H"),
)


def default_tables() -> dict[str, dict[str, Fields]]:
    plain = {"root": _root(), "copy-mode": _copy_mode(vi=False), "copy-mode-vi": _copy_mode(vi=True)}
    tables = {name: {key: (source, False, "") for key, source in table.items()} for name, table in plain.items()}
    return tables | {"prefix": _prefix()}


def _prefix() -> dict[str, Fields]:
    keys = {key: (source, False, note) for key, (source, note) in _PREFIX.items()}
    keys["<"] = (_window_menu("-x W -y W"), False, "Open the window's menu")
    keys[">"] = (_pane_menu("-x P -y P"), False, "Open the pane's menu")
    keys["DC"] = ("refresh-client -c", True, "Make the view of a large window follow the cursor")
    for digit in range(10):
        keys[str(digit)] = (f"select-window -t :={digit}", False, f"Go to window {digit}")
    for number, layout in enumerate(_LAYOUTS.split(), 1):
        keys[f"M-{number}"] = (f"select-layout {layout}", False, f"Use the layout {layout}")
    for arrow in _DIRECTIONS:
        flag, way = arrow[0], arrow.lower()
        keys[arrow] = (f"select-pane -{flag}", True, f"Go one pane {way}")
        keys[f"C-{arrow}"] = (f"resize-pane -{flag}", True, f"Move the pane's edge {way}")
        keys[f"M-{arrow}"] = (f"resize-pane -{flag} 5", True, f"Move the pane's edge {way} by 5")
        keys[f"S-{arrow}"] = (f"refresh-client -{flag} 10", True, f"Move the view of a large window {way}")
    return keys


def _asking(flags: str, prompt: str, command: str) -> str:
    return f'command-prompt {flags} -p "({prompt})" {{ send-keys -X {command} -- "%%" }}'


def _copy_mode(vi: bool) -> dict[str, str]:
    keys = {key: f"send-keys -X {row[0]}" for row in _COPY_KEYS for key in row[1 + vi].split()}
    for key, jump in zip("fFtT", ("forward", "backward", "to-forward", "to-backward"), strict=True):
        keys[key] = _asking("-1", "jump " + jump.replace("-", " "), f"jump-{jump}")
    keys[":" if vi else "g"] = _asking("", "goto line", "goto-line")
    for digit in range(1, 10):
        keys[f"{'' if vi else 'M-'}{digit}"] = f'command-prompt -N -I {digit} -p (repeat) {{ send-keys -N "%%" }}'
    for way, side, emacs_key, vi_key, word_key in (
        ("forward", "down", "C-s", "/", "*"),
        ("backward", "up", "C-r", "?", "#"),
    ):
        if vi:
            keys[vi_key] = _asking("-T search", f"search {side}", f"search-{way}")
            keys[word_key] = f'send-keys -FX search-{way} -- "#{{copy_cursor_word}}"'
        else:
            flags = '-i -I "#{pane_search_string}" -T search'
            keys[emacs_key] = _asking(flags, f"search {side}", f"search-{way}-incremental")
    return keys | {
        "MouseDown1Pane": "select-pane",
        "MouseDrag1Pane": "select-pane ; send-keys -X begin-selection",
        "WheelUpPane": "select-pane ; send-keys -X -N 5 scroll-up",
        "WheelDownPane": "select-pane ; send-keys -X -N 5 scroll-down",
        "DoubleClick1Pane": f"select-pane ; send-keys -X select-word ; {_COPY_SOON}",
        "TripleClick1Pane": f"select-pane ; send-keys -X select-line ; {_COPY_SOON}",
    }


def _unless_passed_on(commands: str, condition: str = _PROGRAM_WANTS_MOUSE) -> str:
    return f'if-shell -F "{condition}" {{ send-keys -M }} {{ {commands} }}'


def _root() -> dict[str, str]:
    select = "select-pane -t = ; "
    menus = {
        "Pane": _pane_menu("-t = -x M -y M"),
        "Status": _window_menu("-t = -x W -y W"),
        "StatusLeft": _session_menu("-t = -x M -y W"),
    }
    keys = {f"{meta}MouseDown3{place}": menu for place, menu in menus.items() for meta in ("", "M-")}
    wants_right_click = "#{||:#{mouse_any_flag},#{&&:#{pane_in_mode},#{?" + _IN_COPY_MODE + ",0,1}}}"
    return keys | {
        "MouseDown1Pane": select + "send-keys -M",
        "MouseDown1Status": "switch-client -t =",
        "MouseDown1ScrollbarUp": "copy-mode -u",
        "MouseDown1ScrollbarDown": "copy-mode -d",
        "MouseDown2Pane": select + _unless_passed_on("paste-buffer -p"),
        "MouseDown3Pane": f'if-shell -F -t = "{wants_right_click}" {{ {select}send-keys -M }} {{ {menus["Pane"]} }}',
        "MouseDrag1Pane": _unless_passed_on("copy-mode -M"),
        "MouseDrag1ScrollbarSlider": "copy-mode -S",
        "MouseDrag1Border": "resize-pane -M",
        "WheelUpPane": _unless_passed_on("copy-mode -e", "#{||:#{alternate_on},#{pane_in_mode},#{mouse_any_flag}}"),
        "WheelUpStatus": "previous-window",
        "WheelDownStatus": "next-window",
        "DoubleClick1Pane": select + _unless_passed_on(f"copy-mode -H ; send-keys -X select-word ; {_COPY_SOON}"),
        "TripleClick1Pane": select + _unless_passed_on(f"copy-mode -H ; send-keys -X select-line ; {_COPY_SOON}"),
    }


def _menu(title: str, position: str, *sections: list[tuple[str, str, str]]) -> str:
    items = (" ".join(f'"{label}" {key} {{ {commands} }}' for label, key, commands in each) for each in sections)
    return f'display-menu -T "#[align=centre]{title}" {position} ' + " '' ".join(items)


def _enabled_if(condition: str, label: str) -> str:
    return "#{?" + condition + ",,-}" + label


def _shown_if(condition: str, label: str) -> str:
    return "#{?" + condition + "," + label + ",}"


def _life_items(kind: str) -> list[tuple[str, str, str]]:
    mark = ("#{?pane_marked,Unmark,Mark}", "m", "select-pane -m")
    return [("Kill", "X", f"kill-{kind}"), ("Respawn", "R", f"respawn-{kind} -k"), mark]


def _session_menu(position: str) -> str:
    return _menu(
        "#{session_name}",
        position,
        [("Next", "n", "switch-client -n"), ("Previous", "p", "switch-client -p")],
        [("Renumber", "N", "move-window -r"), ("Rename", "n", _PREFIX["$"][0])],
        [("New Session", "s", "new-session"), ("New Window", "w", "new-window")],
    )


def _window_menu(position: str) -> str:
    several = "#{>:#{session_windows},1}"
    return _menu(
        "#{window_index}:#{window_name}",
        position,
        [
            (_enabled_if(several, "Swap Left"), "l", "swap-window -t :-1"),
            (_enabled_if(several, "Swap Right"), "r", "swap-window -t :+1"),
            (_enabled_if("pane_marked_set", "Swap Marked"), "s", "swap-window"),
        ],
        [*_life_items("window"), ("Rename", "n", 'command-prompt -F -I "#W" { rename-window -t "#{window_id}" "%%" }')],
        [("New After", "w", "new-window -a"), ("New At End", "W", "new-window")],
    )


def _pane_menu(position: str) -> str:
    several = "#{>:#{window_panes},1}"

    def about(verb: str, variable: str, key: str, commands: str) -> tuple[str, str, str]:
        label = _shown_if(variable, f"{verb} #[underscore]#{{=/9/...:{variable}}}")
        return label, key, f'{commands} "#{{q:{variable}}}"'

    search = 'if-shell -F "#{?' + _IN_COPY_MODE + ',0,1}" "copy-mode -t=" ; send-keys -X -t = search-backward --'
    type_it, copy_it = "copy-mode -q ; send-keys -l", "copy-mode -q ; set-buffer"
    return _menu(
        "#{pane_index} (#{pane_id})",
        position,
        [
            (_shown_if(_IN_COPY_MODE, "Go To Top"), "<", "send-keys -X history-top"),
            (_shown_if(_IN_COPY_MODE, "Go To Bottom"), ">", "send-keys -X history-bottom"),
        ],
        [
            about("Search For", "mouse_word", "C-r", search),
            about("Type", "mouse_word", "C-y", type_it),
            about("Copy", "mouse_word", "c", copy_it),
            (_shown_if("mouse_line", "Copy Line"), "l", copy_it + ' "#{q:mouse_line}"'),
        ],
        [about("Type", "mouse_hyperlink", "C-h", type_it), about("Copy", "mouse_hyperlink", "h", copy_it)],
        [("Horizontal Split", "h", "split-window -h"), ("Vertical Split", "v", "split-window -v")],
        [
            (_enabled_if(several, "Swap Up"), "u", "swap-pane -U"),
            (_enabled_if(several, "Swap Down"), "d", "swap-pane -D"),
            (_enabled_if("pane_marked_set", "Swap Marked"), "s", "swap-pane"),
        ],
        [*_life_items("pane"), (_enabled_if(several, "#{?window_zoomed_flag,Unzoom,Zoom}"), "z", "resize-pane -Z")],
    )
