# Typing into an interactive bash and reading its screen.
echo "PS1='bash> '" >"$HOME/.bash_profile"
echo "PATH='$PATH'" >>"$HOME/.bash_profile"
tmux new -d -s sh -x 40 -y 12
eventually shows sh '^bash>'
tmux send -t sh 'printf "\033[1;31mred\033[m %050d\n" 7' Enter
eventually shows sh '07$'
eventually holds sh '#{==:#{cursor_x},6}'
tmux send -t sh 'echo wrong' C-w 'correct' Enter
eventually shows sh '^correct'
eventually holds sh '#{==:#{cursor_x},6}'
tmux send -t sh 'sleep 100' Enter
eventually holds sh '#{==:#{pane_current_command},sleep}'
tmux send -t sh C-c
eventually holds sh '#{==:#{cursor_x},6}'
tmux send -t sh 'echo "status $?"; cd /usr' Enter
eventually shows sh '^status'
eventually holds sh '#{==:#{cursor_x},6}'
screen sh
screen sh -J -e | cat -v
t display -p -t sh '#{pane_current_command} #{pane_current_path} #{cursor_x},#{cursor_y}'
