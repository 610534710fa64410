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
