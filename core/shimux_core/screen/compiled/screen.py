"""The `Screen` of the compiled engine. What only checkpoints need is imported late, for a quicker first start."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Self

from shimux_core.screen import grid, palette
from shimux_core.screen.compiled import DUMP_FORMAT, layout
from shimux_core.screen.compiled.library import Handle
from shimux_core.screen.protocol import (
    Answers,
    Bell,
    ClipboardQuery,
    ColorQuery,
    Colors,
    Cursor,
    Event,
    Mark,
    Modes,
    Passthrough,
    Query,
    Reply,
    Rgb,
    Row,
    Rules,
    Tuning,
)
from shimux_core.screen.requests import Requests
from shimux_core.screen.sgr import parse_runs, recolored
from shimux_core.screen.state import State, modes_from

if TYPE_CHECKING:
    from shimux_core.screen.checkpoint import Checkpoint

_CELLS_IN_A_SLICE = 400_000
_SLICES_AT_ONCE = 4
_UNCHANGED_PALETTE = bytes(4 * 256)
_LOWEST_ROW = -(2**62)


class CompiledScreen:
    """The library keeps the cells, modes and colors. Its `State` has the rest: titles and the directory."""

    shares_history = True

    def __init__(self, handle: Handle, state: State) -> None:
        self._handle, self._values = handle, handle.values
        self._requests = Requests(state)
        self.version = 1
        self._values.default_colors[:256] = _default_palette()
        self.set_default_colors(state.foreground, state.background)
        self.set_tuning(state.tuning)
        self._count_titles()
        self._painted: tuple[int, list[str]] = (0, [])

    @classmethod
    def blank(cls, cols: int, rows: int, history_limit: int) -> Self:
        return cls(Handle.new(cols, rows, history_limit), State())

    @classmethod
    def restored(cls, stored: "Checkpoint") -> Self:
        from shimux_core.screen.compiled.dump import write_dump

        dump = stored.dump
        if stored.dump_format != DUMP_FORMAT:
            dump = write_dump(stored.grid_dump(), stored.state, stored.history_limit)
        screen = cls(Handle.load(dump), stored.state)
        for index, name in enumerate(layout.COLOR_NAMES):
            if name in stored.state.colors:
                screen._values.colors[index] = layout.RGB | int(stored.state.colors[name], 16)
        if pending := bytes(stored.scanner.pending):
            screen.feed(pending)
            screen._values.overflowed = stored.scanner.overflowed
        return screen

    @property
    def cols(self) -> int:
        return int(self._values.cols)

    @property
    def rows(self) -> int:
        return int(self._values.rows)

    @property
    def history_limit(self) -> int:
        return int(self._values.history_limit)

    @property
    def history_size(self) -> int:
        v = self._values
        return int(v.history_size if v.as_tmux else min(v.history_size, v.history_limit))

    @property
    def scrolled(self) -> int:
        return int(self._values.scrolled)

    def scroll_number(self, y: int) -> int:
        return max(0, self._handle.ask("scroll_number", y))

    @property
    def cursor(self) -> Cursor:
        v = self._values
        visible = bool(v.modes & layout.GRID_MODES[grid.CURSOR_VISIBLE])
        return Cursor(min(v.x, v.cols - 1), v.y, visible, v.x >= v.cols, v.cursor_style, max(v.x - v.cols, 0))

    @property
    def modes(self) -> Modes:
        v = self._values
        alternate = v.hidden_rows > 0
        return _modes(v.modes, alternate, v.mouse_tracking, v.modify_other_keys, self._kitty_stack(alternate)[-1])

    @property
    def colors(self) -> Colors:
        return _colors(*self._values.colors[256:])

    @property
    def options(self) -> tuple[bool, bool]:
        return bool(self._values.allows_alternate), bool(self._values.scrolls_on_clear)

    @property
    def rules(self) -> Rules:
        return Rules(bool(self._values.offers_kitty), bool(self._values.as_tmux))

    @property
    def tuning(self) -> Tuning:
        return self._requests.state.tuning

    @property
    def open_string(self) -> int:
        return int(self._values.open_string)

    @property
    def title(self) -> str | None:
        return self._requests.state.title

    @property
    def working_directory(self) -> str:
        return self._requests.state.working_directory

    @property
    def scroll_region(self) -> tuple[int, int]:
        return self._values.top, self._values.bottom

    @property
    def saved_cursor(self) -> tuple[int, int] | None:
        return (self._values.return_x, self._values.return_y) if self._values.has_return else None

    @property
    def tab_stops(self) -> list[int]:
        return [x for x, stop in enumerate(self._handle.read("tab_stops")) if stop]

    @property
    def pending(self) -> bytes:
        pending = self._handle.read("pending")
        return pending if pending.startswith(b"\x1b") else b""

    def feed(self, data: bytes) -> list[Event]:
        self.version += 1
        log = self._handle.read("feed", bytes(data), len(data))
        events: list[Event] = []
        self._requests.events, end = events, 0
        while end < len(log):
            size, count, kind, introducer, by_bell = layout.EVENT.unpack_from(log, end)
            end += layout.EVENT.size + size
            body = log[end - size : end]
            if kind == layout.REPLY:
                events.append(Reply(body))
            elif kind == layout.BELL:
                events.append(Bell())
            elif kind == layout.PASSTHROUGH:
                events.append(Passthrough(body))
            elif kind == layout.COLOR_QUERY:
                events += [_query(by_bell, *layout.COLOR_QUERY_BODY.unpack(body))] * count
            elif kind == layout.CLIPBOARD_QUERY:
                events += [_query(by_bell)] * count
            elif kind == layout.ANSWERS:
                events.append(_answers(body))
            else:
                self._request(kind, chr(introducer), body)
        return events

    def _request(self, kind: int, introducer: str, body: bytes) -> None:
        requests = self._requests
        if kind == layout.TITLE_STACK:
            requests.replace_titles([title[0] - 1 if b"" < title < b" " else title for title in body.split(b"\0")])
        elif introducer == "c":
            requests.state = requests.state.after_reset()
        elif introducer == "[":
            (requests.push_title if body == b"22t" else requests.pop_title)()
        else:
            requests.string(introducer, body, b"")
        self._count_titles()

    def _count_titles(self) -> None:
        state, v = self._requests.state, self._values
        v.pushed_titles, v.untitled = len(state.titles), state.titles.count(None) + (state.title_to_push is None)

    def resize(self, cols: int, rows: int) -> None:
        if (cols, rows) != (self.cols, self.rows):
            self._change("resize", cols, rows)

    def set_history_limit(self, limit: int) -> None:
        lowered, self._values.history_limit = limit < self.history_limit, limit
        self.version += 1
        if lowered:
            self._change("trim_history")

    def set_options(self, alternate_screen: bool, scroll_on_clear: bool) -> None:
        self._values.allows_alternate, self._values.scrolls_on_clear = alternate_screen, scroll_on_clear

    def set_rules(self, rules: Rules) -> None:
        self.version += 1
        v = self._values
        v.offers_kitty, v.as_tmux = rules
        self._requests.state.as_tmux = bool(rules.as_tmux)
        self._count_titles()
        if not v.offers_kitty:
            v.kitty_depth_0 = v.kitty_depth_1 = v.kitty_0_0 = v.kitty_1_0 = 0

    def give_title(self, title: str) -> None:
        self._requests.state.given_title = title
        self._count_titles()

    def set_tuning(self, tuning: Tuning) -> None:
        self._requests.state.tuning = tuning
        self._values.max_string, self._values.selector_widens, widths = tuning
        self._change("clear_widths")
        for entry in widths:
            self._handle.run("add_width", *divmod(entry, 4))

    def abandon_string(self) -> None:
        self._handle.run("abandon_string")

    def set_default_colors(self, foreground: Rgb, background: Rgb) -> None:
        self._requests.state.foreground, self._requests.state.background = foreground, background
        defaults = (foreground, background, foreground)
        self._values.default_colors[256:] = [int.from_bytes(bytes(color)) for color in defaults]

    def clear_history(self) -> None:
        self._change("clear_history")

    def adopt_alternate(self) -> None:
        self._change("adopt_alternate")

    def clear_links(self) -> None:
        self._change("clear_links")

    def reset(self) -> None:
        self._requests.state = self._requests.state.after_reset()
        self._count_titles()
        self._change("reset")

    def text(self, start: int = 0, end: int | None = None, *, join: bool = False) -> str:
        return self._read("text", start, end, join * layout.JOIN).decode(errors="replace")

    def capture(self, start: int = 0, end: int | None = None, **flags: bool) -> bytes:
        return b"".join(self._slices(start, end, **flags))

    def capture_slices(self, start: int = 0, end: int | None = None, **flags: bool) -> Iterator[bytes]:
        if min(-min(start, end or 0), self.history_size) * self.cols <= _CELLS_IN_A_SLICE:
            return iter([self.capture(start, end, **flags)])
        return self.copy()._slices(start, end, **flags)

    def _slices(
        self,
        start: int,
        end: int | None,
        join: bool = False,
        styles: bool = False,
        keep_spaces: bool = False,
        written_only: bool = False,
        saved: bool = False,
    ) -> Iterator[bytes]:
        saved = saved and self._values.hidden_rows > 0
        oldest, last = (0, self._values.hidden_rows - 1) if saved else (-self.history_size, self.rows - 1)
        start, end = sorted(min(max(y, oldest), last) for y in (start, last if end is None else end))
        flags = styles * layout.STYLES | saved * layout.SAVED | join * layout.JOIN
        flags |= (keep_spaces or join) * layout.KEEP_SPACES | (written_only or join) * layout.WRITTEN_ONLY
        step = _CELLS_IN_A_SLICE // self.cols
        for first in range(start, end + 1, step):
            place = (first > start) * layout.CONTINUED | (first + step <= end) * layout.UNFINISHED
            yield self._handle.read("capture", first, min(first + step - 1, end), flags | place)

    def styled_rows(self, start: int = 0, end: int | None = None) -> list[Row]:
        lines = self._read("styled", start, end, layout.KEEP_SPACES).decode(errors="replace").split("\n")[:-1]
        rows = []
        for line in lines:
            facts, _, text = line.partition("\t")
            text, *cells = text.split("\x1f")
            rows.append(Row(parse_runs(text), *_facts(facts), tuple(cells)))
        return rows

    def sgr_rows(self) -> list[str]:
        if self._painted[0] != self.version:
            lines = self._read("styled", 0, None, 0).decode(errors="replace").split("\n")[:-1]
            self._painted = (self.version, recolored(lines, self._palette()))
        return self._painted[1]

    def prompt_rows(self, output: bool = False, start: int | None = None, end: int | None = None) -> list[int]:
        start = max(_LOWEST_ROW if start is None else start, -self.history_size)
        marks = self._read("marks", start, end, layout.OUTPUT if output else layout.PROMPT)
        return [y for y, marked in enumerate(marks, start) if marked]

    def copy(self) -> "CompiledScreen":
        state = self._requests.state
        return CompiledScreen(self._handle.copy(), replace(state, titles=[*state.titles]))

    def checkpoint(self) -> bytes:
        return self._stored(self._handle.read("dump", 0, self._values.history_size + 1)).to_bytes()

    def checkpoint_slices(self) -> Iterator[bytes] | None:
        step, size = _CELLS_IN_A_SLICE // self.cols, self._values.history_size
        if size <= _SLICES_AT_ONCE * step:
            return None
        copy = self.copy()
        return copy._stored(b"").slices(
            lambda: (copy._handle.read("dump", y, y + step) for y in range(0, size + 1, step))
        )

    def _stored(self, dump: bytes) -> "Checkpoint":
        from shimux_core.screen.checkpoint import Checkpoint
        from shimux_core.screen.scanner import Scanner

        v = self._values
        state = replace(
            self._requests.state,
            switches=[number for number, bit in layout.SWITCH_MODES.items() if v.modes & bit],
            colors={name: f"{c & 0xFFFFFF:06x}" for name, c in zip(layout.COLOR_NAMES, v.colors, strict=True) if c},
            kitty_main=self._kitty_stack(False),
            kitty_alternate=self._kitty_stack(True),
            own_tab_stops=self.tab_stops != list(range(8, v.cols, 8)),
            saved_cursor=self.saved_cursor,
            scrolled_before=v.scrolled,
            **{name: type(getattr(State, name))(getattr(v, name)) for name in layout.SHARED_WITH_STATE},
        )
        scanner = Scanner(self._handle.read("pending"), bool(v.overflowed))
        return Checkpoint(DUMP_FORMAT, dump, v.history_limit, state, scanner)

    def compact(self) -> None:
        self._handle.run("compact")

    def close(self) -> None:
        self._handle = Handle.new(1, 1, 0)
        self._values = self._handle.values

    def _change(self, name: str, *arguments: int) -> None:
        self.version += 1
        self._handle.run(name, *arguments)

    def _read(self, name: str, start: int, end: int | None, flags: int) -> bytes:
        rows = self.rows
        end = rows if end is None else max(min(end, rows), _LOWEST_ROW)
        return self._handle.read(name, min(max(start, -self.history_size), rows), end, flags)

    def _palette(self) -> dict[int, Rgb]:
        colors = self._values.colors
        if bytes(colors).startswith(_UNCHANGED_PALETTE):
            return {}
        return {index: _rgb(color) for index, color in enumerate(colors[:256]) if color}

    def _kitty_stack(self, alternate: bool) -> list[int]:
        v = self._values
        if not (depth := v.kitty_depth_1 if alternate else v.kitty_depth_0):
            return [v.kitty_1_0 if alternate else v.kitty_0_0]
        return [getattr(v, f"kitty_{alternate:d}_{index}") for index in range(depth + 1)]


def _rgb(color: int) -> Rgb:
    return (color >> 16 & 255, color >> 8 & 255, color & 255)


@lru_cache(maxsize=256)
def _colors(*colors: int) -> Colors:
    return Colors(*(_rgb(color) if color else None for color in colors))


@lru_cache(maxsize=512)
def _query(by_bell: int, slot: int | None = None, color: int = 0) -> Query:
    terminator = b"\x07" if by_bell else b"\x1b\\"
    if slot is None:
        return ClipboardQuery(terminator)
    return ColorQuery((*layout.COLOR_NAMES, "theme")[slot], _rgb(color), color >= layout.RGB, terminator)


def _answers(body: bytes) -> Reply | Answers:
    if len(parts := body.split(b"\0")) == 1:
        return Reply(body)
    return Answers(parts, {key: _query(*map(int, key.split())) for key in set(parts[1::2])})


@cache
def _default_palette() -> list[int]:
    return [int.from_bytes(bytes(palette.rgb(index))) for index in range(256)]


@lru_cache(maxsize=256)
def _facts(text: str) -> tuple[bool, int, Mark, tuple[tuple[int, int], ...], int | None]:
    reach, flags, erased, *tabs = map(int, text.split())
    pairs = tuple(zip(tabs[::2], tabs[1::2], strict=True))
    return bool(flags & layout.WRAPPED), erased, layout.mark_of(flags), pairs, reach - 1 if reach else None


@lru_cache(maxsize=256)
def _modes(bits: int, alternate: bool, mouse_tracking: int, modify_other_keys: int, kitty_keyboard: int) -> Modes:
    on = [number for number, bit in (layout.GRID_MODES | layout.SWITCH_MODES).items() if bits & bit]
    return modes_from(on, alternate, mouse_tracking, modify_other_keys, kitty_keyboard)
