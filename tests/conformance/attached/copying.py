"""Copy mode and view mode."""

TEXT = (
    "".join(f"line {number} of the text\n" for number in range(1, 31))
    + "\033[1;31mred\033[0m and (nested [brackets] here) 日本語 wide\n\n"
    + "    indented foo-bar_baz.qux Needle\n"
    + "a long line with a needle that wraps " * 3
    + "\nlast needle\n"
)


def start(stage, keys):
    """The status line shows the newest buffer. The position's time is left out, as it depends on the clock."""
    (stage.box.work / "text").write_text(TEXT)
    stage.run(f"""
        set -g mode-keys {keys}
        set -g copy-mode-position-format '#[align=right][#{{scroll_position}}/#{{history_size}}] #{{search_count}}'
        respawnp -k 'cat text -'
    """)
    stage.look("the text")


def look_at_buffer(stage, title):
    """Pastes it into a new window."""
    stage.run("neww 'stty -echo; tmux wait -S quiet; cat'; wait quiet; pasteb; send Enter")
    stage.look(title)
    stage.run("killw")


def scene_copy_mode_vi(stage):
    start(stage, "vi")
    stage.type("\x02[")
    stage.look("entered")
    stage.type("kkkk^w jee")
    stage.look("a selection over two rows")
    stage.type("o" + "b")
    stage.look("its other end")
    stage.type("\r")
    stage.look("copied")
    look_at_buffer(stage, "the selection")
    stage.type("\x02[\x15Hw \x16jjjee")
    stage.look("a rectangle, half a page up")
    stage.type("\r")
    stage.look("the rectangle is copied")
    look_at_buffer(stage, "the rectangle")
    stage.type("\x02[kkkkkk0%")
    stage.look("the matching bracket")
    stage.type("XkVk")
    stage.look("a mark and whole lines")
    stage.resize(50, 12)
    stage.look("narrower")
    stage.type("g")
    stage.look("the top")
    stage.resize(90, 20)
    stage.look("wider")
    stage.type("q")
    stage.look("left")


def scene_copy_mode_emacs(stage):
    start(stage, "emacs")
    stage.type("\x02\x1b[5~")
    stage.look("a page up")
    stage.type("\x10\x1bf\x00\x0e\x0e\x05")
    stage.look("a selection")
    stage.type("R")
    stage.look("as a rectangle")
    stage.type("R\x1bw")
    stage.look("copied")
    look_at_buffer(stage, "the selection")
    stage.type("\x02[\x1b6")
    stage.look("a count")
    stage.type("\x10")
    stage.look("six rows up")
    stage.type("f")
    stage.look("asked for a character")
    stage.type("w")
    stage.look("past wide characters")
    stage.type("\x00\x1bb\x02\x02")
    stage.look("half of them selected")
    stage.resize(30, 10)
    stage.look("narrower")
    stage.type("g")
    stage.look("asked for a line")
    stage.type("20\r")
    stage.look("at that line")
    stage.type("\x1b")
    stage.look("left")


def scene_search_vi(stage):
    start(stage, "vi")
    stage.type("\x02[?")
    stage.look("asked")
    stage.type("needle\r")
    stage.look("any case")
    stage.type("nnN")
    stage.look("again and back")
    stage.type("/")
    stage.look("asked again")
    stage.type("line [12]0 o.\r")
    stage.look("a pattern, round the end")
    stage.type("n")
    stage.look("the next")
    stage.resize(60, 20)
    stage.look("resized")
    stage.type("$b#")
    stage.look("the word under the cursor")
    stage.type("?")
    stage.look("asked once more")
    stage.type("nowhere\r")
    stage.look("no match")


def scene_search_emacs(stage):
    start(stage, "emacs")
    stage.type("\x02[\x12")
    stage.look("asked")
    stage.type("ne")
    stage.look("as it is typed")
    stage.type("ed")
    stage.look("more of it")
    stage.type("\x12")
    stage.look("the one before")
    stage.resize(60, 12)
    stage.look("resized")
    stage.type("\r")
    stage.look("accepted")
    stage.type("\x1b<")
    stage.look("the top")
    stage.type("\x13")
    stage.look("asked forwards")
    stage.type("e 2")
    stage.look("forwards")
    stage.type("\x13")
    stage.look("the next")


def scene_copying_with_the_mouse(stage):
    start(stage, "emacs")
    stage.run("set -g mouse on; bind -n DoubleClick1Pane { copy-mode; send -X select-word }")
    stage.mouse(0, 5, 2)
    stage.mouse(32, 6, 2)
    stage.mouse(32, 9, 4)
    stage.look("dragging")
    stage.mouse(0, 9, 4, release=True)
    stage.look("let go")
    look_at_buffer(stage, "what was dragged over")
    stage.mouse(64, 5, 5)
    stage.look("the wheel starts copy mode")
    stage.mouse(64, 5, 5)
    stage.look("and scrolls")
    stage.mouse(65, 5, 5)
    stage.look("and ends it at the bottom")
    stage.forget_clicks()
    stage.type("\x1b[<0;7;3M\x1b[<0;7;3m" * 2)
    stage.look("a double click")


def scene_scrolling_with_the_scrollbar(stage):
    start(stage, "emacs")
    stage.run("set -g mouse on; set pane-scrollbars on; refresh")
    stage.look("a scrollbar")
    stage.click(79, 0)
    stage.look("a page up")
    stage.forget_clicks()
    stage.click(79, 14)
    stage.look("a page down")
    stage.forget_clicks()
    stage.mouse(0, 79, 13)
    stage.mouse(32, 79, 12)
    for y in (9, 7, 0, 8):
        stage.mouse(32, 79, y)
        stage.look(f"the slider is dragged to row {y}")
    stage.mouse(0, 79, 8, release=True)
    stage.run("send -X cancel; copy-mode; send -X cursor-up; send -X select-line")
    stage.look("a line is selected")
    stage.forget_clicks()
    stage.mouse(0, 79, 13)
    for y in (8, 14):
        stage.mouse(32, 79, y)
        stage.look(f"the selection stays, and the cursor keeps to the ends of lines, at row {y}")


def scene_view_mode(stage):
    start(stage, "emacs")
    stage.run("bind e run 'seq 40'; bind E { display -p one; display -p two }")
    stage.type("\x02e")
    stage.look("a command's output")
    stage.type(" ")
    stage.look("a page down")
    stage.resize(50, 10)
    stage.look("resized")
    stage.type("q")
    stage.look("left")
    stage.type("\x02E")
    stage.look("two commands")


def scene_selection_edges(stage):
    stage.resize(20, 7)
    stage.run("respawnp -k 'seq 20; echo a line that is long and wraps; printf last; tmux wait -S up; cat'; wait up")
    stage.run("set mode-keys emacs; copy-mode; send -X begin-selection; send -X page-up")
    stage.look("its start is below the view")
    stage.run("send -X cancel; set mode-keys vi; copy-mode; send -X start-of-line; send -X begin-selection")
    stage.run("send -X cursor-up")
    stage.look("backwards from the first column")
    stage.run("send -X rectangle-on; send -X end-of-line")
    stage.look("the cursor beyond the last column is selected")
    stage.resize(20, 22)
    stage.run("set -g pane-scrollbars on; neww 'seq 87; tmux wait -S up; cat'; wait up")
    stage.run("copy-mode; send -X goto-line 7")
    stage.look("a slider on the edge between two rows")
