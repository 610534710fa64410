"""Floating and modal panes."""


def scene_v38_floating_panes(stage):
    stage.run("splitw -h; new-pane")
    stage.type("one 日本語\r")
    stage.look("over two tiled panes")
    stage.run("new-pane -x 30 -y 6 -X 20 -Y 4 -B double -s bg=blue -S fg=red -R fg=cyan")
    stage.type("two\r")
    stage.look("another in front")
    stage.run("selectp -t %2")
    stage.look("the first is raised")
    stage.run("set pane-border-status top")
    stage.look("with a status in each border")
    stage.run("set pane-border-status bottom-floating")
    stage.look("only in the floating ones")
    stage.run("set pane-border-status off; move-pane -X -5 -Y -1; move-pane -t %3 -X 60 -Y 11")
    stage.look("partly outside")
    stage.run("move-pane -P centre; set -p pane-border-lines none")
    stage.look("without a border")
    stage.run("set -pu pane-border-lines; set pane-border-indicators both; selectp -m")
    stage.look("marked, with arrows")
    stage.run("selectp -M; set -u pane-border-indicators; resizep -Z -t %0")
    stage.look("hidden by a zoomed pane")
    stage.run("new-pane -A -x 20 -y 5 -X 3 -Y 3")
    stage.look("above a zoomed pane")
    stage.run("resizep -Z -t %0")
    stage.resize(50, 10)
    stage.look("in a smaller window")
    stage.run("killp -t %0 ; killp -t %1")
    stage.look("with no tiled pane")


def scene_v38_floating_with_the_mouse(stage):
    stage.run("set -g mouse on; new-pane -x 20 -y 6 -X 10 -Y 3; new-pane -x 20 -y 6 -X 20 -Y 6")
    stage.look("two")
    stage.click(12, 5)
    stage.look("a click raises one")
    for title, (x, y), (dx, dy) in (
        ("moved by its top", (15, 3), (-6, -2)),
        ("wider", (23, 3), (8, 0)),
        ("larger by its corner", (31, 6), (5, 3)),
        ("narrower from the left", (4, 4), (3, 0)),
    ):
        stage.forget_clicks()
        stage.mouse(0, x, y)
        stage.mouse(32, x + dx // 2, y + dy // 2)
        stage.mouse(32, x + dx, y + dy)
        stage.mouse(0, x + dx, y + dy, release=True)
        stage.look(title)


def scene_v38_modal_panes(stage):
    stage.run("set -g mouse on; splitw -h; new-pane -O -x 30 -y 6 -X 20 -Y 4")
    stage.type("one\r")
    stage.look("modal")
    stage.click(2, 2)
    stage.type("\x02otwo\r")
    stage.look("it keeps the keys")
    stage.run("killp; new-pane -OK -x 30 -y 6 -X 10 -Y 2")
    stage.type("\x02c\r")
    stage.look("even the prefix")
    stage.run("killp; new-pane -OC -x 30 -y 6 -X 30 -Y 2")
    stage.look("closed by a click")
    stage.forget_clicks()
    stage.click(2, 2)
    stage.look("clicked")
    stage.run("new-pane -OD")
    stage.look("closed by a key")
    stage.type("\x03")
    stage.look("pressed")
    stage.run("new-pane -m 'press a key' 'echo done'")
    stage.look("kept until a key")
    stage.type("x")
    stage.look("gone")
