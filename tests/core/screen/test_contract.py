"""What the protocol promises, on every engine."""

import gc
import weakref

import pytest

from shimux_core.screen import protocol as p
from shimux_core.screen import restore_screen
from shimux_core.screen.protocol import Attr, Cursor, Modes, Row, Run, Style
from shimux_core.screen.scanner import MAX_SEQUENCE
from shimux_core.screen.sgr import parse_runs
from shimux_core.screen.widths import unmarked


def numbered(count, start=0):
    return "".join(f"{number}\r\n" for number in range(start, start + count))


def replies(events):
    return [event.data.decode() for event in events if isinstance(event, p.Reply)]


def test_text_is_trimmed_and_keeps_blank_rows(screen_after):
    screen = screen_after("a  \r\n\r\n" + "x" * 19 + " y")
    assert screen.text() == f"a\n\n{'x' * 19}\ny\n"
    assert screen.text(join=True) == f"a\n\n{'x' * 19} y\n"
    assert screen.text(3, 3) == "y"


def test_tabs_and_line_drawing_read_as_they_look(screen_after):
    screen = screen_after("\x1b[41ma\tb\t\x1b[m\r\n\x1b(0lqk\x1b(B")
    assert screen.text(0, 1) == "a       b\n┌─┐"
    red = Style(bg=1)
    assert [row._replace(cells=()) for row in screen.styled_rows(0, 1)] == [
        Row((Run("a", red), Run(" " * 7), Run("b", red), Run(" " * 7)), tabs=((1, 7), (9, 7))),
        Row((Run("┌─┐"),)),
    ]


def test_a_tab_leaves_a_background_whole(screen_after):
    assert screen_after("\x1b[44m\x1b[2J\r\n\ta").styled_rows(1, 1)[0].runs == (
        Run(" " * 8 + "a" + " " * 11, Style(bg=4)),
    )


def test_ranges_are_clamped(screen_after):
    screen = screen_after(numbered(7))
    assert screen.text(-99, -1) == "0\n1\n2"
    assert screen.text(3, 99) == "6\n"
    assert screen.text(2, 1) == ""
    assert screen.styled_rows(7, 9) == []
    assert screen.capture(1, -1) == b"2\n3\n4\n"
    assert screen.capture(-99, -50) == b"0\n"


def test_a_range_ends_before_a_wide_character_of_the_next_row(screen_after):
    assert screen_after("x" * 19 + "日").text(0, 0, join=True) == "x" * 19


def test_joined_text_keeps_a_long_blank_end(screen_after):
    assert screen_after("a" * 25 + "\n" * 60).text(-99, join=True) == "a" * 25 + "\n" * 60


def test_rows_have_runs_wrap_flags_and_erased_cells(screen_after):
    screen = screen_after("\x1b[1;38;2;1;2;3m" + "a" * 21 + "\x1b[0;48;2;9;8;7m\x1b[2X\x1b[m")
    bold = Style(fg=(1, 2, 3), attrs=Attr.BOLD)
    assert screen.styled_rows(0, 2) == [
        Row((Run("a" * 20, bold),), wrapped=True),
        Row((Run("a", bold), Run("  ", Style(bg=(9, 8, 7)))), erased=2),
        Row(),
    ]


def test_a_gap_has_no_style(screen_after):
    assert screen_after("\x1b[7ma\x1b[2Cb").sgr_rows()[0] == "\x1b[0;7ma\x1b[0m  \x1b[0;7mb\x1b[0m"


def test_sgr_rows_are_the_styled_rows(screen_after):
    screen = screen_after("\x1b]8;;http://x\x07a\x1b]8;;\x07\x1b[2;4:3m日e\u0301\r\n\x1b[0;44m\x1b[K")
    assert [parse_runs(unmarked(row)) for row in screen.sgr_rows()] == [row.runs for row in screen.styled_rows()]


def test_overwriting_half_of_a_wide_character(screen_after):
    assert screen_after("日本語\x1b[2Gx\x1b[5Gy").text(0, 0) == " x本y"


