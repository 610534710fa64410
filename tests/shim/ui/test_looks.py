"""What tmux 3.7 and 3.8 added to what a person sees, apart from floating panes."""

import pytest

from support.person import PREFIX


@pytest.fixture
def someone(box, person):
    box.tmux("new", "-d", "-s", "main", "seq 100 130; cat", ";", "set", "-g", "default-command", "cat")
    box.tmux("set", "-g", "assume-paste-time", "0", ";", "set", "-g", "mouse", "on")
    attached = person("tmux", "attach", env={"COLORTERM": "truecolor"}).is_attached()
    attached.sees("130")
    yield attached
    assert box.shimux("server", "log") == ""


def test_theme_colours_follow_the_options(box, someone):
    box.tmux("set", "-g", "status-style", "bg=themered")
    for words, color in [
        (("theme", "dark"), (205, 92, 92)),
        (("dark-theme-red", "#010203"), (1, 2, 3)),
        (("theme", "light"), (139, 58, 58)),
        (("theme", "terminal"), 1),
    ]:
        box.tmux("set", "-s", *words)
        someone.until(lambda color=color: someone.style_at(0, 23).bg == color)


def test_line_numbers_are_shown_and_not_copied(box, someone):
    box.tmux("set", "copy-mode-line-numbers", "hybrid", ";", "copy-mode", ";", "send", "-X", "cursor-up")
    someone.sees("  1 129\n 31 130\n")
    someone.sees("[10/32]")
    someone.drag((4, 1), (5, 1), (6, 2))
    someone.sees_no("[10/32]")
    assert box.tmux("showb") == "110\n11"


def test_switch_mode_in_a_float_goes_to_the_best_match(box, someone):
    box.tmux("neww", "-dn", "日本 logs", ";", "neww", "-dn", "editor")
    box.tmux("bind", "Tab", "new-pane -E ; switch-mode -kw")
    someone.type(PREFIX + "\t")
    someone.sees("│editor main:2")
    someone.type("本lg")
    someone.sees("│(search) 本lg")
    someone.sees_no("│editor")
    someone.sees("│日本 logs main:1")
    someone.type("\r")
    someone.sees("logs*")
    assert box.tmux("lsp", "-s", "-F", "#{pane_floating_flag}") == "0\n0\n0\n"


def test_switch_mode_asks_in_the_message_format(box, someone):
    box.tmux("set", "message-format", "#[fg=red]<#{message}>", ";", "switch-mode")
    someone.type("ma")
    someone.sees("<(search) >ma")


def test_a_mark_reverses_a_floats_border_but_not_its_status(box, someone):
    box.tmux("set", "pane-border-status", "top", ";", "set", "pane-border-format", "label")
    box.tmux("newp", "-E", "-X4", "-Y4", ";", "selectp", "-m")
    someone.sees("┌──label")
    someone.until(lambda: someone.style_at(4, 4).attrs != someone.style_at(7, 4).attrs)


def test_a_chooser_hides_and_kills_its_pane(box, someone):
    box.tmux("set", "tree-mode-preview-format", "<#D>", ";", "splitw")
    box.tmux("newp", "-EO", "-x", "100%", "-y", "100%", "-X0", "-Y0", ";", "choose-tree", "-hk")
    someone.sees("<%1>")
    assert "<%2>" not in someone.text
    someone.type("\r")
    someone.sees_no("<%1>")
    assert box.tmux("lsp", "-F", "#D") == "%0\n%1\n"


def test_messages_take_their_format_and_width(box, someone):
    box.tmux("set", "message-format", "<#{message}>", ";", "set", "message-style", "width=50%,align=right")
    box.tmux("display", "-d0", "hello")
    someone.sees("<hello>")
    assert someone.lines[23].startswith("[main]")
    assert someone.lines[23].index("<hello>") == 40


def test_a_prompt_in_a_pane_fires_its_hooks(box, someone):
    box.tmux("set-hook", "-g", "pane-prompt-closed", "rename-window closed", ";", "newp")
    box.tmux("bind", "x", "command-prompt -Pe -p what")
    someone.type(PREFIX + "xa")
    someone.sees("│what a")
    someone.type("\x7f\x7f")
    someone.sees("closed*")


def test_formats_for_the_line_of_panes_the_filler_and_pane_numbers(box, someone):
    box.tmux("set", "status", 2, ";", "set", "window-pane-current-status-format", "now #D")
    someone.sees("now %0")
    box.tmux("set", "fill-character", "#{?is_outside,~,x}", ";", "resizew", "-x", 40)
    someone.sees("│~~~~")
    box.tmux("set", "display-panes-format", "pane #D", ";", "displayp", "-b", "-d0")
    someone.sees("pane %0")


