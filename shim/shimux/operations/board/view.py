"""The board as a person sees it and moves about in it. No I/O."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from shimux.operations.board.rows import Row, RowChanges
from shimux.tty.decoder import Input, Press, Text
from shimux.tty.lines import Line, columns, cut, fit, mask_controls
from shimux_core.keys import key_name
from shimux_core.screen.protocol import PLAIN, Attr, Run, Style
from shimux_core.screen.sgr import parse_runs

HERE = "."
_HINT = "↑↓ choose · typing narrows · Enter attaches · Ctrl-b d comes back · Esc leaves"
_STEPS = {"Up": -1, "C-p": -1, "BTab": -1, "Down": 1, "C-n": 1, "Tab": 1, "PPage": -10, "NPage": 10}
_STEPS |= {"Home": -(1 << 30), "End": 1 << 30}
_HEADINGS = ("", "HOST", "NAME", "STATE", "FOR", "MAIL", "PROJECT", "PROGRAM", "LABEL")
_WIDEST = (1, 16, 24, 12, 4, 4, 14, 18, 1000)
_STATE_COLUMN = _HEADINGS.index("STATE")
_DIM, _BOLD = Style(attrs=Attr.DIM), Style(attrs=Attr.BOLD)
_RED, _GREEN, _YELLOW, _CYAN = 1, 2, 3, 6
_ROWS_FOR_PREVIEW = 12


class Entry(NamedTuple):
    """A row and the host that it is from."""

    host: str
    row: Row

    @property
    def key(self) -> str:
        return f"{self.host} {self.row.key}"


def _rank(entry: Entry) -> tuple[int, float]:
    """Of those that wait for a person, the one that has waited longest comes first; of the others, the latest."""
    row = entry.row
    if row.state == "needs_input":
        return 0, row.since
    if row.unseen:
        return 1, row.since
    return {"working": 2, "exited": 4}.get(row.state, 3), -row.since


def age_text(seconds: float) -> str:
    """In minutes at the finest, so that a board on which nothing happens is drawn once a minute."""
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return "<1m"


class Board:
    """The rows of one or more hosts, what is typed to narrow them, and the chosen one."""

    def __init__(self, hosts: Sequence[str] = (HERE,)) -> None:
        self.notes: dict[str, str] = {}
        """By host, a line about what is wrong."""
        self._rows: dict[str, dict[str, Row]] = {host: {} for host in hosts}
        self._notices: dict[str, str] = {}
        self._entries: list[Entry] = []
        self._filter = ""
        self._chosen: str | None = None
        self._position = self._top = 0

    @property
    def chosen(self) -> Entry | None:
        return self._entries[self._position] if self._entries else None

    def update(self, host: str, changes: RowChanges, clock_difference: float = 0.0) -> None:
        """The choice stays on its row, so that Enter attaches to what the person was looking at."""
        rows = self._rows[host]
        self._notices[host] = changes.notice and f"{host}: " * (host != HERE) + changes.notice
        for key in list(rows) if changes.whole else changes.gone:
            rows.pop(key, None)
        for row in changes.rows:
            rows[row.key] = replace(row, since=row.since + clock_difference)
        self._arrange()

    def choose_first(self) -> None:
        self._chosen, self._position = None, 0
        self._arrange()

    def take(self, inputs: list[Input]) -> Literal["attach", "leave"] | None:
        for found in inputs:
            name = key_name(found.key) if isinstance(found, Press) else ""
            if name in ("Escape", "C-c", "C-d", "C-g"):
                return "leave"
            if name in ("Enter", "C-j") and self._entries:
                return "attach"
            if name in _STEPS:
                self._move_to(self._position + _STEPS[name])
            elif name in ("BSpace", "C-h", "C-u"):
                self._narrow("" if name == "C-u" else self._filter[:-1])
            elif isinstance(found, Text) or len(name) == 1:
                self._narrow(self._filter + (found.data.decode() if isinstance(found, Text) else name))
        return None

    def _narrow(self, text: str) -> None:
        self._filter = text
        self.choose_first()

    def _arrange(self) -> None:
        entries = [Entry(host, row) for host, rows in self._rows.items() for row in rows.values()]
        if words := self._filter.casefold().split():
            texts = [" ".join(_searched(entry)).casefold() for entry in entries]
            entries = [one for one, text in zip(entries, texts, strict=True) if all(word in text for word in words)]
        self._entries = sorted(entries, key=_rank)
        self._move_to(next((at for at, one in enumerate(self._entries) if one.key == self._chosen), self._position))

    def _move_to(self, position: int) -> None:
        self._position = max(0, min(position, len(self._entries) - 1))
        self._chosen = self.chosen.key if self.chosen else None

    def draw(self, cols: int, rows: int, preview: Sequence[str], now: float) -> list[Line]:
        """`preview` is the chosen pane's screen, as `Screen.sgr_rows` gives it."""
        notes = [_text(note, Style(fg=_RED)) for note in self.notes.values()]
        notes += [_text(notice, Style(fg=_YELLOW)) for notice in self._notices.values() if notice]
        room = max(1, rows - 3 - len(notes))
        listed = min(room, max(len(self._entries), 1))
        if rows >= _ROWS_FOR_PREVIEW:
            listed = min(listed, max(1, room * 3 // 5))
        self._top = max(0, min(self._top, self._position, len(self._entries) - listed), self._position - listed + 1)
        lines = [self._summary(), *notes, *self._table(cols, listed, now)]
        if (spare := rows - 2 - len(lines)) > 0 and (chosen := self.chosen):
            place = f"{self._position + 1}/{len(self._entries)}"
            lines.append(_text(f"── {chosen.row.name} ── {place} " + "─" * cols, _DIM))
            lines += _last_lines(preview, spare)
        lines += [()] * (rows - 1 - len(lines))
        lines.append(_text(f"> {self._filter}", _BOLD) if self._filter else _text(_HINT, _DIM))
        return [fit(line, cols) for line in lines[-rows:]]

    def _summary(self) -> Line:
        rows = [row for rows in self._rows.values() for row in rows.values()]
        sessions = sum(len({row.session for row in rows.values()}) for rows in self._rows.values())
        counts = (
            (sum(row.state == "needs_input" for row in rows), "waiting for you", _YELLOW),
            (sum(bool(row.unseen) and row.state != "needs_input" for row in rows), "unseen", _GREEN),
            (sum(row.state == "working" for row in rows), "working", _CYAN),
        )
        others = [Run(f"   {count} {what}", Style(fg=color)) for count, what, color in counts if count]
        return (Run(f"{sessions} session{'s' * (sessions != 1)}", _BOLD), *others)

    def _table(self, cols: int, listed: int, now: float) -> list[Line]:
        if not self._entries:
            return [_text("nothing matches" if self._filter else "no sessions; `shimux new` starts one", _DIM)]
        cells = [_cells(entry, now) for entry in self._entries]
        widths = [
            min(widest, max(len(heading), 1, *map(columns, column))) if any(column) or not heading else 0
            for heading, widest, column in zip(_HEADINGS, _WIDEST, zip(*cells, strict=True), strict=True)
        ]
        widths[1] *= len(self._rows) > 1
        lines = [_columns(_HEADINGS, widths, [_DIM] * len(widths))]
        for at in range(self._top, min(self._top + listed, len(cells))):
            row = self._entries[at].row
            base = _BOLD if row.unseen or row.state == "needs_input" else _DIM if row.state == "exited" else PLAIN
            styles = [base] * len(widths)
            styles[0] = styles[_STATE_COLUMN] = base._replace(fg=_color(row))
            if at == self._position:
                styles = [Style(attrs=Attr.REVERSE)] * len(widths)
            lines.append(fit(_columns(cells[at], widths, styles), cols, styles[-1]))
        return lines


def _state_text(row: Row) -> str:
    return f"exited {row.exit_code}" if row.exit_code is not None else row.state.replace("_", " ")


def _searched(entry: Entry) -> tuple[str, ...]:
    host, row = entry
    return host, row.name, _state_text(row), row.project, row.program, row.label


def _cells(entry: Entry, now: float) -> list[str]:
    host, row = entry
    sign = "!" if row.state == "needs_input" else "*" if row.unseen else ""
    remark = " · ".join(filter(None, (row.label, row.unseen)))
    facts = (_state_text(row), age_text(now - row.since), str(row.mail or ""), row.project, row.program, remark)
    return [mask_controls(cell) for cell in (sign, host, row.name, *facts)]


def _color(row: Row) -> int | None:
    if row.state == "needs_input":
        return _YELLOW
    return _RED if row.exit_code else _GREEN if row.unseen else _CYAN if row.state == "working" else None


def _columns(cells: Sequence[str], widths: Sequence[int], styles: Sequence[Style]) -> Line:
    line: Line = ()
    for cell, width, style in zip(cells, widths, styles, strict=True):
        if width:
            text: Line = (Run(cell, style),)
            text = text if columns(cell) <= width else (*cut(text, 0, width - 1), Run("…", style))
            line += fit(text, width + (2 if line else 1), style)
    return line


def _text(text: str, style: Style) -> Line:
    return (Run(mask_controls(text), style),)


def _last_lines(screen: Sequence[str], count: int) -> list[Line]:
    end = next((y + 1 for y in reversed(range(len(screen))) if screen[y].strip()), 0)
    rows = [parse_runs(row) for row in screen[max(0, end - count) : end]]
    return [tuple(Run(mask_controls(text), style._replace(link="")) for text, style in row) for row in rows]
