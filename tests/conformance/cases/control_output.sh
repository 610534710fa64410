# Control mode: panes' output, flow control and subscriptions.
start -s main -n first 'stty raw -echo; tmux wait -S ready; cat'
tmux wait ready
converse -C attach <<'END'
. send-keys -H 61 5c 09 1b 5b 6d 7f 0d 0a c3 a9 2e\n
? ^%output.*\.
refresh-client -f no-output
! tmux send unseen; . "$PRELUDE"; eventually shows %0 unseen
refresh-client -f !no-output
. send-keys seen\n
? ^%output.*seen
refresh-client -f pause-after=30
display -p '#{client_flags}'
. send-keys extended\n
? ^%ext.*extended
refresh-client -A '%0:pause'
refresh-client -A '%0:pause'
! tmux send lost; . "$PRELUDE"; eventually shows %0 lost
refresh-client -A '%0:continue'
. send-keys again\n
? ^%ext.*again
refresh-client -f !pause-after -A '%0:off'
send-keys held
. refresh-client -A '%0:on'\n
? ^%output.*held
refresh-client -A '%9:off' -A nonsense -A '%0:nonsense'
new-window -d -n second
. refresh-client -B 'session::#S' -B 'windows:@*:#W' -B 'pane:%1:#{@note}' -B 'panes:%*:#P' -B 'window:@0:#W'\n
? ^%subscription-changed windows .* second
. refresh-client -B windows ; set -p -t %1 @note 'a : b'\n
? ^%subscription-changed pane .* b
END
t refresh-client -C 80x24
