# A command that ends a zoom gives the pane its unzoomed size first, which shows in how many rows are history.
start
for command in 'resizew -y 21' 'selectl even-horizontal' 'killp -t :.1' 'breakp -d -s :.1' 'swapp -Z -D'; do
    tmux new -d -x 30 -y 20 "seq 50; printf '\033[2;1H\033[J'; tmux wait -S shown; cat" \; wait shown
    tmux splitw -d \; resizep -Z \; $command \; lsp -F "$command: #{pane_height} rows, #{history_size} above, at #{cursor_y}"
done
