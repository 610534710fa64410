"""A pane made as tmux keeps tmux's widths when it is drawn, and after a restart."""

import random

import pytest

from shimux.tty.lines import width_of
from shimux.tty.markup import draw
from shimux_core.screen import engine_name, make_screen
from shimux_core.screen.marked_rows import marked_runs
from shimux_core.screen.protocol import Rules
from shimux_core.screen.tmux_widths import marked
from shimux_core.screen.widths import text_width, unmarked

pytestmark = pytest.mark.skipif(engine_name() != "compiled", reason="only the compiled engine has tmux's widths")


def test_a_full_row_with_a_narrowed_character_is_drawn_whole(box, person):
    box.tmux("new", "-d", "stty -echo; cat", ";", "set", "-s", "codepoint-widths", "日=1", ";", "set", "status", "off")
    box.shimux("server", "restart")
    someone = person("tmux", "attach").is_attached()
    cols = someone.screen.cols
    someone.type("日" + "." * (cols - 2) + "!\r")
    someone.sees("!")
    assert box.tmux("capture-pane", "-p", "-E", "0") == "日" + "." * (cols - 2) + "!\n"
    assert someone.everything.replace("\n", "").startswith("日" + "." * (cols - 2) + "!")
    box.tmux("set", "status", "on", ";", "set", "status-format[0]", "日" + "-" * (cols - 2) + "?")
    someone.sees("?")


def test_modes_menus_and_prompts_have_the_panes_widths(box, person):
    box.tmux("start", ";", "set", "-s", "codepoint-widths", "é=2", ";", "new", "-d", "echo ééab-cd; cat")
    someone = person("tmux", "attach").is_attached()
    someone.sees("ab-cd")
    box.tmux("copy-mode", ";", "send", "-X", "search-backward", "b-c")
    assert box.tmux("display", "-p", "#{copy_cursor_x} #{search_match}") == "5 b-c\n"
    box.tmux("copy-mode", "-q")
    box.start("tmux", "display-menu", "éééé", "", "")
    someone.sees("┌──────────┐")
    someone.type("q")
    someone.sees_no("┌")
    # A prompt that is too long for its row shows its end.
    box.start("tmux", "command-prompt", "-p", ">", "-I", "start" + "é" * (someone.screen.cols // 2) + "end")
    someone.sees("end")
    assert "start" not in someone.text


WORDS = ["বাংলা ভাষা", "हिन्दी", "ಕನ್ನಡ", "తెలుగు", "മലയാളം", "ភាសាខ្មែរ", "น้ำ", "ᄀᄀ", "한글", "❤️", "👍🏽"]


def screen_after(text, as_tmux):
    screen = make_screen(200, 1, 0)
    screen.set_rules(Rules(kitty_keyboard=True, as_tmux=as_tmux))
    screen.feed(text.encode())
    return screen


@pytest.mark.parametrize("as_tmux", [False, True])
def test_a_drawn_row_is_as_wide_as_its_cells(as_tmux):
    chance = random.Random(0)
    characters = "".join(WORDS) + "ab#1☝⌚🇩🇪👩\u0301\u0600\u1161\u200d\ufe0e\uff9e\U000e01ec\U000e01ee"
    for _ in range(3000):
        text = "".join(chance.choices(characters, k=chance.randint(1, 8))) + "|"
        screen = screen_after(text, as_tmux)
        widths = text_width(screen.sgr_rows()[0]), width_of(marked_runs(screen.styled_rows()[0]))
        assert widths == (screen.cursor.x,) * 2, ascii(text)


@pytest.mark.parametrize("word", WORDS)
def test_text_around_panes_is_as_wide_as_in_them(word):
    assert (unmarked(marked(word)), text_width(marked(word))) == (word, screen_after(word, as_tmux=True).cursor.x)


def test_a_line_in_the_scripts_of_india_is_drawn_to_its_end(box, person):
    line = "|".join(WORDS[:6]) + "|end"
    box.tmux("new", "-d", f"echo '{line}'; echo below; cat")
    someone = person("tmux", "attach").is_attached()
    someone.sees("below")
    assert someone.text.split("\n")[0].rstrip() == line


def test_a_status_line_keeps_its_ranges_names_and_its_width():
    drawn = draw("#[range=user|हिन्दी]हिन्दी#[norange]#️⃣|", 8)
    assert [tuple(found) for found in drawn.ranges] == [("user|हिन्दी", 0, 5)]
    assert unmarked("".join(run.text for run in drawn.line)) == "हिन्दी#️⃣|"


def test_a_native_panes_cells_and_copy_mode_have_its_columns(box, person):
    line = "বাংলা ভাষা " * 3 + "end"
    box.shimux("run", "-d", "-n", "a", "--wait-for", "end", "--", "sh", "-c", f"echo; echo '{line}'; cat")
    cells = box.json("cells", "a")["rows"][1]["cells"]
    assert ("".join(cell["text"] for cell in cells), cells[-1]["x"]) == (line, 35)
    someone = person("tmux", "attach", "-t", "a").is_attached()
    box.tmux("copy-mode", "-t", "a")
    someone.sees("[0/0]")
    someone.sees(line)
