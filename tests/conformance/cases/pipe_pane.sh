# Output to a command, and input from one.
start -s s 'stty -echo; tmux wait -S ready; cat' \; wait ready
t pipep "cat >$PWD/log-#S; tmux wait -S closed" \; display -p '#{pane_pipe}'
t send one Enter
eventually shows s one
t pipep -o 'cat' \; display -p '#{pane_pipe}' \; wait closed
od -c log-s
t pipep -I 'echo typed'
eventually shows s typed
eventually holds s '#{==:#{pane_pipe},0}'
t neww 'tmux wait go; seq 20000; tmux wait -S printed; cat' \; pipep "head -n 20000 >$PWD/many; tmux wait -S closed"
t wait -S go \; wait closed
cksum <many
echo '# only what programs print'
tmux neww -n twice 'tmux wait one; echo one' \; set -w remain-on-exit on \; pipe-pane 'cat >twice; tmux wait -S piped' \; wait -S one
eventually holds :twice '#{pane_dead}'
tmux respawnp 'echo two; cat'
eventually shows :twice two
tmux pipe-pane \; wait piped
cat -v twice
