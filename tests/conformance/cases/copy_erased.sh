# The rest of a half-erased tab or wide character keeps the spaces before it in a copy.
printf 'top\n\t\r\033[X\n語\r\033[X\nplain  \nend' >text
start -x 20 -y 6 'cat text; cat'
eventually shows %0 end
tmux copy-mode \; send -X begin-selection \; send -X history-top \; send -X copy-selection-and-cancel
tmux show-buffer | sed 's/$/|/'
