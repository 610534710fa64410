"""Menus, popups, pane numbers and the clock."""

MENU = "First f 'renamew first' '' -Disabled d '' '#[fg=red]日本 #S' '' 'renamew second' Last C-l 'renamew last'"


def scene_menu(stage):
    stage.run(f"""
        bind a menu -T '#[align=centre]Title' {MENU}
        bind b menu -x R -y S -b double -s bg=blue -S fg=red -H bg=white,fg=black -C 3 {MENU}
    """)
    stage.type("\x02a")
    stage.look("in the centre")
    stage.type("j")
    stage.look("past what cannot be chosen")
    stage.type("\r")
    stage.look("chosen")
    stage.type("\x02b")
    stage.look("placed and styled")
    stage.type("\x0c")
    stage.look("chosen by its key")
    stage.type("\x02a")
    stage.look("again")
    stage.resize(40, 9)
    stage.look("moved to fit")
    stage.resize(80, 16)
    stage.look("room again")
    stage.type("q")
    stage.look("closed")


def scene_default_menus(stage):
    stage.resize(80, 24)
    stage.run("set -g mouse on; neww -d -n other")
    stage.type("some words\r")
    stage.look("start")
    stage.type("\x02<")
    stage.look("the window's")
    stage.type("q")
    stage.look("closed")
    stage.type("\x02>")
    stage.look("the pane's")
    stage.type("h")
    stage.look("split")
    stage.mouse(2, 6, 1)
    stage.look("on a word")
    stage.mouse(34, 6, 3)
    stage.look("an item under the mouse")
    stage.mouse(2, 60, 3, release=True)
    stage.look("let go outside")
    stage.forget_clicks()
    stage.mouse(2, 2, 23)
    stage.look("the session's")
    stage.mouse(34, 4, 21)
    stage.mouse(2, 4, 21, release=True)
    stage.look("let go on an item")


def scene_popup(stage):
    stage.run("""
        bind a popup -E -T ' #S ' 'echo 日本語; cat'
        bind b popup -b rounded -s bg=blue -S fg=red -x 2 -y 9 -w 30 -h 40% 'stty size; exit 3'
        bind c popup -B -E -x R -y P -w 20 -h 4 -s bg=red -e WORD=hello 'echo $WORD; cat'
    """)
    stage.type("beneath\r\x02a")
    stage.look("in the centre")
    stage.type("typed\x02")
    stage.look("it gets every key")
    stage.resize(50, 12)
    stage.look("moved to fit")
    stage.resize(30, 7)
    stage.look("shrunk to fit")
    stage.resize(80, 16)
    stage.look("as it was")
    stage.type("\x15\x04")
    stage.look("its program has ended")
    stage.type("\x02b")
    stage.look("one that stays")
    stage.type("\x1b")
    stage.look("dismissed")
    stage.type("\x02c")
    stage.look("without a border")
    stage.run("popup -C")
    stage.look("closed by a command")


def scene_display_panes(stage):
    stage.run("set display-panes-time 100000; splitw -h; splitw -v -l 3")
    stage.type("\x02q")
    stage.look("large and small")
    stage.type("0")
    stage.look("one is chosen")
    stage.type("\x02q")
    stage.look("again")
    stage.resize(60, 20)
    stage.look("resized")
    stage.run("set pane-base-index 9; set status-position top")
    stage.type("\x02q")
    stage.look("with letters")
    stage.type("b")
    stage.look("chosen by its letter")


def scene_clock(stage):
    stage.type("\x02t")
    stage.look("large")
    stage.resize(28, 8)
    stage.look("small")
    stage.type("x")
    stage.look("any key ends it")
    stage.resize(70, 12)
    stage.look("wide again")
    stage.run("set clock-mode-style 12; set clock-mode-colour red; clock-mode")
    stage.look("twelve hours")


def scene_popup_menu(stage):
    stage.run("set -g mouse on; setb words; bind a popup -w 40 -h 8 'echo inside; cat'")
    stage.type("\x02a")
    stage.look("a popup")
    stage.mouse(2, 3, 2)
    stage.look("its menu, from outside it")
    stage.type("p")
    stage.look("pasted")
    stage.mouse(2, 3, 2)
    stage.type("F")
    stage.look("filling the terminal")
    stage.mouse(2, 0, 5)
    stage.look("its menu, from its border")
    stage.type("v")
    stage.look("a pane now")
    stage.type("\r")
    stage.look("its program goes on")
