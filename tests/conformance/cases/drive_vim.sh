# Editing and saving a file in vim, through a resize.
# Needs vim.
printf 'one\ntwo\nthree\n' >notes.txt
tmux new -d -s ed -x 40 -y 8 'echo before; vim -u NONE -i NONE -N -n notes.txt; tmux wait -S quit; cat'
eventually shows ed three
tmux send -t ed Down A ' and a half' Escape
eventually shows ed half
tmux send -t ed ':set number | echo "numbered"' Enter
eventually shows ed '^numbered'
screen ed
t display -p -t ed '#{alternate_on} #{keypad_cursor_flag}'
screen ed -a
tmux resizew -t ed -x 16 -y 6
eventually shows ed '^ +lf'
screen ed -E 4
tmux send -t ed ':wq' Enter \; wait quit
cat notes.txt
