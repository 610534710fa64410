"""What tmux 3.7 and 3.8 added to colours, messages, the status line and scrollbars."""

_THEME_OPTIONS = """
    dark-theme-black dark-theme-white dark-theme-light-grey dark-theme-dark-grey dark-theme-green dark-theme-yellow
    dark-theme-red dark-theme-blue dark-theme-cyan dark-theme-magenta
    light-theme-black light-theme-white light-theme-light-grey light-theme-dark-grey light-theme-green
    light-theme-yellow light-theme-red light-theme-blue light-theme-cyan light-theme-magenta
"""


def scene_v38_colours(stage):
    options = _THEME_OPTIONS.split()
    swatches = "".join(f"#[bg=theme{name.partition('theme')[2].replace('-', '')}] " for name in options[:10])
    stage.run(f"set -g status-right '{swatches}'; set -s theme dark")
    stage.look("the dark theme")
    stage.run("set -s theme light")
    stage.look("the light theme")
    stage.run("; ".join(f"set -s {name} colour{number}" for number, name in enumerate(options, 100)))
    stage.look("light colours of one's own")
    stage.run("set -s theme dark; set -g status-left '#{m:*;5;106m,#{c/f:themered}}|#{c:themered}|'")
    stage.look("dark ones, and in a format")
    stage.run("set -g remain-on-exit on; set -g remain-on-exit-format '#[fg=themered]over'; splitw -dh true")
    stage.look("in a dead pane")
    stage.run("killp -a; set -s theme terminal")
    stage.look("the terminal's")
    stage.run("set -g window-style fg=#c86432,bg=#202020,dim=50; set -g window-active-style dim=10%")
    stage.run(r"""set -g default-command 'printf "plain \033[31mred\033[48;5;100m cube\033[m"; cat'""")
    stage.run("splitw -h; splitw")
    stage.look("dimmed")


def scene_v38_looks(stage):
    stage.run("set message-format '<#{message}>'; set message-style bg=red,fill=red,width=50%,align=right; display hi")
    stage.look("a message in its format and width")
    stage.type("x")
    stage.look("gone")
    stage.run("splitw -h; set -g mouse on; set focus-follows-mouse on; set -s clear-on-attach off")
    stage.look("two panes")
    stage.mouse(35, 5, 5)
    stage.look("the focus follows the mouse")
    stage.run("run -bC 'menu -x 5 -y 8 one 1 neww'")
    stage.look("a menu")
    stage.type("q")
    stage.look("closed")
    stage.run("""run -bC "menu -x '##{e|+:##{popup_last_x#},3#}' -y '##{popup_last_y#}' two 2 neww" """)
    stage.look("beside the last menu")
    stage.type("q")
    stage.run("set pane-scrollbars auto-hide; set pane-scrollbars-timeout 100000; killp -a")
    stage.look("a hidden scrollbar")
    stage.mouse(35, 79, 5)
    stage.look("under the mouse")
    stage.run("set pane-scrollbars off; splitw; set status 2")
    stage.run("set -g window-pane-status-format 'pane #D'; set -g window-pane-current-status-format 'now #D'")
    stage.look("formats for the line of panes")


def scene_v38_options_of_modes(stage):
    stage.run("set -g tree-mode-selection-style bg=blue")
    stage.run("set -g tree-mode-preview-style fg=cyan; set -g tree-mode-preview-format 'is #W'")
    stage.run("set -g switch-mode-match-style fg=red; set -g display-panes-format 'pane #D'")
    stage.run("splitw -l 13; choose-tree -hks -NN -F tree")
    stage.run("newp -dE -B none -x 80 -y 1 -X 0 -Y 4")  # Over the preview's title, which keeps 3.6a's words.
    stage.look("a tree that hides its pane")
    stage.type("q")
    stage.look("and kills it")
    stage.run("set -g tree-mode-border-style fg=red; setb text; splitw -l 13; choose-buffer -k -NN -F buffer")
    stage.look("a border in its style")
    stage.type("q")
    stage.look("closed")
    stage.run("killp -t 1; splitw; switch-mode -ksZ -F '#S'")
    stage.type("ma")
    stage.look("matched letters")
    stage.type("\x03")
    stage.look("killed too")
    stage.run("displayp -d0 -s:0")
    stage.look("a format for each pane")


def scene_v38_prompt_hooks(stage):
    stage.run("set-hook -g pane-prompt-opened 'renamew opened'; set-hook -g pane-prompt-closed 'renamew closed'")
    stage.run("set status-keys vi; set prompt-command-cursor-colour red; set prompt-command-cursor-style bar")
    stage.run("bind x command-prompt -CPe -p what")
    stage.type("\x02x")
    stage.look("open")
    stage.type("\x7f")
    stage.look("cancelled when empty")
