"""Two-column tables: a chooser's help, and the facts that `i` shows in place of a preview."""

from collections.abc import Sequence

from shimux.tty.lines import Line, blank, columns, drawable, fit, splice
from shimux.ui.draw.pane_view import untinted
from shimux.ui.modes.boxes import BoxFrame
from shimux_core.screen.protocol import Attr, Run, Style

Sheet = tuple[tuple[str, str], ...]
"""Labels with their texts."""

COMMON_KEYS: Sheet = (
    ("Up Down k j", "Move; PPage NPage by a page, g G to the ends"),
    ("Left Right h l", "Fold, unfold; M-- M-+ for all"),
    ("C-s / n N", "Search; the next match, the one before"),
    ("f c", "Filter by a format; clear the filter"),
    ("t T C-t", "Tag this, none, all"),
    ("v", "Resize or hide the lower box"),
    ("q Escape", "Leave"),
)
SORT_KEYS: Sheet = (("O r", "Sort another way; in reverse"),)


def _time(name: str) -> str:
    return f"#{{?{name},#{{t:{name}}},never}}"


def _flags(**variables: str) -> str:
    return "".join(f"#{{?{variable},{word} ,}}" for word, variable in variables.items())


CLIENT_FACTS: Sheet = (
    ("Client", "#{client_name} (pid #{client_pid})"),
    ("Session", "#{client_session}"),
    ("Attached", _time("client_created")),
    ("Last active", _time("client_activity")),
    ("Terminal", "#{client_termname} #{client_termtype}"),
    (
        "Size",
        "#{client_width}x#{client_height}#{?client_cell_width, (cell #{client_cell_width}x#{client_cell_height}),}",
    ),
    ("Bytes sent", "#{client_written}"),
    ("Flags", "#{s/,/ /:client_flags}"),
    ("Features", "#{s/,/ /:client_termfeatures}"),
    ("prefix", "#{prefix}"),
    *((name, f"#{{?{name},on,off}}") for name in ("mouse", "focus-events")),
    *((name, f"#{{{name}}}") for name in ("set-clipboard", "get-clipboard", "extended-keys")),
)
SESSION_FACTS: Sheet = (
    ("Session", "#{session_name} (#{session_id})"),
    ("Created", _time("session_created")),
    ("Last active", _time("session_activity")),
    ("Last attached", _time("session_last_attached")),
    ("Clients", "#{session_attached_list}"),
    ("Windows", "#{session_windows}"),
    ("Directory", "#{session_path}"),
    ("Group", "#{session_group}"),
    ("Alerts", "#{session_alerts}"),
)
WINDOW_FACTS: Sheet = (
    ("Window", "#{window_index}: #{window_name} (#{window_id})"),
    ("Size", "#{window_width}x#{window_height}"),
    ("Panes", "#{window_panes}"),
    ("Last active", _time("window_activity")),
    ("In sessions", "#{window_linked_sessions_list}"),
    (
        "Flags",
        _flags(active="window_active", last="window_last_flag", bell="window_bell_flag")
        + _flags(**{word: f"window_{word}_flag" for word in ("activity", "silence", "zoomed", "marked")}),
    ),
    *SESSION_FACTS,
)
PANE_FACTS: Sheet = (
    ("Pane", "#{pane_index} (#{pane_id})"),
    ("Title", "#{pane_title}"),
    ("Program", "#{pane_current_command} (pid #{pane_pid})"),
    ("Directory", "#{pane_current_path}"),
    ("Terminal", "#{pane_tty}"),
    ("Place", "#{pane_width}x#{pane_height} at #{pane_left},#{pane_top}"),
    ("Mode", "#{pane_mode}"),
    (
        "Flags",
        _flags(active="pane_active", zoomed="pane_zoomed_flag", marked="pane_marked")
        + _flags(synchronized="pane_synchronized", dead="pane_dead", piped="pane_pipe"),
    ),
    *WINDOW_FACTS,
)


def draw_sheet(sheet: Sheet) -> list[Line]:
    width = max(len(label) for label, _ in sheet)
    return [(Run(label.ljust(width), Style(attrs=Attr.BOLD)), Run("  " + drawable(text))) for label, text in sheet]


def lay_over(lines: Sequence[Line], sheet: Sheet, cols: int, rows: int, border: Style) -> list[Line]:
    """The lines with as much of the sheet as fits, in a box in the middle."""
    covered = [fit(line, cols) for line in (*lines, *[()] * rows)[:rows]]
    body = draw_sheet(sheet)[: max(0, rows - 2)]
    width = min(cols, max((columns(label.text + text.text) for label, text in body), default=0) + 4)
    if width > 4:
        frame = BoxFrame(width, style=untinted(border))
        box = [frame.top(), *(frame.around(blank(1) + fit(line, width - 3)) for line in body), frame.bottom()]
        for y, line in enumerate(box, (rows - len(box)) // 2):
            covered[y] = splice(covered[y], (cols - width) // 2, line)
    return covered
