"""What `send-keys -X` can say. As in tmux, a command that is unknown or has the wrong arguments does nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple, Protocol

from shimux.tmux_lang.numbers import parse_integer
from shimux.ui.modes.copy import motions, numbering, walks
from shimux.ui.modes.copy.pacing import pause
from shimux.ui.modes.copy.page import Point
from shimux.ui.modes.copy.reader import Jump, Reader
from shimux.ui.modes.copy.search import Search


class Host(Protocol):
    """The operations that copy commands need from their mode."""

    exit_at_bottom: bool
    position_hidden: bool
    numbers_shown: bool | None
    recentred: tuple[Point, int] | None
    """Where the cursor was at the last `recentre-top-bottom`, and how many of those came in a row."""

    @property
    def numbering(self) -> str: ...

    @property
    def refreshing(self) -> bool: ...

    def keep_refreshing(self, on: bool) -> None: ...

    def scroll_to_mouse(self, exit_at_bottom: bool) -> None: ...

    def leave(self) -> None: ...

    def refresh(self) -> None: ...

    def begin_selection(self) -> None: ...

    def expand(self, template: str) -> str: ...

    def remember_search(self, text: str) -> None: ...

    def copy(self, text: str, prefix: str | None, clipboard: bool, buffer: bool) -> None: ...

    def append(self, text: str) -> None: ...

    def pipe(self, text: str, command: str) -> None: ...


@dataclass
class CopyRequest:
    """One `send-keys -X` call, as a copy command's action receives it."""

    host: Host
    reader: Reader
    flags: str
    args: Sequence[str]
    count: int

    def expanded(self, position: int) -> str | None:
        return self.host.expand(self.args[position]) if position < len(self.args) else None


Action = Callable[[CopyRequest], object]


class CopyCommand(NamedTuple):
    """One `send-keys -X` command's declaration."""

    action: Action
    highlights: Literal["clear", "vi", "keep"] = "vi"
    """What becomes of highlighted matches; "vi" keeps them with vi keys only."""
    flags: str = ""
    min_args: int = 0
    max_args: int = 0


def run(host: Host, reader: Reader, words: Sequence[str], count: int) -> None:
    command = _table().get(words[0]) if words else None
    flags, args = "", list(words[1:])
    while args and args[0].startswith("-") and args[0] != "-" and (word := args.pop(0)) != "--":
        flags += word[1:]
    if command and set(flags) <= set(command.flags) and command.min_args <= len(args) <= command.max_args:
        command.action(CopyRequest(host, reader, flags, args, count))
        kept = command.highlights == "keep" or (command.highlights == "vi" and reader.settings.vi)
    else:
        kept = True
    if not kept and reader.highlighted:
        reader.highlighted, reader.search_origin = False, None


def _repeat(request: CopyRequest, step: Callable[[], object]) -> None:
    """Stops early once the cursor comes back to where it has been, so that a huge count costs no more than the page."""
    reader, count = request.reader, request.count
    # Only the place after 1, 2, 4... steps is remembered, which finds any cycle in constant memory.
    seen, since, stride = reader.stance, 0, 1
    while count > 0:
        pause()
        step()
        count, since, state = count - 1, since + 1, reader.stance
        if state == seen:
            count, since = count % since, 0
        elif since == stride:
            seen, since, stride = state, 0, 2 * stride


def _moving(motion: Callable[[Reader], object], repeats: bool = True) -> Action:
    """A motion that returns False has failed, and leaves the selection as it is."""

    def act(request: CopyRequest) -> None:
        def step() -> None:
            if motion(request.reader) is not False:
                request.reader.stretch_selection()

        _repeat(request, step) if repeats else step()

    return act


def _by_words(motion: Callable[[Reader, str], None], spaces_only: bool = False) -> Action:
    return _moving(lambda reader: motion(reader, "" if spaces_only else reader.settings.separators))


def _downwards(motion: Callable[[Reader], object], cancel: bool = False) -> Action:
    """The mode ends at the bottom if asked to here or by `copy-mode -e`."""

    def act(request: CopyRequest) -> None:
        _moving(motion)(request)
        if (cancel or request.host.exit_at_bottom) and request.reader.scroll == 0:
            request.host.leave()

    return act


def _down_and_cancel(request: CopyRequest) -> None:
    before = request.reader.y
    _moving(partial(motions.vertical, step=1))(request)
    if request.reader.y == before and request.reader.scroll == 0:
        request.host.leave()


def _goto_line(request: CopyRequest) -> None:
    reader, number = request.reader, parse_integer(request.args[0])
    if number is not None and -1 <= number < 1 << 31:
        if request.host.numbering in numbering.FROM_THE_TOP:
            number = max(0, reader.page.history - max(0, number - 1))
        reader.scroll_to(reader.page.history if number < 0 else number)
        reader.stretch_selection()


