"""What modes, prompts and overlays do beyond the screen. What they show is compared with tmux in tests/conformance."""

import psutil
import pytest

from shimux_core.screen.protocol import Clipboard
from support.person import DETACH, PREFIX


@pytest.fixture
def someone(box, person):
    """Attached to a session that runs cat. The server must log no fault meanwhile."""
    box.tmux("new", "-d", "-s", "main", "cat", ";", "set", "-g", "default-command", "cat")
    box.tmux("set", "-g", "assume-paste-time", "0")
    yield person("tmux", "attach").is_attached()
    assert [
        line
        for line in box.shimux("server", "log").splitlines()
        if "was killed" not in line and "cut short" not in line
    ] == []


def test_copying_reaches_a_buffer_the_clipboard_and_the_copy_command(box, someone):
    box.tmux("set", "copy-command", "cat >copied; tmux wait -S copied")
    someone.type("é $(x) 日本\r")
    someone.sees("日本\né $(x) 日本")
    someone.type(PREFIX + "[\x10\x01\x00\x05\x1bw")
    box.tmux("wait", "copied")
    assert box.tmux("showb") == (box.work / "copied").read_text() == "é $(x) 日本"
    someone.until(lambda: Clipboard("é $(x) 日本".encode()) in someone.events)


def test_a_script_drives_copy_mode_with_nobody_attached(box):
    box.tmux("new", "-d", "-x", 20, "-y", 5, "seq 100 130; cat")
    box.shimux("wait", "0", "130")
    box.tmux("copy-mode")
    for words in (["search-backward", "10[45]"], ["search-again"], ["select-line"], ["-N", 2, "cursor-down"]):
        box.tmux("send", "-X", *words)
    box.tmux("send", "-X", "copy-selection-and-cancel")
    assert box.tmux("showb", ";", "display", "-p", "|#{pane_in_mode}") == "104\n105\n106|0\n"


def test_keys_typed_ahead_reach_the_prompt_and_stay_text(box, someone):
    name = """it's "; kill-server ; $HOME %1 } ~"""
    someone.type(f"{PREFIX},\x15{name}\rafter\r")
    someone.sees("after\nafter")
    assert box.tmux("display", "-p", "#W") == name + "\n"


def test_a_paste_into_a_prompt_does_not_answer_it(someone):
    someone.type(PREFIX + ":\x1b[200~kill-server\r\x1b[201~!")
    someone.sees(":kill-server!")


@pytest.mark.parametrize(("key", "status", "name"), [("y", 0, "yes"), ("n", 1, "old")])
def test_a_script_waits_for_the_answer(box, someone, key, status, name):
    script = box.start("tmux", "renamew", "old", ";", "confirm", "-p", "Sure?", "renamew yes")
    someone.sees("Sure?")
    someone.type(key)
    assert script.wait() == status
    assert box.tmux("display", "-p", "#W") == name + "\n"


@pytest.mark.parametrize(
    "command",
    [("confirm", "-p", "shown", "killw"), ("command-prompt", "-p", "shown"), ("menu", "shown", "x", "killw")],
)
def test_a_waiting_script_is_let_go_when_the_person_hangs_up(box, someone, command):
    script = box.start("tmux", *command)
    someone.sees("shown")
    someone.close()
    script.wait(30)
    assert box.tmux("lsw", "-F", "#I") == "0\n"


def test_the_prompts_history_is_kept_in_its_file(box, someone):
    (box.home / "history").write_bytes("\ufeffcommand:renamew é\r\nsearch:text\r\n".encode())
    box.tmux("set", "history-file", "~/history")
    someone.type(PREFIX + ":\x1b[A2\r")
    someone.sees("0:é2*")
    assert (box.home / "history").read_text() == "command:renamew é\ncommand:renamew é2\nsearch:text\n"


def test_a_popup_gives_a_script_its_status(box, someone):
    script = box.start("tmux", "popup", "-E", "-d", box.home, "-e", "WORD=word", "echo $WORD; pwd; read n; exit $n")
    someone.sees(str(box.home))
    someone.sees("word")
    someone.type("7\r")
    assert script.wait() == 7


@pytest.mark.parametrize("way_out", ["escape", "hang up"])
def test_a_popups_program_ends_with_it(box, someone, way_out):
    box.tmux("bind", "g", "popup", "echo pid $$ end; exec cat")
    someone.type(PREFIX + "g")
    someone.sees(" end")
    program = psutil.Process(int(someone.text.split("pid ")[1].split()[0]))
    {"escape": lambda: someone.type("\x1b"), "hang up": someone.close}[way_out]()
    program.wait(30)
    assert [session["name"] for session in box.json("ls")] == ["main"]


