"""The status line, and keys."""


def scene_status_line(stage):
    stage.look("default")
    stage.type("\x02c\x02c")
    stage.look("three windows")
    stage.type("\x020")
    stage.look("the first")
    for justify in ("centre", "right", "absolute-centre"):
        stage.tmux("set", "status-justify", justify)
        stage.look(justify)
    stage.run("""
        set status-justify left
        set status-style bg=#202040,fg=white
        set status-left '#[bold,bg=red] #S #[default]## 日本 '
        set status-left-length 20
        set status-right '#(echo job) #[fg=yellow,italics]#{client_width}x#{client_height}'
        set -g window-status-current-style reverse
        set -g window-status-separator '|'
        set status-position top
    """)
    stage.look("styled, on top")
    stage.resize(40, 10)
    stage.look("narrow")
    stage.run("set status 3")
    stage.look("three lines")
    stage.run("set status off")
    stage.look("off")


def scene_long_window_list(stage):
    stage.run("; ".join(f"neww -d -n window{number}" for number in range(12)))
    stage.look("at the start")
    stage.run("selectw -t6")
    stage.look("in the middle")
    stage.run("selectw -t12; set status-justify centre")
    stage.look("at the end")
    stage.resize(14, 4)
    stage.look("hardly any room")


def scene_messages(stage):
    stage.run("display '#[bold]hello#[nobold] #S ## #[align=right]there'")
    stage.look("a message")
    stage.type("x")
    stage.look("a key clears it and is typed")
    stage.run("bind e selectw -t nowhere")
    stage.type("\x02e")
    stage.look("an error")
    stage.run("set status off; display 'no status line'")
    stage.look("over the pane")
    stage.run("set status 2; set message-line 1; set message-style fill=blue,fg=white; display second")
    stage.look("on the second line")


def scene_alerts(stage):
    stage.run("neww -d -n busy; neww -d -n loud; set -t:1 monitor-activity on; set visual-bell on; send -t:1 x")
    stage.look("activity")
    stage.run("send -t:2 C-g Enter")
    stage.look("a bell")
    stage.type("\x02\x1bn")
    stage.look("the next window with an alert")


def scene_key_tables(stage):
    stage.run("""
        set status-right '#{client_key_table} #{client_prefix} #{@count}'
        set repeat-time 100000
        set prefix2 C-a
        set @count ''
        bind -r + set -a @count +
        bind -n F5 set -a @count 5
        bind t switchc -T mine
        bind -T mine x set -a @count x
        bind -T mine Any set -a @count ?
    """)
    stage.type("\x02")
    stage.look("after the prefix")
    stage.type("+++")
    stage.look("repeating")
    stage.type("a+")
    stage.look("another key ends the repeat and is typed")
    stage.type("\x01tx\x02ty\x02t")
    stage.look("a table of one's own")
    stage.type("\x02\x02\x02Zb\x1b[15~\x02\x1b[15~")
    stage.look("the prefix twice, an unbound key, and root bindings")
    stage.type("\x1b[200~\x02c pasted\x1b[201~")
    stage.look("a paste is not looked up")


def scene_sessions(stage):
    stage.type("\x02(")
    stage.look("there is no other")
    stage.run("new -d -s second; new -d -s third; set -g detach-on-destroy off")
    stage.type("\x02)")
    stage.look("next")
    stage.type("\x02)")
    stage.look("next again")
    stage.type("\x02L")
    stage.look("last")
    stage.run("kill-session -t second")
    stage.look("its session was killed")