@pytest.mark.parametrize("invisible", ["\ufe0f", "\u200d", "\u200b"])
def test_text_after_an_invisible_character_is_kept(screen_after, invisible):
    assert screen_after(f"a{invisible}bc").text(0, 0).replace(invisible, "") == "abc"


def test_sgr_rows_follow_output_and_resizes(screen_after):
    screen = screen_after("a\r\nb")
    first, version = screen.sgr_rows(), screen.version
    screen.feed(b"c")
    assert screen.version > version
    assert (first, screen.sgr_rows()) == (["a", "b", "", "", ""], ["a", "bc", "", "", ""])
    screen.resize(10, 4)
    assert screen.sgr_rows() == ["a", "bc", "", ""]


def test_the_history_holds_exactly_its_limit(screen_after):
    screen = screen_after(numbered(3000), cols=200, history_limit=2000)
    assert screen.history_size == 2000
    assert screen.text(-9999, -1).split("\n") == [str(number) for number in range(996, 2996)]
    assert [row.text for row in screen.styled_rows(-2000, -1)] == screen.text(-2000, -1).split("\n")
    screen.compact()
    screen.set_history_limit(2)
    assert screen.text(-9999, -1) == "2994\n2995"
    screen.set_history_limit(0)
    assert screen.capture(-9999) == screen.capture()


def test_heavy_styles_cost_no_history(screen_after):
    def colorful(count):
        cells = (f"\x1b[38;2;{number // 256 % 256};{number % 256};0mx" for number in range(count * 100))
        return "".join(cell + "\r\n" * (index % 100 == 99) for index, cell in enumerate(cells))

    screen = screen_after(colorful(100), cols=1000, history_limit=90)
    for output in (numbered(50), numbered(200), colorful(200), *[numbered(13)] * 20):
        screen.feed(output.encode())
        assert screen.history_size == 90
    assert screen.copy().history_size == 90


def test_scrolled_names_a_row_for_good(screen_after):
    screen = screen_after(numbered(10), history_limit=20)
    for start in range(10, 4000, 10):
        screen.feed(numbered(10, start).encode())
        assert screen.text(0, 0) == str(screen.scrolled)
    before = screen.scrolled
    screen.clear_history()
    screen.feed(b"\x1b[?1049h" + b"\n" * 9 + b"\x1b[?1049l\n")
    assert (screen.history_size, screen.scrolled) == (1, before + 1)


def test_the_main_screen_is_readable_behind_the_alternate_one(screen_after):
    screen = screen_after(numbered(6) + "$ \x1b[?1049h\x1b[Halt")
    assert screen.capture(-9, saved=True) == screen.capture(styles=True, saved=True) == b"2\n3\n4\n5\n$\n"
    assert screen.text(-1, 0) == "1\nalt"
    assert [row.text for row in screen.styled_rows(-1, 0)] == ["1", "alt"]
    assert screen.saved_cursor == (2, 4)


@pytest.mark.parametrize("size", [(20, 3), (20, 8), (10, 5), (30, 2)])
def test_the_prompt_is_found_again_after_a_resize_on_the_alternate_screen(screen_after, size):
    screen = screen_after(numbered(6) + "$ \x1b[?1049h\x1b[Halt")
    screen.resize(*size)
    screen.feed(b"\x1b[?1049lx")
    assert screen.text(-99).rstrip() == "0\n1\n2\n3\n4\n5\n$ x"


def test_shell_marks_name_rows_and_survive_a_resize(screen_after):
    screen = screen_after("\x1b]133;A\x07$ ls\r\n\x1b]133;C\x07a\r\nb\r\n" * 2 + "\x1b]133;A\x07$ ")
    screen.resize(10, 5)
    assert (screen.prompt_rows(), screen.prompt_rows(output=True)) == ([-2, 1, 4], [-1, 2])
    assert screen.text(4) == "$"


