"""Scenes: what an attached client shows, compared cell by cell with what tmux 3.6a's own client showed.

A scene is a function `scene_NAME(stage)` in tests/conformance/attached/. It drives a client and calls `stage.look`
wherever the screen is to be compared. Put a `look` between typing and a command that must come after it.
A scene whose name begins with v38_ is recorded from tmux 3.8, which is given 3.6a's colours and has the mouse off.
"""

import re
import runpy
import shlex
import time
from pathlib import Path

from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.screen.protocol import PLAIN, Attr, Run, Style
from shimux_core.screen.sgr import format_runs, parse_runs
from support.conformance import version_of
from support.person import PATIENCE, Person
from support.reference import REFERENCE_TMUX

DIRECTORY = Path(__file__).parent.parent / "conformance" / "attached"
SCENES = {
    name.removeprefix("scene_"): scene
    for path in sorted(DIRECTORY.glob("*.py"))
    for name, scene in runpy.run_path(str(path)).items()
    if name.startswith("scene_")
}
COLS, ROWS = 80, 16

# Nothing on the screen may depend on the time or the machine. Panes run `cat`, so what is typed shows.
_CONFIG = """
set -g default-command cat
set -g automatic-rename off
set -g status-right 'right'
set -g pane-border-format '#{?pane_active,#[reverse],}#{pane_index}#[default] "title"'
set -g display-time 0
set -g assume-paste-time 0
set -as terminal-features ',*:RGB:usstyle:hyperlinks'
"""
_CONFIG_38 = "".join(
    f"set -g {name} {shlex.quote(option.default)}\n"
    for name, option in OPTIONS.items()
    if name.endswith(("-style", "-colour")) and option.default not in ("", "none")
)
_CONFIG_38 += """
set -g mouse off
set -ga message-style ,fill=yellow
set -ga message-command-style ,fill=black
set -g fill-character '#{?is_inside, ,·}'
"""
_ATTACH = ("tmux", "attach")
_TERMINAL = {"TERM": "tmux-256color"}


def recording_of(name):
    return DIRECTORY / "screens" / f"{name}.txt"


def describe(rows, cursor):
    """The rows as text, then those that have styles again with them, then the cursor."""
    rows = [_normal(runs) for runs in rows]
    lines = ["|" + "".join(run.text for run in runs).rstrip() for runs in rows]
    styled = [f"{y}: {format_runs(runs)}" for y, runs in enumerate(rows) if any(run.style != PLAIN for run in runs)]
    place = "cursor {} {}".format(*cursor) if cursor else "no cursor"
    return "\n".join([*lines, *(line.replace("\x1b", "\\e") for line in styled), place]) + "\n"


def _normal(runs):
    """Leaves out what cannot be seen: a space's foreground, and whether blank cells were written or erased."""
    merged = []
    for text, style in runs:
        for piece in re.findall(" +|[^ ]+", text):
            invisible = piece[0] == " " and not style.attrs & ~(Attr.BOLD | Attr.DIM | Attr.ITALIC)
            seen = Style(bg=style.bg) if invisible else style
            if merged and merged[-1].style == seen:
                piece = merged.pop().text + piece
            merged.append(Run(piece, seen))
    if merged and merged[-1].style == PLAIN:
        merged[-1] = Run(merged[-1].text.rstrip())
    return merged


class PtyTerminal:
    """The client runs on a pty of the test's own."""

    def __init__(self, box):
        self._person = Person(box, *_ATTACH, cols=COLS, rows=ROWS, env=_TERMINAL).is_attached()
        self.type, self.resize, self.close = self._person.type, self._person.resize, self._person.close

    def shows(self, expected):
        try:
            return self._person.until(lambda: self._describe() == expected and expected)
        except AssertionError:
            return self._describe()

    def _describe(self):
        screen = self._person.screen
        cursor = screen.cursor
        return describe([row.runs for row in screen.styled_rows()], cursor[:2] if cursor.visible else None)


