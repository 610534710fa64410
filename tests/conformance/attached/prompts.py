"""The command prompt, confirm-before and display-message.

tmux does not keep keys for a prompt that has yet to open, so a look comes between.
"""


def scene_command_prompt(stage):
    stage.type("\x02:")
    stage.look("empty")
    stage.type("renamew 日本 two\x17\x02\x02\x02x\x05\x7f")
    stage.look("edited")
    stage.type("\r")
    stage.look("run")
    stage.type("\x02,")
    stage.look("with the window's name")
    stage.type("\x15" + "a rather long name " * 3)
    stage.look("long")
    stage.resize(40, 10)
    stage.look("longer than the line")
    stage.type("\x01")
    stage.look("at its start")
    stage.type("\x1b")
    stage.look("cancelled")
    stage.type("\x02:")
    stage.look("again")
    stage.type("\x1b[A")
    stage.look("from the history")
    stage.type("\x15nonsense\r")
    stage.look("an unknown command")


def scene_prompt_completion(stage):
    stage.run("new -d -s second; neww -d -n other")
    stage.type("\x02:")
    stage.look("empty")
    stage.type("split-w\t")
    stage.look("a command")
    stage.type("\x15kill-\t")
    stage.look("several commands")
    stage.type("\x1b[B\r")
    stage.look("one is chosen")
    stage.type("\x15set status-ju\t")
    stage.look("an option")
    stage.type("\x15switchc -ts\t")
    stage.look("a session")
    stage.type("\x03")
    stage.look("cancelled")
    stage.type("\x02'")
    stage.look("asked for a window")
    stage.type("\t")
    stage.look("the windows")


def scene_prompt_kinds(stage):
    stage.run("""
        set status-keys vi
        bind a command-prompt -p 'first,#[bold]second' -I '#S,b' { display '%1 and %2' }
        bind k command-prompt -k -p key { display 'it was %%' }
        bind o command-prompt -1 -p one { display 'it was %%' }
    """)
    stage.type("\x02a")
    stage.look("the first of two")
    stage.type(" one two\x1b")
    stage.look("vi's command mode")
    stage.type("bbx")
    stage.look("vi's keys")
    stage.type("A!\r")
    stage.look("the second")
    stage.type("\r")
    stage.look("both answers")
    stage.type("\x02k")
    stage.look("asked for a key")
    stage.type("\x1b[1;5A")
    stage.look("its name")
    stage.run("set status-position top; set status 2; set message-line 1")
    stage.type("\x02o")
    stage.look("asked for a character, on top")
    stage.type("z")
    stage.look("the character")
    stage.run("set status off; set status-position bottom")
    stage.type("\x02:")
    stage.look("without a status line")


def scene_confirm_before(stage):
    stage.run("splitw -h; neww -d; bind a confirm -c k -y { renamew confirmed }")
    stage.type("\x02x")
    stage.look("asked")
    stage.resize(50, 10)
    stage.look("resized")
    stage.type("n")
    stage.look("declined")
    stage.type("\x02x")
    stage.look("asked again")
    stage.type("y")
    stage.look("confirmed")
    stage.type("\x02a")
    stage.look("with another key")
    stage.type("\r")
    stage.look("Enter confirms")
    stage.type("\x02&")
    stage.look("about the window")
    stage.type("\x1b")
    stage.look("escaped")


def scene_confirm_before_expands_a_string_but_not_braces(stage):
    stage.run("""bind a confirm -p string? 'set @a "#S"'; bind b confirm -p braces? { set @b "#S" }""")
    stage.run("set status-left '#{@a} #{@b} '; set status-left-length 30")
    for key in "ab":
        stage.type("\x02" + key)
        stage.look("asked " + key)
        stage.type("y")
        stage.look("confirmed " + key)


def scene_message_resized(stage):
    stage.run("display 'a message that is longer than the narrow terminal #[align=right]end'")
    stage.look("wide")
    stage.resize(30, 8)
    stage.look("narrow")
    stage.type("x")
    stage.look("cleared")


def scene_prompt_label_is_expanded_when_drawn(stage):
    stage.run("set @v 1; command-prompt -bl -p '#{@v},##{@v}' 'set @x 1'")
    stage.look("with -l, no space follows it")
    stage.run("set @v 2")
    stage.type("a")
    stage.look("changed")