def test_modes(screen_after):
    screen = screen_after()
    assert (screen.modes, screen.cursor, screen.tab_stops) == (Modes(), Cursor(0, 0), [8, 16])
    screen.feed(b"\x1b[?1049;1;6;1000;1002;1004;1005;1006;2004;2026h\x1b=\x1b[4h\x1b[?7;25l\x1b[>4;2m\x1b[>5u\x1b[5 q")
    assert screen.modes == Modes(True, True, True, True, True, False, True, True, True, 1002, True, True, True, 2, 5)
    assert screen.cursor == Cursor(0, 0, visible=False, style=5)
    screen.feed(b"\x1b[?1049l\x1b[3g\x1b[4G\x1bH")
    assert (screen.modes.kitty_keyboard, screen.tab_stops) == (0, [3])
    screen.reset()
    assert (screen.modes, screen.cursor, screen.tab_stops) == (Modes(), Cursor(0, 0), [8, 16])


def test_reset_clears_into_the_history_and_forgets_a_begun_sequence(screen_after):
    screen = screen_after("a\r\n\x1b[1mb\x1b]0;unfinished")
    assert screen.pending == b"\x1b]0;unfinished"
    screen.reset()
    screen.feed(b"c")
    assert screen.capture(-9, 0, styles=True) == b"a\n\x1b[1mb\x1b[0m\nc\n"


@pytest.mark.parametrize(
    ("output", "event"),
    [
        ("\x07\x07", p.Bell()),
        ("\x1b]2;né\n\x1b\\", p.Title("né")),
        ("\x1bkname\x1b\\", p.WindowName("name")),
        ("\x1b]7;file://host/a\x07", p.WorkingDirectory("file://host/a")),
        ("\x1b]52;c;aGk=\x07", p.Clipboard(b"hi")),
        ("\x1b]52;c;?\x07", p.ClipboardQuery(b"\x07")),
        ("\x1b]9;done\x07", p.Notification("", "done")),
        ("\x1b]777;notify;build;ok; really\x07", p.Notification("build", "ok; really")),
        ("\x1bPtmux;\x1b\x1b]1;x\x1b\x1b\\\x1b\\", p.Passthrough(b"\x1b]1;x\x1b\\")),
    ],
)
def test_events(screen_after, output, event):
    data = output.encode()
    for cut in range(2, len(data) + 1):
        screen = screen_after()
        events = screen.feed(data[:cut]) + screen.feed(data[cut:])
        assert [(type(found), found) for found in events] == [(type(event), event)]
        assert screen.text().strip() == ""


@pytest.mark.parametrize("output", ["\x1b]8;;http://x\x07", "\x1b]9;4;1;50\x07", "\x1b]52;c;!\x07", "\x1b]0;a\x18"])
def test_what_is_no_event(screen_after, output):
    assert screen_after().feed(output.encode()) == []


def test_tmuxs_options_outlast_a_reset(screen_after):
    screen = screen_after("gone")
    screen.set_options(alternate_screen=False, scroll_on_clear=False)
    screen.feed(b"\x1bca\x1b[?1049hb\x1b[?1049lc")
    assert (screen.text(-9, 0), screen.copy().options) == ("abc", (False, False))


def test_colors_that_a_program_sets(screen_after):
    screen = screen_after(
        "\x1b]10;#010203\x07\x1b]11;rgb:f/80/0000\x07\x1b]12;#ffffff\x07\x1b]112\x07\x1b]10;#0x0x0x\x07"
    )
    assert screen.colors == ((1, 2, 3), (255, 128, 0), None)
    assert replies(screen.feed(b"\x1b]10;?\x07")) == ["\x1b]10;rgb:0101/0202/0303\x07"]


@pytest.mark.parametrize(
    ("color", "answer"),
    [
        ("Dark Slate Gray", "2f2f/4f4f/4f4f"),
        ("#111122223333", "1111/2222/3333"),
        ("rgb:1111/22ff/3333", "1111/2222/3333"),
        ("1,2,3", "0101/0202/0303"),
        ("cmyk:0/1/0.5/0.5", "7f7f/0000/3f3f"),
    ],
)
def test_the_forms_of_a_color(screen_after, other_engine, color, answer):
    screen = restore_screen(screen_after(f"\x1b]4;1;{color}\x07").checkpoint(), other_engine)
    assert replies(screen.feed(b"\x1b]4;1;?\x07")) == [f"\x1b]4;1;rgb:{answer}\x07"]