def test_choose_client_detaches_another(someone, person):
    other = person("tmux", "attach", cols=100, rows=30).is_attached()
    someone.type(PREFIX + "D" + "j" * sorted([someone.tty, other.tty]).index(other.tty))
    someone.sees(f"┌ {other.tty} ")
    someone.type("d")
    assert other.wait() == 0
    someone.type("q" + DETACH)
    assert someone.wait() == 0


def test_choose_tree_takes_any_name_for_a_name(box, someone):
    name = "it's ; $x \"{"
    box.tmux("new", "-d", "-s", name)
    someone.type(PREFIX + "sj\rarrived\r")
    someone.sees("arrived")
    assert box.tmux("lsc", "-F", "#S") == box.tmux("display", "-p", "-t", "$1", "#S")


def test_choose_buffer_edits_in_a_popup(box, someone):
    box.tmux("setb", "old text", ";", "set", "editor", """sh -c 'echo new text >"$0"'""")
    someone.type(PREFIX + "=e")
    someone.sees("new text")
    assert box.tmux("showb") == "new text"


def test_customize_mode_changes_and_resets_options_and_keys(box, someone):
    box.tmux("unbind", "-a", "-T", "root", ";", "bind", "C-z", "display", "mine")
    someone.type(PREFIX + "C/status-left\rS\x15changed;\r")
    someone.sees("changed;0:")
    assert box.tmux("show", "-gv", "status-left") == "changed;\n"
    someone.type("dy")
    someone.sees("[main] 0:")
    box.tmux("copy-mode", "-q", ";", "customize-mode", "-f", "#{==:#{key},C-z}")
    someone.type("ljlj")
    someone.sees("Command: display-message mine")
    someone.type("dy")
    someone.sees("Command: suspend-client")
    someone.type("\r\x15display again\r")
    someone.sees("Command: display-message again")


def test_customize_mode_edits_values_where_they_are_set(box, someone):
    box.tmux("set", "-s", "editor", "sed -i -e s/old/new/ -e /gone/d", ";", "set", "-g", "@mine", "old; 日本")
    box.tmux("set", "-s", "user-keys", "old,gone,kept", ";", "bind", "-n", "F5", "display old")
    for search, keys, shown in (
        ("@mine", "e", "@mine: new; 日本"),
        ("F5", "lje", "Command: display-message new"),
        ("user-keys", "le", "user-keys[1]: kept"),
        ("user-keys", "lja\x157\r", "user-keys[7]: new"),
    ):
        box.tmux("copy-mode", "-q", ";", "customize-mode", "-f", "#{m:" + search + "*,#{option_name}#{key}}")
        someone.type(f"/{search}\r{keys}")
        someone.sees(shown)
    assert box.tmux("show", "-gv", "@mine") == "new; 日本\n"
    box.tmux("copy-mode", "-q", ";", "customize-mode", "-N")
    someone.type("/user-keys\rlja\x157\r")
    someone.sees("lready set")
    assert box.tmux("show", "-s", "user-keys") == "user-keys[1] kept\nuser-keys[7] new\n"
    someone.type("C")
    someone.until(lambda: "editor" in "".join(someone.lines) and "escape-time" not in "".join(someone.lines))


def test_customize_mode_takes_names_as_text(box, someone):
    box.tmux("set", "-g", "@own##S", "old", ";", "customize-mode", "-f", "#{m:@own*,#{option_name}}")
    someone.type("/@own\rS\x15new\r")
    someone.sees("@own#S: new")
    assert box.tmux("show", "-gqv", "@ownmain") == ""


def test_choosers_show_facts_and_help(box, someone):
    box.tmux("choose-client", "-i")
    someone.sees("Size           80x24")
    someone.type("\x08")
    someone.sees("Suspend this client")
    someone.type("qi")
    someone.sees("│ [main] 0:")
    someone.type("q" + PREFIX + "si")
    someone.sees("Session        main ($0)")
    someone.type("lj")
    someone.sees("Size           80x23")


def test_the_border_style_of_pane_numbers_and_the_end_of_panes_mode(box, someone):
    box.tmux("splitw", ";", "set", "display-panes-border-style", "bg=red", ";", "displayp", "-b", "-d0")
    someone.until(lambda: any(run.style.bg == 1 for run in someone.screen.styled_rows()[11].runs))
    box.tmux("set-hook", "-g", "pane-mode-exited", "wait -S over", ";", "displayp", "-k", "-d1", ";", "wait", "over")
    assert box.tmux("lsp", "-F", "#D #{window_zoomed_flag}") == "%0 0\n"
    box.tmux("neww", "-d", ";", "displayp", "-d0", "-s:1", ";", "killw", "-t:1", ";", "wait", "over")
    assert box.run("tmux", "displayp", "-t", "nobody").stderr == "can't find client: nobody\n"