class TmuxTerminal:
    """The client runs in a pane of a real tmux. That has no events to wait on, so this polls."""

    def __init__(self, box):
        self._box = box
        size = ("-x", COLS, "-y", ROWS)
        self._outer("new-session", "-d", *size, "env", "-u", "TMUX", "-u", "TMUX_PANE", "TERM=tmux-256color", *_ATTACH)

    def _outer(self, *words):
        return self._box.run(
            REFERENCE_TMUX, "-S", self._box.root / "outer", "-f", "/dev/null", *words, check=True
        ).stdout

    def type(self, keys):
        self._outer("send-keys", "-H", *keys.encode().hex(" ").split())

    def resize(self, cols, rows):
        self._outer("resize-window", "-x", cols, "-y", rows)

    def close(self):
        self._outer("kill-server")

    def shows(self, expected):
        """Without `expected`, whatever it has shown for a while."""
        deadline, last, since = time.monotonic() + PATIENCE, None, 0
        while (now := time.monotonic()) < deadline:
            if (seen := self._describe()) != last:
                last, since = seen, now
            if seen == expected or (expected is None and now - since > 0.6):
                break
            time.sleep(0.03)
        return last

    def _describe(self):
        where = "#{cursor_flag} #{cursor_x} #{cursor_y} #{pane_width}"
        rows, _, cursor = self._outer("capture-pane", "-epN", ";", "display", "-p", where).rstrip("\n").rpartition("\n")
        visible, x, y, width = map(int, cursor.split())
        # Styles carry on from row to row, and lines drawn with the alternate character set are marked by SO and SI.
        rows = re.sub("\x0e([^\x0f]*)\x0f?", lambda found: _line_drawing(found[1]), rows)
        split = [[]]
        for text, style in parse_runs(rows):
            first, *others = text.split("\n")
            split[-1].append(Run(first, style))
            split += [[Run(other, style)] for other in others]
        return describe(split, (min(x, width - 1), y) if visible else None)


def _line_drawing(text):
    table = str.maketrans("jklmnqtuvwx~", "┘┐┌└┼─├┤┴┬│·")
    return re.sub(r"(\x1b\[[0-9;:]*m)|.", lambda found: found[1] or found[0].translate(table), text)


def _zone_where_it_is(hour, minute):
    """That minute has just begun there, and no scene lasts longer."""
    behind = (int(time.time()) - hour * 3600 - minute * 60) % 86400
    return time.strftime("STG%H:%M:%S", time.gmtime(behind))


class Stage:
    def __init__(self, box, terminal_type, expected=None, config=_CONFIG):
        """`expected` is a recording. Without one, `self.recording` is made."""
        self.box, self.recording = box, ""
        self._expected = None if expected is None else re.split(r"(?m)^== .*\n", expected)[1:]
        box.env["TZ"] = _zone_where_it_is(12, 34)
        (box.home / ".tmux.conf").write_text(config)
        box.tmux("set-hook", "-g", "client-attached", "wait-for -S attached", ";", *("new", "-d", "-s", "main"))
        self._terminal = terminal_type(box)
        box.tmux("wait-for", "attached")
        self.type, self.close = self._terminal.type, self._terminal.close

    def resize(self, cols, rows):
        """Returns when the server knows."""
        self._terminal.resize(cols, rows)
        deadline = time.monotonic() + PATIENCE
        while self.tmux("list-clients", "-F", "#{client_width}x#{client_height}") != f"{cols}x{rows}\n":
            assert time.monotonic() < deadline, "the server did not learn the new size"

    def another_person(self, *flags, cols, rows):
        return Person(self.box, *_ATTACH, *flags, cols=cols, rows=rows, env=_TERMINAL).is_attached()

    def tmux(self, *words):
        return self.box.tmux(*words)

    def run(self, commands):
        """In the language of the configuration file."""
        self.box.tmux("source-file", "-", input=commands)

    def mouse(self, code, x, y, release=False):
        """One SGR report. Cells count from 0; the left button is 0, dragging it 32, and the wheel 64 and 65."""
        self.type(f"\x1b[<{code};{x + 1};{y + 1}{'m' if release else 'M'}")

    def click(self, x, y, button=0):
        self.mouse(button, x, y)
        self.mouse(button, x, y, release=True)

    def forget_clicks(self):
        """tmux takes any two presses of a button within 0.3 s for a double click. Another button comes between."""
        self.click(0, 0, button=128)

    def look(self, title):
        expected = None if self._expected is None else self._expected.pop(0)
        seen = self._terminal.shows(expected)
        assert expected in (None, seen), f"{title}: tmux showed\n{expected}\nbut this is\n{seen}"
        assert not self.recording.endswith(seen), f"{title}: an unchanged screen does not show that anything happened"
        self.recording += f"== {title}\n{seen}"


def play(name, box, terminal_type, expected=None):
    stage = Stage(box, terminal_type, expected, (_CONFIG_38 if version_of(name) == "3.8" else "") + _CONFIG)
    try:
        SCENES[name](stage)
    finally:
        stage.close()
    return stage.recording