def test_a_scrollbar_shows_under_the_mouse_and_hides_itself(box, someone):
    def shown():
        return any(style and style.bg == 7 for style in [someone.style_at(79, 22)])

    box.tmux("set", "pane-scrollbars", "auto-hide", ";", "set", "pane-scrollbars-timeout", 100_000)
    someone.mouse(35, 79, 5)
    someone.until(shown)
    assert box.tmux("display", "-p", "#{pane_width}", ";", "set", "pane-scrollbars-timeout", 1) == "80\n"
    someone.mouse(35, 79, 6)
    someone.until(lambda: not shown())


def test_without_clearing_the_terminal_keeps_what_it_showed(box, person):
    box.tmux("new", "-d", "cat", ";", "set", "clear-on-attach", "off")
    someone = person("sh", "-c", "echo earlier; exec tmux attach").is_attached()
    someone.sees("[0]")
    assert not someone.modes.alternate_screen
    assert "earlier" in someone.everything


def test_the_features_appesc_progressbar_and_utf8(box, person):
    box.tmux("new", "-d", r"printf '\033]9;4;1;50\aé'; cat", ";", "bind", "-n", "Escape", "neww -n escaped cat")
    someone = person("tmux", "-T", "appesc,progressbar,utf8", "attach", env={"LC_ALL": "C"}).is_attached()
    someone.sees("é")
    someone.until(lambda: b"\x1b[?7727h" in someone.raw and b"\x1b]9;4;1;50\x1b\\" in someone.raw)
    someone.type("\x1bO[")
    someone.sees("escaped")
    someone.until(lambda: b"\x1b]9;4;0;0\x1b\\" in someone.raw)
    box.tmux("detach")
    someone.until(lambda: b"\x1b[?7727l" in someone.raw)


def test_client_hooks_fire_once_also_across_a_restart(box, person):
    box.tmux("new", "-d", "cat", ";", "set-hook", "-g", "client-created", "set -gaF @log '+#{hook_client}'")
    box.tmux("set-hook", "-g", "client-closed", "set -gaF @log '_#{hook_client}'; wait -S closed")
    someone = person("tmux", "attach").is_attached()
    box.kill_server()
    someone.type("\x02d")
    someone.until(lambda: b"detached" in someone.raw)
    assert box.tmux("wait", "closed", ";", "show", "-gv", "@log") == f"+{someone.tty}_{someone.tty}\n"


def test_a_programs_colours_give_way_only_to_the_last_style(box, person):
    box.tmux("new", "-d", r"printf '\033]10;#aabbcc\a\033]11;#102030\aready'; cat", ";", "splitw", "-d", "cat")
    someone = person("tmux", "attach", env={"COLORTERM": "truecolor"}).is_attached()
    someone.sees("ready")
    for command, name, colour in [
        ("set -g window-style bg=green", "#102030", (16, 32, 48)),
        ("set -g window-active-style bg=red", "red", 1),
        ("select-pane -t %1", "green", 2),
    ]:
        box.tmux(*command.split())
        assert box.tmux("display", "-p", "-t", "%0", "#{pane_fg} #{pane_bg}") == f"#aabbcc {name}\n"
        someone.until(lambda colour=colour: someone.style_at(0, 0)[:2] == ((170, 187, 204), colour))


def test_an_arrow_is_only_on_the_active_panes_half_of_a_border(box, person):
    box.tmux("new", "-d", "cat", ";", "set", "-g", "pane-border-indicators", "both", ";", "splitw", "-dh", "cat")
    someone = person("tmux", "attach").is_attached()
    someone.sees("←")
    box.tmux("select-pane", "-R")
    someone.sees_no("←")
    assert "→" not in someone.text


def test_panes_with_scrollbars_fill_the_window_after_a_preset_and_a_rotation(box):
    box.tmux("new", "-d", "cat", ";", "splitw", "cat", ";", "set", "pane-scrollbars", "modal", ";", "copy-mode")
    widths = (";", "list-panes", "-F", "#{pane_in_mode}:#{pane_width}")
    assert box.tmux("select-layout", "even-horizontal", *widths).split() == ["0:40", "1:38"]
    assert box.tmux("rotate-window", *widths).split() == ["1:39", "0:39"]