def test_a_changed_palette_is_drawn_but_not_captured(screen_after):
    screen = screen_after("\x1b[31ma\x1b]4;1;#010203\x07")
    assert screen.sgr_rows()[0] == "\x1b[0;38;2;1;2;3ma\x1b[0m"
    assert screen.capture(0, 0, styles=True) == b"\x1b[31ma\x1b[39m\n"
    screen.feed(b"\x1b]104\x07")
    assert screen.sgr_rows()[0] == "\x1b[0;31ma\x1b[0m"


def test_the_kitty_keyboard_can_be_withdrawn(screen_after):
    screen = screen_after("\x1b[>1u")
    screen.set_rules(p.Rules(kitty_keyboard=False))
    assert (screen.feed(b"\x1b[>3u\x1b[?u"), screen.modes.kitty_keyboard) == ([], 0)


def test_a_flood_keeps_every_answer_and_the_last_of_each_setting(screen_after):
    screen = screen_after()
    events = screen.feed(b"".join(b"\x1b]2;%d\x07\x1b[5n\x1b]7;/%d\x07" % (n, n) for n in range(500)))
    assert "".join(replies(events)) == "\x1b[0n" * 500
    assert (screen.title, screen.working_directory) == ("499", "/499")
    assert [event.text for event in events if isinstance(event, p.Title)][-1] == "499"


def test_links_last_as_long_as_their_rows(screen_after, engine):
    if engine == "ghostty":
        pytest.skip("it does not give back the links of a page that has thousands")
    screen = screen_after(history_limit=1000)
    for n in range(3000):
        screen.feed(f"\x1b]8;;http://host/{n}\x07{n}\x1b]8;;\x07\r\n".encode())
    assert [row.runs[0].style.link for row in screen.styled_rows(-1000, 3)] == [
        f"http://host/{n}" for n in range(1996, 3000)
    ]


def test_slices_are_of_the_screen_as_it_was(screen_after):
    screen = screen_after("\x1b[1m" + "x" * 2500 + "\r\n" + numbered(900), cols=1000, history_limit=1000)
    whole, slices = screen.capture(-999, styles=True, join=True), screen.capture_slices(-999, styles=True, join=True)
    screen.feed(b"\x1b[2J\x1b[3J")
    assert b"".join(slices) == whole


def test_the_title_stack(screen_after):
    assert screen_after().title is None
    assert screen_after("\x1b]2;a\x07\x1b[22;0t\x1b]0;b\x07\x1b[23;0t").title == "a"


QUERIES = {
    "ab\x1b[6n": "\x1b[1;3R",
    "c\x1b[?6n": "\x1b[?1;4R",
    "\x1b[5n": "\x1b[0n",
    "\x1b[c": "\x1b[?1;2c",
    "\x1b[>c": "\x1b[>84;0;0c",
    "\x1b[>q": "\x1bP>|tmux 3.6a\x1b\\",
    "\x1b]10;?\x07": "\x1b]10;rgb:d8d8/dcdc/e2e2\x07",
    "\x1b]11;?\x1b\\": "\x1b]11;rgb:1717/1919/1e1e\x1b\\",
    "\x1b]4;196;?\x07": "\x1b]4;196;rgb:ffff/0000/0000\x07",
    "\x1b[?2026$p": "\x1b[?2026;2$y",
    "\x1b[?2004h\x1b[?2004$p": "\x1b[?2004;1$y",
    "\x1b[?9999$p": "\x1b[?9999;0$y",
    "\x1b[4$p": "\x1b[4;2$y",
    "\x1b[>3u\x1b[?u": "\x1b[?3u",
    "\x1b[18t": "\x1b[8;5;20t",
    "\x1b[?996n": "\x1b[?997;1n",
    "\x1b[3 q\x1bP$q q\x1b\\": "\x1bP1$r3 q\x1b\\",
}


