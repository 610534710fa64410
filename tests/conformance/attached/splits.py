"""Panes and their borders."""

GRID = "splitw -h; splitw -v; splitw -h; selectp -t0; splitw -v -l 4; splitw -fv -l 2; selectp -t2"


def scene_splits(stage):
    stage.type("one 日本語\r")
    stage.look("one pane")
    stage.type("\x02%two\r")
    stage.look("side by side")
    stage.type("\x02o")
    stage.look("the other half of the border")
    stage.type('\x02"three\r')
    stage.look("three panes")
    stage.resize(61, 21)
    stage.look("taller and narrower")
    stage.type("\x02z")
    stage.look("zoomed")
    stage.type("\x02z\x02m")
    stage.look("marked")
    stage.type("\x02M\x02\x1b2")
    stage.look("stacked")
    stage.type("\x04")
    stage.look("a pane has closed")
    stage.resize(20, 5)
    stage.look("tiny")


def scene_border_options(stage):
    stage.run(GRID)
    stage.look("single")
    for kind in ("double", "heavy", "simple", "number", "spaces"):
        stage.tmux("set", "pane-border-lines", kind)
        stage.look(kind)
    stage.run("set -u pane-border-lines; set pane-border-indicators both; set pane-border-style fg=blue,bg=white")
    stage.look("arrows and a style")
    stage.run("set synchronize-panes; set window-style bg=colour236; set window-active-style fg=#ff8800,bg=black")
    stage.type("all\r")
    stage.look("synchronized, with window styles")


def scene_border_status(stage):
    stage.run("set pane-border-status top")
    stage.look("one pane")
    stage.run(GRID)
    stage.look("top")
    stage.run("set pane-border-status bottom")
    stage.look("bottom")
    stage.run("set pane-border-format '#[align=right]#P#[fg=red] r#[align=centre]#{pane_width}'")
    stage.look("aligned")
    stage.run("resizep -Z")
    stage.look("zoomed")


def scene_two_panes(stage):
    stage.run("splitw -v")
    stage.look("lower")
    stage.run("selectp -U")
    stage.look("upper")
    for indicators in ("off", "arrows", "both"):
        stage.tmux("set", "pane-border-indicators", indicators)
        stage.look(indicators)
    stage.run("set -u pane-border-indicators")
    for layout in ("even-vertical", "even-horizontal"):
        for status in ("top", "bottom"):
            stage.run(f"selectl {layout}; set pane-border-status {status}")
            stage.look(f"{layout}, with status lines at the {status}")
            stage.run("selectp -t:.+")
            stage.look("the other pane")


def scene_window_smaller_than_client(stage):
    stage.run("resizew -x 50 -y 9")
    stage.look("one pane")
    stage.run("splitw -h")
    stage.look("two panes")
    stage.run("splitw -v; set fill-character x")
    stage.look("filled")
    stage.run("set -u fill-character; set pane-border-status top")
    stage.look("status on top")
    stage.run("set pane-border-status bottom")
    stage.look("status below")


def scene_window_bigger_than_client(stage):
    stage.run("set -gu status-right; set -g status-right '#{window_bigger} #{window_offset_x},#{window_offset_y}'")
    stage.run("resizew -x 200 -y 50; splitw -h; splitw -v")
    stage.type("here\r")
    stage.look("follows the cursor")
    stage.run("refresh -L 30; refresh -U 3")
    stage.look("panned")
    stage.run("refresh -c; selectp -t0")
    stage.look("home")


def scene_two_clients(stage):
    stage.run("splitw -h")
    with stage.another_person(cols=50, rows=10) as small:
        stage.look("the latest client sets the size")
        stage.type("a")
        stage.look("typing takes it back")
        small.type("b")
        stage.look("and so does the other's")
        stage.run("set -g window-size largest")
        stage.look("the largest")
        stage.run("set -g window-size smallest")
        stage.look("the smallest")
    stage.look("it has gone")
    with stage.another_person("-r", cols=40, rows=8) as watcher:
        watcher.type("c\x02c")
        watcher.sees("read-only")
        stage.type("d")
        stage.look("a watcher changes nothing")


def scene_scrollbars(stage):
    stage.run("set pane-scrollbars on; splitw -h 'seq 40; cat'")
    stage.look("right")
    stage.run("set pane-scrollbars-position left; set pane-scrollbars-style bg=blue,fg=red,width=2,pad=1; refresh")
    stage.look("left, wider")


def scene_styles_in_panes(stage):
    text = (
        r"\033[1;31mred\033[0m \033[38;2;1;2;3;48;5;200mrgb\033[0m \033[4:3;58;5;9mcurly\033[0m \033[44m\033[K\033[0m\n"
        r"\033[31mred \033[32mgreen \033[1mbold \033[0;91mbright \033[0;41mbehind\033[0m\n"
    )
    stage.tmux("split-window", "-h", f"printf '{text}'; cat")
    stage.look("styles")
    stage.run("set -p pane-colours[1] '#102030'; set -p pane-colours[10] '#405060'; refresh")
    stage.look("palette")
    stage.run("set remain-on-exit on; set remain-on-exit-format '#[bold]dead: #{pane_dead_status}'")
    stage.type("\x04")
    stage.look("dead")


def scene_mouse(stage):
    stage.run("set -g mouse on; splitw -h; splitw -v; neww -d -n other")
    stage.look("start")
    stage.click(5, 5)
    stage.look("a click selects")
    stage.forget_clicks()
    stage.mouse(0, 40, 3)
    stage.mouse(32, 35, 3)
    stage.mouse(32, 30, 4)
    stage.mouse(0, 30, 4, release=True)
    stage.look("a border is dragged")
    stage.forget_clicks()
    stage.click(16, 15)
    stage.look("a click on the status line")
    stage.mouse(64, 8, 15)
    stage.look("the wheel on the status line")


def scene_arrows_beside_border_status(stage):
    stage.run("""
        set -g pane-border-indicators arrows; set -g pane-border-format '#P'
        splitw -h; splitw; splitw; selectl main-vertical; resizep -t0 -x 10; splitw -h -l 50 -t2
    """)
    for side in ("top", "bottom"):
        stage.run(f"set -g pane-border-status {side}")
        stage.look(f"status lines at the {side}")
