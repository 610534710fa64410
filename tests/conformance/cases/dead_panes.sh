# remain-on-exit, respawning, and the hooks of a program's end.
start -x 40 -y 6 \; set -g remain-on-exit failed \; set -g remain-on-exit-format 'ended with #{pane_dead_status}'
tmux set-hook -g pane-died 'wait -S died' \; set-hook -g pane-exited 'wait -S exited'
t splitw -h true \; wait exited
t lsp -F '#D'
t neww -n job 'printf "first\nsecond"; exit 3' \; wait died
t display -p '#{pane_dead} #{pane_dead_status} #{cursor_flag}'
screen job -S -
t pipep cat
t send x
t respawnp \; wait died
t respawnp 'echo again; cat'
eventually shows job again
screen job
t respawnp
t respawnw
t splitw -h \; respawnw -k 'kill -TERM $$' \; wait died
t lsp -F '#D #{pane_width} #{pane_dead_status}/#{pane_dead_signal}'