@pytest.mark.parametrize("size", [1, 7, 9999])
def test_each_query_gets_one_answer_in_order(screen_after, size):
    screen, data = screen_after(), "".join(QUERIES).encode()
    events = [event for start in range(0, len(data), size) for event in screen.feed(data[start : start + size])]
    assert "".join(replies(events)) == "".join(QUERIES.values())


def test_default_colors_can_be_those_of_a_persons_terminal(screen_after):
    screen = screen_after()
    screen.set_default_colors((0, 0, 0), (255, 255, 255))
    assert "".join(replies(screen.feed(b"\x1b]11;?\x07\x1b[?996n"))) == "\x1b]11;rgb:ffff/ffff/ffff\x07\x1b[?997;2n"


@pytest.mark.parametrize(
    "output",
    [
        "\x1b]2;echo chosen\x07\x1b[21t\x1b[20t",
        "\x1b]52;c;?\x07",
        "\x1b]5522;type=read:id=chosen;\x1b\\",
        "\x1b]21;chosen=?\x07",
        "\x1b]4;chosen;?\x07",
        "\x1bP+q63686f73656e\x1b\\",
        "\x1b_Ga=q,i=1,t=f,f=24,s=1,v=1;L2Rldi9udWxs\x1b\\",
        "\x1b\r_Ga=q,i=1,t=s,f=24,s=1,v=1;L3NobQ==\x1b\\",
        "\x05",
    ],
)
def test_output_gets_no_text_files_or_clipboard_reported(screen_after, output):
    assert replies(screen_after().feed(output.encode())) == []


@pytest.mark.parametrize("opening", [b"\x1b]2;", b"\x1b]8;;", b"\x1bPtmux;", b"\x1b_", b"\x1bk", b"\x1b["])
def test_an_endless_sequence_is_bounded_and_ignored(screen_after, opening):
    screen = screen_after()
    events = screen.feed(opening)
    for _ in range(3 * MAX_SEQUENCE // 65536):
        events += screen.feed(b"1" * 65536)
        assert len(screen.pending) <= MAX_SEQUENCE
    events += screen.feed(b"\x1b\\after")
    assert events == []
    assert screen.styled_rows(0, 0) == [Row((Run("after"),))]


def test_a_long_title_is_cut(screen_after):
    assert screen_after(f"\x1b]2;{'t' * 5000}\x07").title == "t" * 4096


def test_a_sequence_that_is_taken_out_does_not_join_its_neighbours(screen_after):
    assert screen_after("a\x1b[1\x1b[?1hDb").text(0, 0) == "aDb"


def test_a_copy_is_independent(screen_after):
    screen = screen_after(numbered(9))
    copy = screen.copy()
    screen.feed(b"\x1b[2J\x1b[3J")
    assert (copy.text(-9, 0), copy.scrolled) == ("0\n1\n2\n3\n4\n5", 5)


def test_a_dropped_screen_is_freed_without_the_collector(screen_after):
    screen = screen_after(numbered(9))
    assert screen.scrolled and screen.sgr_rows() and screen.styled_rows()
    grid = weakref.ref(getattr(screen, "_grid", None) or screen._handle)
    gc.disable()
    try:
        del screen
        assert grid() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("size", [(1, 1), (1, 3), (2, 1)])
def test_the_smallest_screens(screen_after, size):
    screen = screen_after("日本\ta\b\r\n❤️\x1b[2J", *size)
    screen.resize(20, 5)
    screen.feed(b"\x1b[2J\x1b[Hok")
    assert screen.text(0, 0) == "ok"


@pytest.mark.parametrize("as_tmux", [False, True])
def test_a_tab_of_one_column_hides_none_of_its_neighbours(screen_after, as_tmux):
    screen = screen_after()
    screen.set_rules(p.Rules(as_tmux=as_tmux))
    screen.feed("éééé\r\x1b[2G\x1bH\r\x1b[X\tword\r\n123456é\x1b[7Gx\tyz".encode())
    assert screen.text(0, 1) == " word\n123456x yz"
