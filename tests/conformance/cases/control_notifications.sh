# Control mode: what a client is told about changes, its own and those of others.
start -s main -n first
converse -C attach <<'END'
new-window -n second
new-window -d -n third
rename-window -t :2 'a name'
split-window
split-window -d -h
select-pane -t :.0
resize-pane -D 2
resize-pane -Z
resize-pane -Z
select-layout tiled
swap-pane -D
rotate-window
kill-pane -t :.2
break-pane -n broken
join-pane -t :1 -s :broken
select-window -t :0
swap-window -s :0 -t :1
swap-window -s :0 -t :1
move-window -s :2 -t :7
move-window -r
resize-window -x 60 -y 20
respawn-pane -k
copy-mode
send-keys -X cancel
clock-mode ; copy-mode -q
set-buffer text
set-buffer -b buffer0 -n named
set-buffer -b named other
delete-buffer -b named
new-session -d -s other -n far
rename-session -t other away
rename-window -t away: farther
split-window -t away:
new-window -t away: -n more
link-window -s away:0 -t main:9
unlink-window -t main:9
kill-window -t away:1
kill-window -t main:2
switch-client -t away
switch-client -l
! tmux new-window -d -t main: -n outside \; display-message -t main 'from outside'
! echo detach | tmux -C attach -t away >/dev/null
refresh-client -C 100x30
refresh-client -C @0:50x10
list-windows -F '#{window_id} #{window_width}x#{window_height}'
refresh-client -C @0:
refresh-client -C 0x0
refresh-client -C wide
kill-session -t away
new-session -s last -n only
END
