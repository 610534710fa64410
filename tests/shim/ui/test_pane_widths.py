"""A pane made as tmux keeps tmux's widths when it is drawn, and after a restart."""

import pytest

from shimux_core.screen import engine_name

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
