# A client's size for a window counts only in its session, and it gets later what it missed of a pane.
start -s a \; resizew -x 90 -y 30 \; new -d -s b
converse -C attach -t a <<'END'
refresh-client -C @0:50x10
send -t a 1
? %output
switch-client -t b
display -p -t a '#{window_width}'
! tmux send -t a 2; until tmux capture-pane -p -t a | grep -q 12; do sleep 0.02; done
switch-client -t a
send -t a 3
? %output.*3
END
t new -d -t x.y -P -F '#S #{session_group}'
