"""A prompt that is showing."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from shimux.state.client import Client
from shimux.state.overlay import Prompt
from shimux.tmux_lang.styles import text_width
from shimux.tty import markup
from shimux.tty.lines import Line, columns, cut, drawable, fit
from shimux.ui.draw.option_styles import style_option
from shimux.ui.draw.status import dressed
from shimux.ui.modes.menu import Item, Menu
from shimux.ui.modes.prompt.completion import Offer, offer
from shimux.ui.modes.prompt.editor import LineEditor, character_of
from shimux.ui.modes.prompt.history import History
from shimux_core.keys import Key, Mod, key_name
from shimux_core.model import Target
from shimux_core.screen.protocol import Run

Manner = Literal["line", "character", "key", "number", "incremental"]
"""What makes an answer: a line, one character, the name of one key, digits, or the line each time that it changes."""

MAX_LENGTH = 1 << 16
"""Characters in an answer."""

_MENU_ITEMS = 10


class Field(NamedTuple):
    """One question of a prompt, with its initial text."""

    label: str
    """With styles. A format, if the prompt is `about` a target."""
    initial: str = ""


class Question(Prompt):
    """A prompt on show. Asks for each field in turn. `done` gets all the answers, or None if it was cancelled."""

    def __init__(
        self,
        client: Client,
        fields: Sequence[Field],
        done: Callable[[list[str] | None], None],
        manner: Manner = "line",
        kind: str = "command",
        changed: Callable[[str], None] | None = None,
    ) -> None:
        self._client, self._fields, self._manner, self._kind = client, fields, manner, kind
        self._done, self._changed = done, changed
        self._answers: list[str] = []
        self._steps_back = 0
        """How far into the history the line is from."""
        self.freezes_panes = manner != "incremental"
        self.backspace_cancels = False
        self.never_freezes = False
        """It was asked not to, as against being of a kind that does not."""
        self.of_mode = False
        self.about: Target | None = None
        self._editor = self._new_editor()

    @property
    def _field(self) -> Field:
        return self._fields[len(self._answers)]

    @property
    def commanding(self) -> bool:
        return self._editor.commanding

    @property
    def client(self) -> Client:
        """The one that opened it, or else the next to see it."""
        return self._client

    def seen_by(self, client: Client) -> None:
        if self._client.session is None:
            self._client = client

    def _new_editor(self) -> LineEditor:
        options, text = self._client.options, "" if self._manner == "incremental" else self._field.initial
        vi = options.text("status-keys") == "vi" and self._manner in ("line", "incremental")
        return LineEditor(text, vi, options.text("word-separators"), self._top_buffer)

    def _top_buffer(self) -> str:
        """Up to its first control character."""
        buffer = self._client.server.buffers.top()
        return re.split("[\0-\x1f\x7f]", buffer.data[:MAX_LENGTH].decode(errors="replace"))[0] if buffer else ""

    def _label(self) -> str:
        client, label = self._client, self._field.label
        variables: dict[str, str | int] = {"prompt_input": self._editor.text, "prompt_type": self._kind}
        variables |= {"prompt_flags": self._flags(), "command_prompt": int(self.commanding)}
        if self.about:
            label = client.expand(label, self.about if self.about.valid else client.target, variables, time=True)
        return dressed(client, label, variables)

    def _flags(self) -> str:
        manner = self._manner
        flags = {
            "SINGLE": manner == "character",
            "NUMERIC": manner == "number",
            "INCREMENTAL": manner == "incremental",
            "NOFORMAT": self.of_mode,
            "KEY": manner == "key",
            "QUOTENEXT": self._editor.quoting,
            "BSPACE_EXIT": self.backspace_cancels and manner == "line",
            "NOFREEZE": self.never_freezes,
            "COMMANDMODE": self.commanding,
            "ISPANE": self.pane is not None,
            "ISMODE": self.of_mode,
        }
        return ",".join(name for name, is_set in flags.items() if is_set)

    def draw(self, width: int) -> tuple[Line, int]:
        client, editor = self._client, self._editor
        label = self._label()
        option = "message-command-style" if editor.commanding else "message-style"
        style = style_option(client.expand, option, client.target)
        start = min(text_width(label), width)
        before, after = _shown(editor.text[: editor.position]), _shown(editor.text[editor.position :])
        hidden = max(0, columns(before) - (width - start) + 1)
        text = cut((Run(before + "^" * editor.quoting + after, style),), hidden, hidden + width - start)
        return fit(markup.draw(label, start, style).line + text, width, style), start + columns(before) - hidden

    def key(self, key: Key) -> bool:
        editor, character = self._editor, character_of(key)
        if self.pane:
            self._client.server.clients.pane_prompts.redraw()
        if self._manner == "key":
            self._answer(key_name(key))
        elif self._manner == "number" and not (character and character in "0123456789"):
            self._answer(editor.text)
            return False
        elif self._manner == "character":
            self._take_character(key, character)
        elif self.backspace_cancels and not editor.text and key_name(key) in ("BSpace", "C-h"):
            self._end()
        else:
            self._edit(key)
        return True

    def _take_character(self, key: Key, character: str | None) -> None:
        if character:
            self._answer(character)
        elif key_name(key) == "Enter":
            self._answer("\r")
        elif len(key.code) == 1 and not key.mods & Mod.META:
            self._end()

    def _edit(self, key: Key) -> None:
        editor, before, sign = self._editor, self._editor.text, "="
        match name := editor.press(key):
            case "Enter":
                if editor.text:
                    History(self._client.server).add(self._kind, editor.text)
                self._answer(editor.text)
                return
            case "Escape":
                self._end()
            case "Tab":
                self._complete()
            case "Up" | "Down":
                self._recall(1 if name == "Up" else -1)
            case "C-r" | "C-s" if self._manner == "incremental":
                if editor.text:
                    sign = "-" if name == "C-r" else "+"
                else:
                    editor.set(self._field.initial)
        if len(editor.text) > MAX_LENGTH:
            editor.set(before)
        if self._changed and (editor.text != before or sign != "="):
            self._changed(sign + editor.text)

    def _answer(self, text: str) -> None:
        self._answers.append(text)
        if len(self._answers) == len(self._fields):
            self._end()
        else:
            self._editor, self._steps_back = self._new_editor(), 0

    def _end(self) -> None:
        if self.pane:
            self._client.server.clients.pane_prompts.close(self.pane)
        else:
            self._client.clear_prompt()

    def closed(self) -> None:
        self._done(self._answers if len(self._answers) == len(self._fields) else None)

    def _recall(self, step: int) -> None:
        lines = History(self._client.server).of(self._kind)
        if self._steps_back + step <= len(lines):
            self._steps_back = max(0, self._steps_back + step)
            self._editor.set(lines[-self._steps_back] if self._steps_back else "")

    def _complete(self) -> None:
        editor = self._editor
        start = editor.text.rfind(" ", 0, editor.position) + 1
        word = editor.text[start:].partition(" ")[0]
        offered = offer(self._client, self._kind, word, at_start=start == 0)
        fill = partial(editor.replace, start, start + len(word))
        common = offered.flag + os.path.commonprefix(list(offered.candidates))  # noqa: RUF071 (words, not paths)
        if len(offered.candidates) == 1:
            fill(common + offered.suffix)
        elif len(common) > len(word) and all(name == label for name, label in offered.candidates.items()):
            fill(common)
        elif offered.candidates:
            self._show_candidates(offered, fill, columns(editor.text[:start] + offered.flag))

    def _show_candidates(self, offered: Offer, fill: Callable[[str], None], column: int) -> None:
        client, lines = self._client, max(1, self._client.status_lines)
        room = max(1, min(_MENU_ITEMS, client.rows - lines - 2))
        shown = list(offered.candidates.items())[-room:]
        items = [
            Item(label.replace("#", "##"), Key(str(number)), partial(fill, offered.flag + name))
            for number, (name, label) in enumerate(shown)
        ]
        menu = Menu(client, "", items)
        menu.x = max(0, min(text_width(self._label()) + column - 2, client.cols - menu.width))
        menu.y = lines if client.viewport.top else client.rows - lines - menu.height
        menu.tab_moves, menu.done = True, client.redraw_status
        menu.start_at(0)
        if menu.fits:
            client.set_overlay(menu)


def _shown(text: str) -> str:
    return drawable(re.sub("[\0-\x1f\x7f]", lambda control: "^" + chr(ord(control[0]) ^ 0x40), text))


def ask(client: Client, label: str, then: Callable[[str], object], initial: str = "", kind: str = "command") -> None:
    """A mode's prompt for a line. `then` is not called if the prompt is cancelled."""

    def done(answers: list[str] | None) -> None:
        if answers:
            then(answers[0])

    question = Question(client, [Field(label, initial)], done, kind=kind)
    question.of_mode = True
    client.set_prompt(question)