def _jump(request: CopyRequest, forward: bool, short: bool) -> None:
    if request.args[0]:
        request.reader.jump = Jump(request.args[0][0], forward, short)
        _jump_again(request)


def _jump_again(request: CopyRequest, reverse: bool = False) -> None:
    if jump := request.reader.jump:
        _moving(partial(motions.jump, kind=jump._replace(forward=jump.forward != reverse)))(request)


def _next_bracket(request: CopyRequest) -> None:
    """With vi keys, a count ends with the first move back to an opening bracket."""
    reader = request.reader
    if reader.settings.vi:
        _moving(motions.next_bracket, repeats=False)(request)
        request.count = int(request.count > 1 and walks.is_one_of(reader.page, reader.cursor, walks.CLOSING))
    _moving(motions.next_bracket)(request)


def _prompt(request: CopyRequest, forward: bool) -> None:
    _moving(partial(motions.prompt, forward=forward, output="o" in request.flags), repeats=False)(request)


def _set_mark(request: CopyRequest) -> None:
    request.reader.mark = request.reader.cursor


def _toggle_position(request: CopyRequest) -> None:
    request.host.position_hidden = not request.host.position_hidden


def _recentre(request: CopyRequest) -> None:
    reader, last = request.reader, request.host.recentred
    turn = last[1] + 1 if last and last[0].row == reader.cursor.row else 0
    request.host.recentred, bottom = (reader.cursor, turn), reader.page.rows - 1
    row = reader.cursor.row
    reader.scroll_to(reader.page.history - row + (bottom // 2, 0, bottom)[turn % 3])
    reader.y = row - reader.top


def _switch(request: CopyRequest, what: str, to: bool | None) -> None:
    """None toggles."""
    host = request.host
    if what == "line-numbers":
        host.numbers_shown = host.numbering == "off" if to is None else to
    elif what == "refresh":
        host.keep_refreshing(not host.refreshing if to is None else to)
    else:
        host.exit_at_bottom = not host.exit_at_bottom if to is None else to


def _switches() -> Iterator[tuple[str, CopyCommand]]:
    for what in ("line-numbers", "refresh", "scroll-exit"):
        for suffix, to in (("on", True), ("off", False), ("toggle", None)):
            yield f"{what}-{suffix}", CopyCommand(partial(_switch, what=what, to=to), "keep")


def _other_end(request: CopyRequest) -> None:
    request.reader.unit = "char"
    if request.count % 2:
        motions.other_end(request.reader)


def _select_line(request: CopyRequest) -> None:
    motions.select_lines(request.reader, request.count)
    request.reader.stretch_selection()


def _stop_selection(request: CopyRequest) -> None:
    reader = request.reader
    reader.whole_rows, reader.unit = None, "char"
    if reader.selection:
        reader.selection.moving = None


def _selection_mode(request: CopyRequest) -> None:
    match request.args[0].lower() if request.args else "char":
        case "char" | "c":
            request.reader.unit = "char"
        case "word" | "w":
            request.reader.unit = "word"
        case "line" | "l":
            request.reader.unit = "line"


def _search(request: CopyRequest, forward: bool, regex: bool) -> None:
    reader = request.reader
    if request.args and (text := request.args[0]):
        if not (reader.search and (reader.search.text, reader.search.regex) == (text, regex)):
            reader.search, reader.highlighted = Search(text, regex), False
        reader.search_forward = forward
        _search_again(request)


def _search_again(request: CopyRequest, reverse: bool = False) -> None:
    reader = request.reader
    if reader.search:
        request.host.remember_search(reader.search.text)
        _repeat(request, partial(motions.search, reader, reader.search_forward != reverse))


def _search_incrementally(request: CopyRequest, forward: bool) -> None:
    """The prompt puts `=` before the text when it was edited, and `+` or `-` to ask for another match."""
    reader, (kind, text) = request.reader, (request.args[0][:1], request.args[0][1:])
    changed = not (reader.search and reader.search.text == text)
    if reader.search_origin is None:
        reader.search_origin = (reader.x, reader.y, reader.scroll)
    elif changed:
        reader.x, reader.y, reader.scroll = reader.search_origin
    if not text:
        reader.highlighted = False
    elif kind in "=+-":
        reader.search, reader.search_forward = Search(text, regex=False), forward if kind == "=" else kind == "+"
        reader.highlighted &= not changed
        request.host.remember_search(text)
        reader.highlighted = motions.search(reader, reader.search_forward)


def _text_of_lines(request: CopyRequest, whole: bool) -> str:
    """From the cursor, or the start of its line, to the end of the line as many rows on as the count says."""
    reader = request.reader
    place = (reader.x, reader.y, reader.scroll)
    # As in tmux the cursor goes there and back, which changes the column that later vertical moves aim for.
    if whole:
        reader.unit = "char"
        motions.start_of_line(reader)
    reader.begin_selection()
    for _ in range(min(request.count - 1, reader.page.last + 1)):
        motions.vertical(reader, 1)
    motions.end_of_line(reader)
    reader.stretch_selection()
    text = reader.selected_text()
    reader.x, reader.y, reader.scroll = place
    return text


def _export(request: CopyRequest, source: str, pipes: bool, copies: bool, then: str) -> None:
    reader, host = request.reader, request.host
    text = reader.selected_text() if source == "selection" else _text_of_lines(request, whole=source == "line")
    if pipes:
        pause()
        host.pipe(text, request.expanded(0) or "")
    if copies and text:
        pause()
        host.copy(text, request.expanded(pipes), "C" not in request.flags, "P" not in request.flags)
    _finish(request, then, keep_cursor=source != "selection")


def _append(request: CopyRequest, then: str) -> None:
    if text := request.reader.selected_text():
        request.host.append(text)
    _finish(request, then)


def _finish(request: CopyRequest, then: str, keep_cursor: bool = False) -> None:
    x = request.reader.x
    if then == "-and-cancel":
        request.host.leave()
    elif then != "-no-clear":
        request.reader.clear_selection()
    if keep_cursor:
        request.reader.x = x


def _exports() -> Iterator[tuple[str, CopyCommand]]:
    for then in ("", "-and-cancel", "-no-clear"):
        highlights: Literal["keep", "clear"] = "keep" if then == "-no-clear" else "clear"
        variants = [("copy-selection", "selection", False), ("copy-pipe", "selection", True)]
        if then != "-no-clear":
            yield "append-selection" + then, CopyCommand(partial(_append, then=then), "clear")
            for source in ("line", "end-of-line"):
                variants += [(f"copy-{source}", source, False), (f"copy-pipe-{source}", source, True)]
        for name, source, pipes in variants:
            action = partial(_export, source=source, pipes=pipes, copies=True, then=then)
            yield name + then, CopyCommand(action, highlights, "CP", max_args=1 + pipes)
        action = partial(_export, source="selection", pipes=True, copies=False, then=then)
        yield "pipe" + then, CopyCommand(action, highlights, max_args=1)


@cache
def _table() -> dict[str, CopyCommand]:
    once = partial(_moving, repeats=False)
    scroll_down = partial(motions.vertical, step=1, scroll_only=True)
    page_down, half_down = partial(motions.page, step=1), partial(motions.page, step=1, half=True)
    return (
        dict(_exports())
        | dict(_switches())
        | {
            "back-to-indentation": CopyCommand(once(motions.back_to_indentation), "clear"),
            "begin-selection": CopyCommand(lambda request: request.host.begin_selection(), "clear"),
            "bottom-line": CopyCommand(once(lambda reader: motions.to_view_row(reader, reader.page.rows - 1))),
            "cancel": CopyCommand(lambda request: request.host.leave()),
            "clear-selection": CopyCommand(lambda request: request.reader.clear_selection(), "clear"),
            "cursor-centre-horizontal": CopyCommand(once(motions.centre_horizontally)),
            "cursor-centre-vertical": CopyCommand(once(motions.centre_vertically)),
            "cursor-down": CopyCommand(_moving(partial(motions.vertical, step=1))),
            "cursor-down-and-cancel": CopyCommand(_down_and_cancel, "clear"),
            "cursor-left": CopyCommand(_moving(motions.left)),
            "cursor-right": CopyCommand(_moving(motions.right)),
            "cursor-up": CopyCommand(_moving(partial(motions.vertical, step=-1))),
            "end-of-line": CopyCommand(once(motions.end_of_line)),
            "goto-line": CopyCommand(_goto_line, min_args=1, max_args=1),
            "halfpage-down": CopyCommand(_downwards(half_down)),
            "halfpage-down-and-cancel": CopyCommand(_downwards(half_down, cancel=True), "clear"),
            "halfpage-up": CopyCommand(_moving(partial(motions.page, step=-1, half=True))),
            "history-bottom": CopyCommand(once(partial(motions.history_edge, top=False))),
            "history-top": CopyCommand(once(partial(motions.history_edge, top=True))),
            "jump-again": CopyCommand(_jump_again),
            "jump-backward": CopyCommand(partial(_jump, forward=False, short=False), min_args=1, max_args=1),
            "jump-forward": CopyCommand(partial(_jump, forward=True, short=False), min_args=1, max_args=1),
            "jump-reverse": CopyCommand(partial(_jump_again, reverse=True)),
            "jump-to-backward": CopyCommand(partial(_jump, forward=False, short=True), min_args=1, max_args=1),
            "jump-to-forward": CopyCommand(partial(_jump, forward=True, short=True), min_args=1, max_args=1),
            "jump-to-mark": CopyCommand(once(motions.jump_to_mark), "clear"),
            "middle-line": CopyCommand(once(lambda reader: motions.to_view_row(reader, (reader.page.rows - 1) // 2))),
            "next-matching-bracket": CopyCommand(_next_bracket, "clear"),
            "next-paragraph": CopyCommand(_moving(partial(motions.paragraph, forward=True))),
            "next-prompt": CopyCommand(partial(_prompt, forward=True), "clear", "o"),
            "next-space": CopyCommand(_by_words(motions.next_word, spaces_only=True)),
            "next-space-end": CopyCommand(_by_words(motions.next_word_end, spaces_only=True)),
            "next-word": CopyCommand(_by_words(motions.next_word)),
            "next-word-end": CopyCommand(_by_words(motions.next_word_end)),
            "other-end": CopyCommand(_other_end),
            "page-down": CopyCommand(_downwards(page_down)),
            "page-down-and-cancel": CopyCommand(_downwards(page_down, cancel=True), "clear"),
            "page-up": CopyCommand(_moving(partial(motions.page, step=-1))),
            "previous-matching-bracket": CopyCommand(_moving(motions.previous_bracket), "clear"),
            "previous-paragraph": CopyCommand(_moving(partial(motions.paragraph, forward=False))),
            "previous-prompt": CopyCommand(partial(_prompt, forward=False), "clear", "o"),
            "previous-space": CopyCommand(_by_words(motions.previous_word, spaces_only=True)),
            "previous-word": CopyCommand(_by_words(motions.previous_word)),
            "rectangle-off": CopyCommand(once(partial(motions.set_rectangle, on=False)), "clear"),
            "rectangle-on": CopyCommand(once(partial(motions.set_rectangle, on=True)), "clear"),
            "rectangle-toggle": CopyCommand(
                once(lambda reader: motions.set_rectangle(reader, not reader.rectangle)), "clear"
            ),
            "refresh-from-pane": CopyCommand(lambda request: request.host.refresh(), "clear"),
            "refresh-now": CopyCommand(lambda request: request.host.refresh(), "clear"),
            "recentre-top-bottom": CopyCommand(_recentre, "clear"),
            "scroll-to-mouse": CopyCommand(
                lambda request: request.host.scroll_to_mouse("e" in request.flags), flags="e"
            ),
            "scroll-bottom": CopyCommand(
                once(lambda reader: motions.scroll_cursor_to(reader, reader.page.rows - 1)), "clear"
            ),
            "scroll-down": CopyCommand(_downwards(scroll_down)),
            "scroll-down-and-cancel": CopyCommand(_downwards(scroll_down, cancel=True), "clear"),
            "scroll-middle": CopyCommand(once(lambda r: motions.scroll_cursor_to(r, (r.page.rows - 1) // 2)), "clear"),
            "scroll-top": CopyCommand(once(partial(motions.scroll_cursor_to, y=0)), "clear"),
            "scroll-up": CopyCommand(_moving(partial(motions.vertical, step=-1, scroll_only=True))),
            "search-again": CopyCommand(_search_again, "keep"),
            "search-backward": CopyCommand(partial(_search, forward=False, regex=True), "keep", max_args=1),
            "search-backward-incremental": CopyCommand(partial(_search_incrementally, forward=False), "keep", "", 1, 1),
            "search-backward-text": CopyCommand(partial(_search, forward=False, regex=False), "keep", max_args=1),
            "search-forward": CopyCommand(partial(_search, forward=True, regex=True), "keep", max_args=1),
            "search-forward-incremental": CopyCommand(partial(_search_incrementally, forward=True), "keep", "", 1, 1),
            "search-forward-text": CopyCommand(partial(_search, forward=True, regex=False), "keep", max_args=1),
            "search-reverse": CopyCommand(partial(_search_again, reverse=True), "keep"),
            "select-line": CopyCommand(_select_line, "clear"),
            "select-word": CopyCommand(lambda request: motions.select_word(request.reader), "clear"),
            "selection-mode": CopyCommand(_selection_mode, "clear", max_args=1),
            "set-mark": CopyCommand(_set_mark, "clear"),
            "start-of-line": CopyCommand(once(motions.start_of_line)),
            "stop-selection": CopyCommand(_stop_selection, "clear"),
            "toggle-position": CopyCommand(_toggle_position, "keep"),
            "top-line": CopyCommand(once(partial(motions.to_view_row, y=0))),
        }
    )
