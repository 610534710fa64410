"""What tmux 3.7 and 3.8 added to modes and prompts."""


def scene_v38_panes_mode(stage):
    stage.run("set -g display-panes-border-style fg=red,bg=blue; splitw -h; splitw -v; neww -d; splitw -t:1")
    stage.run("send -t:0.0 zero Enter; send -t:0.2 two Enter; send -t:1 other Enter")
    stage.look("three panes")
    stage.run("displayp -d0 -s:1")
    stage.look("another window's panes")
    stage.type("q")
    stage.look("left")
    stage.run("displayp -d0 -Z -t:0.2 { selectp -t %1 }")
    stage.look("scaled into one pane")
    stage.type("0")
    stage.look("chosen")
    stage.run("set mouse on; displayp -d0 -k")
    stage.look("zoomed")
    stage.click(60, 2)
    stage.look("its pane is killed, and the one clicked on chosen")
    stage.run("newp -x 30 -y 9; displayp -d0 -N -t:0.0")
    stage.look("with a floating pane")


def scene_v38_prompt_in_a_pane(stage):
    stage.run("splitw -h")
    stage.run("command-prompt -bP -p right 'renamew %%'")
    stage.type("ab")
    stage.look("asked")
    stage.run("selectp -t0")
    stage.type("c")
    stage.look("it has the keys though its pane is not active")
    stage.run("command-prompt -bP -p left 'renamew %%'")
    stage.type("d")
    stage.look("the active pane's comes first")
    stage.run("command-prompt -b -p status 'renamew %%'")
    stage.type("e")
    stage.look("the status line's comes before that")
    stage.type("\r\r")
    stage.look("two are answered")
    stage.run("neww")
    stage.type("f")
    stage.look("another window has its own keys")
    stage.run("prev")
    stage.type("g\r")
    stage.look("answered")


def scene_v38_line_numbers(stage):
    stage.run("set -g copy-mode-position-format '[#{copy_position}/#{copy_position_limit}]'")
    stage.run("set -g copy-mode-line-number-style fg=blue; set -g copy-mode-current-line-number-style fg=red")
    stage.run("respawnp -k 'seq 30; seq -s, 40; tmux wait -S full; cat'; wait full")
    stage.look("output")
    stage.run("set copy-mode-line-numbers default; copy-mode; send -XN3 scroll-up; send -XN4 cursor-up")
    stage.look("default")
    for kind in ("absolute", "relative", "hybrid"):
        stage.run(f"set copy-mode-line-numbers {kind}; send -X cursor-up")
        stage.look(kind)
    stage.run("send -X begin-selection; send -X cursor-down; send -X start-of-line; send -X cursor-right")
    stage.look("a selection")
    stage.run("send -X clear-selection; send -X line-numbers-toggle")
    stage.look("off")
    stage.run("set copy-mode-current-line-style bg=green; send -X cancel; copy-mode; send -XN3 cursor-up")
    stage.look("the current line")


def scene_v38_switch_mode(stage):
    stage.run("new -d -s work -n logs; new -d -s play -n game; neww -d -t work: -n editor")
    stage.run("switch-mode -t main: -w -F '#{session_name} #{window_name}'")
    stage.look("windows")
    stage.type("wo")
    stage.look("narrowed")
    stage.type("\x1b[B")
    stage.look("the second")
    stage.type("zz")
    stage.look("no match")
    stage.type("\x15gm\r")
    stage.look("chosen")
    stage.run("switch-mode")
    stage.look("sessions")
    stage.type("\x03")
    stage.look("left")
    stage.run("switch-mode -w")
    stage.look("windows as they are described by default")


def scene_v38_prompt_variables(stage):
    stage.run("set -g status-keys emacs; set -g message-format '#[fill=yellow]#{prompt_flags}|#{message}'")
    for flags, keys in (("-eC -Tsearch", "a\x16"), ("-ie", "b"), ("-N", "1"), ("-kP", ""), ("-1", "")):
        stage.run(f"command-prompt -b {flags} -p '#{{prompt_type}}|#{{prompt_input}}|' 'set @x 1'")
        if keys:
            stage.type(keys)
        stage.look(flags)
        stage.type("1\r" if "\x16" in keys else "\r")
        stage.look("answered")
