"""choose-tree, find-window and choose-buffer."""

from support.additions import ADDED_LINE


def start(stage):
    stage.resize(80, 26)
    stage.run("neww -d -n editor; splitw -d -h -t:1; new -d -s work -n logs -x 80 -y 25; send -t work: wanted Enter")
    stage.type("here\r")
    stage.look("start")


def scene_choose_window(stage):
    start(stage)
    stage.type("\x02w")
    stage.look("windows")
    stage.type("jl")
    stage.look("unfolded")
    stage.resize(61, 30)
    stage.look("resized")
    stage.type("jtt")
    stage.look("tagged panes")
    stage.type("X")
    stage.look("asked whether to kill them")
    stage.type("n")
    stage.look("spared")
    stage.type("TO")
    stage.look("by name")
    stage.type("v")
    stage.look("another preview")
    stage.type("/")
    stage.look("asked what to find")
    stage.type("logs\r")
    stage.look("found")
    stage.type("\r")
    stage.look("chosen")


def scene_choose_session(stage):
    start(stage)
    stage.type("\x02s")
    stage.look("sessions")
    stage.type("jx")
    stage.look("asked whether to kill one")
    stage.type("y")
    stage.look("killed")
    stage.resize(40, 8)
    stage.look("no room for a preview")
    stage.type("l")
    stage.look("unfolded")
    stage.type("2")
    stage.look("chosen by its key")


def scene_find_window(stage):
    start(stage)
    stage.type("\x02f")
    stage.look("asked")
    stage.type("wanted\r")
    stage.look("by its text")
    stage.type("q")
    stage.look("left")
    stage.run("findw nowhere")
    stage.look("no match")


def scene_choose_buffer(stage):
    stage.resize(80, 26)
    stage.run(r'setb first; setb -b named "two\nlines\t日本"; setb third')
    stage.type("\x02=")
    stage.look("buffers")
    stage.type("j")
    stage.look("the preview of two lines")
    stage.resize(50, 22)
    stage.look("resized")
    stage.type("d")
    stage.look("deleted")
    stage.type("\r")
    stage.look("pasted")


def scene_customize_mode(stage):
    """Without the preview, whose sentences are our own, and without what 3.6a does not list."""
    stage.run("set -u terminal-features; set -g status-keys emacs; set -s editor vi; set -g default-shell /bin/sh")
    stage.run("set @mine 1; set -w mode-keys vi; set -p window-style fg=red")
    added = "#{||:#{option_is_hook},#{is_environment},#{m/r:" + ADDED_LINE + ",#{option_name}}}"
    stage.tmux("customize-mode", "-N", "-f", "#{?" + added + ",0,1}")
    stage.look("folded")
    for title, keys in (
        ("the server's options", "lj"),
        ("an array", "jjjl"),
        ("asked what to find", "/"),
        ("a user option", "@mine\r"),
        ("asked for its value", "\r"),
        ("changed", "2\r"),
        ("asked again", "/"),
        ("a pane's option", "window-style\r"),
        ("asked to unset it", "u"),
        ("unset", "y"),
        ("a flag is toggled", "j\r"),
        ("asked for a global value", "kS"),
    ):
        stage.type(keys)
        stage.look(title)


def scene_chooser_in_a_styled_window(stage):
    stage.resize(80, 26)
    stage.run("set -g window-style fg=red,bg=blue; neww; neww; neww; choose-tree -s")
    stage.look("the lines of boxes keep the terminal's colours")
