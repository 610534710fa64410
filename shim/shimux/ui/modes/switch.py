"""switch-mode: a list of sessions or windows that typing narrows."""

from __future__ import annotations

from typing import NamedTuple

from shimux.state.client import Client
from shimux.state.mouse_event import MouseEvent
from shimux.state.pane_mode import PaneMode
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.fuzzy import fuzzy_match
from shimux.tmux_lang.options.table import OPTIONS
from shimux.tmux_lang.styles import text_width
from shimux.tmux_lang.syntax import Commands, fill_template
from shimux.tty import markup
from shimux.tty.lines import Line, cut, drawable, fit, splice, width_of
from shimux.ui.draw.option_styles import style_option
from shimux.ui.modes.choose.chooser import ChooserRequest
from shimux.ui.modes.prompt.editor import LineEditor
from shimux_core.base.errors import ShimuxError
from shimux_core.keys import Key, key_name
from shimux_core.model import Target
from shimux_core.screen.protocol import PLAIN, Run, Style
from shimux_core.screen.widths import each_cell

_LABEL = "(search) "
_MAX_PATTERN = 256
_SESSION = (
    "#{q/h:session_name} #[dim]#{session_windows} windows "
    "#{?session_attached,#[nodim]attached#[dim],detached} #{q/h:window_name}"
)
_WINDOW = "#{q/h:window_name} #[dim]#{q/h:session_name}:#{window_index}#{window_flags} #{q/h:pane_current_command}"


class _Item(NamedTuple):
    target: Target
    text: str
    """With styles."""
    score: int
    matched: list[int]


def _highlight(line: Line, x: int, style: Style) -> Line:
    """The character that begins at that column."""
    text = "".join(run.text for run in cut(line, x, x + 2))
    return splice(line, x, (Run(next(iter(each_cell(text)))[0], style),)) if text.strip() else line


class SwitchMode(PaneMode):
    """The mode of `switch-mode`."""

    name = "switch-mode"

    def __init__(self, tmux: Tmux, request: ChooserRequest) -> None:
        super().__init__(tmux.server, request.target.pane)
        self._tmux, self._request = tmux, request
        self.kills_pane, self._windows = "k" in request.flags, "w" in request.flags
        self._editor = LineEditor()
        self._items: list[_Item] = []
        self._position = self._top = 0

    def open(self) -> None:
        self._find()
        self.enter()
        if "Z" in self._request.flags:
            self.zoom()

    def _find(self) -> None:
        sessions = sorted(self._tmux.world.visible_sessions(), key=lambda session: session.name)
        if self._windows:
            targets = [Target.of_link(link) for session in sessions for link in session.links]
            targets.sort(key=lambda target: target.window.name)
        else:
            targets = list(map(Target.of_session, sessions))
        texts = ((target, self._describe(target)) for target in targets)
        items = [
            _Item(target, text, *found) for target, text in texts if (found := fuzzy_match(self._editor.text, text))
        ]
        self._items, self._position = sorted(items, key=lambda item: -item.score), 0

    def _describe(self, target: Target) -> str:
        kind, template = ("window", _WINDOW) if self._windows else ("session", _SESSION)
        try:
            return FormatContext(self._tmux).focus(target, kind).expand(self._request.format or template)
        except ShimuxError as error:
            return f"<{error.message}>"

    @property
    def _list_rows(self) -> int:
        return max(1, self.pane.rows - 1)

    @property
    def cursor(self) -> tuple[int, int]:
        typed = Run(drawable(self._editor.text[: self._editor.position]))
        return width_of((*self._label(PLAIN), typed)), self.pane.rows - 1

    def _label(self, style: Style) -> Line:
        target, label = Target.of_pane(self.pane), _LABEL
        if (template := target.session.options.text("message-format")) != OPTIONS["message-format"].default:
            prompt = {"prompt_flags": "INCREMENTAL,NOFORMAT,ISMODE,EDITARROWS", "prompt_type": "search"}
            prompt |= {"prompt_input": self._editor.text, "message": label, "command_prompt": "0"}
            label = self._tmux.expand(template, target, extra=prompt)
        return markup.draw(label, min(text_width(label), self.pane.cols), style).line

    def lines(self) -> list[Line]:
        target, rows = Target.of_pane(self.pane), self._list_rows
        names = ("mode-style", "switch-mode-match-style", "message-style")
        selected, match, asking = (style_option(self._tmux.expand, name, target) for name in names)
        self._top = max(self._position - rows + 1, min(self._top, self._position))
        lines: list[Line] = []
        for at, item in enumerate(self._items[self._top : self._top + rows], self._top):
            line = markup.draw(item.text, self.pane.cols, selected if at == self._position else PLAIN).line
            for x in item.matched:
                line = _highlight(line, x, match)
            lines.append(line)
        prompt = fit((*self._label(asking), Run(drawable(self._editor.text), asking)), self.pane.cols, asking)
        return [*lines, *[()] * (rows - len(lines)), prompt]

    def key(self, key: Key, client: Client | None, mouse: MouseEvent | None = None) -> None:
        before = self._editor.text
        name = key_name(key) if mouse else self._editor.press(key)
        steps = {
            "Up": -1,
            "Down": 1,
            "WheelUpPane": -1,
            "WheelDownPane": 1,
            "PPage": -self._list_rows,
            "NPage": self._list_rows,
        }
        cell = mouse.in_pane(self.pane) if mouse and name in ("MouseDown1Pane", "DoubleClick1Pane") else None
        on_item = cell is not None and cell[1] < self._list_rows and self._top + cell[1] < len(self._items)
        if cell and on_item:
            self._position = self._top + cell[1]
        if name == "Escape":
            self.leave()
        elif name == "Enter" or (on_item and name == "DoubleClick1Pane"):
            self._choose(client)
        elif name in steps and self._items:
            moved, count = self._position + steps[name], len(self._items)
            self._position = moved % count if name in ("Up", "Down") else max(0, min(moved, count - 1))
        elif len(self._editor.text) > _MAX_PATTERN:
            self._editor.set(before)
        elif self._editor.text != before:
            self._find()
        self.redraw()

    def _choose(self, client: Client | None) -> None:
        if not (client and self._items):
            return
        link = self._items[self._position].target.link
        answers = [f"={link.session.name}:" + f"{link.index}." * self._windows]
        template = self._request.template or self._tmux.parse("switch-client -Z -t '%%'")
        self.leave()
        commands = template.filled(answers) if isinstance(template, Commands) else fill_template(template, answers)
        self._tmux.start(commands, client.caller, None)
