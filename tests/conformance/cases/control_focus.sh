# Attaching and setting flags do not look again at the focus of the window that a client shows.
start -s a \; neww -d \; new -d -s b \; set -g focus-events on
tmux set-hook -g pane-focus-in "set -agF @fired 'in#{hook_pane} '"
tmux set-hook -g pane-focus-out "set -agF @fired 'out#{hook_pane} '"
converse -C attach -t a <<'END'
swap-window -s a:0 -t a:1
refresh-client -f wait-exit,!wait-exit
attach -t b
show -gv @fired
END