def test_a_prompt_in_a_pane_takes_anyones_keys_and_ends_with_the_pane(box, someone, person):
    box.tmux("splitw", ";", "command-prompt", "-bP", "-p", "what")
    person("tmux", "attach").is_attached().type("theirs")
    someone.sees("what theirs")
    box.tmux("killp")
    someone.type("mine\r")
    someone.sees("mine\nmine")


def test_a_prompt_in_a_pane_outlives_the_client_that_opened_it(box, someone, person):
    box.tmux("bind", "P", "command-prompt -P -p what 'rename-window %%'")
    someone.type(PREFIX + "Pab")
    someone.sees("what ab")
    box.tmux("detach")
    someone.wait()
    other = person("tmux", "attach").is_attached()
    other.sees("what ab")
    other.type("c\r")
    other.sees("0:abc*")


def test_zoomed_panes_mode_takes_the_row_of_the_border_status(box, someone):
    box.tmux("set", "pane-border-status", "top", ";", "set", "pane-border-format", "label", ";", "splitw", "-h")
    someone.sees("label")
    assert box.tmux("displayp", "-d0", "-t%0", ";", "display", "-pt%0", "#{pane_top} #{pane_height}") == "0 23\n"
    someone.sees_no("label")
    someone.type("q")
    someone.sees("label")


def test_the_mouse_enters_copy_mode_without_line_numbers(box, someone):
    box.tmux("set", "-g", "mouse", "on", ";", "set", "copy-mode-line-numbers", "absolute")
    someone.mouse(64, 5, 5)
    someone.sees("[0/0]")
    assert box.tmux("display", "-p", "#{copy_line_numbers}") == "0\n"
    assert box.tmux("copy-mode", ";", "display", "-p", "#{copy_line_numbers}") == "1\n"


def test_customize_mode_changes_hooks_and_environments(box, someone):
    box.tmux("set-hook", "-g", "pane-bell", "display old", ";", "setenv", "-h", "MINE", "#S", ";", "customize-mode")
    someone.type("/pane-bell\rlj\r\x15display new\r")
    someone.sees("pane-bell[0]: display-message new")
    someone.type("/MINE\r\r2;\r")
    someone.sees("MINE: #S2;")
    assert box.tmux("showenv", "-h", "MINE") == "MINE=#S2;\n"
    someone.type("uy")
    someone.sees_no("MINE")
    someone.type("/Global Env\r\rADDED=a=b\rlj")
    someone.sees("ADDED: a=b")
    assert box.tmux("showenv", "-g", "ADDED") == "ADDED=a=b\n"


def test_customize_mode_adds_under_a_heading(box, someone):
    box.tmux("set-hook", "-B", "@watch::#{pane_id}", "display m")
    for heading, answer, shown in (
        ("Server Options", "a#S  two; words;", "@a#S: two; words;"),
        ("Session Options", "b", "User option must be @name value"),
        ("Pane Options", "c 3", "@c: (pane 0) 3"),
        ("Session Hooks", "\x15x y", "User hook name must start with @"),
        ("Session Hooks", "h display a", "@h: (session main) display a"),
        ("Session Env", "NOTHING", "Environment variable must be NAME=value"),
        ("Session Env", "-AWAY", "-AWAY"),
        ("Table - root", "F7", "Key binding must be key command"),
        ("Table - root", "F7 display 'a b' ; display c", "+ F7"),
    ):
        box.tmux("copy-mode", "-q", ";", "customize-mode", "-N")
        someone.type(f"/{heading}\rl\r{answer}\r" + "/F7\r" * (shown == "+ F7"))
        someone.sees(shown)
    assert box.tmux("show-hooks") == '@h "display a"\n@watch "display m"\n'
    assert box.tmux("lsk", "-T", "root", "F7").endswith('display-message "a b" \\; display-message c\n')
    box.tmux("copy-mode", "-q", ";", "customize-mode", "-NF", "", "-f", "#{m:@*,#{option_name}}")
    someone.type("\x1b+")
    someone.sees("@watch")
    names = [line.partition(":")[0].split()[-1] for line in someone.lines[:7]]
    assert names == ["Options", "@a#S", "Options", "@c", "Hooks", "@h", "@watch"]


def test_a_requested_clipboard_ends_as_its_query_did(box, someone, witness):
    box.tmux("set", "set-clipboard", "on", ";", "set", "get-clipboard", "request")
    box.tmux("neww", *witness, "\x1b]52;c;?\a")
    someone.sees("ready")
    someone.type("\x1b]52;c;aGk=\x1b\\")
    someone.sees(b"\x1b]52;;aGk=\a".hex())


def test_the_line_between_previews_has_the_border_style(box, someone):
    box.tmux("neww", "-d", ";", "set", "-g", "tree-mode-border-style", "fg=red", ";", "choose-tree", "-s")
    row = someone.until(lambda: next((y for y, line in enumerate(someone.lines) if line.count("│") == 3), None))
    assert someone.style_at(someone.lines[row].index("│", 1), row).fg == 1
