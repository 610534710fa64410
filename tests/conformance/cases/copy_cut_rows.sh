# Copy mode on rows that a change of size has rewrapped or cut.
# pane COLS ROWS OUTPUT: the only session, once it has taken in the output.
pane() {
    printf "$3"'\033]2;ready\a' >text
    tmux new-session -d -s next -x "$1" -y "$2" 'cat text; cat' \; kill-session -t =last \; rename-session -t =next last
    eventually holds last '#{==:#{pane_title},ready}'
}
move() {
    for motion; do
        tmux send -X "$motion" \; display -p "$motion #{copy_cursor_x},#{copy_cursor_y}"
    done
}
copied() {
    tmux set-buffer nothing \; send -X copy-selection-and-cancel
    tmux show-buffer | od -An -c
}
start -s last

echo 'The cursor keeps its place in line drawing whose end was erased.'
pane 16 5 '\033(0two wordstwo words\033M\033[K'
tmux copy-mode \; resize-window -x 30 -y 4
move begin-selection

echo 'A tab or a wide character that crosses the edge of a narrowed alternate screen is still one character.'
for row in '\t' 'ab\t' 'abcd\t' 'abcd語'; do
    pane 28 3 '\033[?1049h'"$row"'\r\nfoo'
    tmux resize-window -x 5 \; copy-mode
    move history-top next-space previous-word history-top next-word-end
done
pane 23 8 '\033[?1049hab \t'
tmux resize-window -x 4 -y 2 \; copy-mode
move begin-selection previous-space
copied

echo 'The last row of the alternate screen stops wrapping when rows leave at the top.'
for rows in 3 2; do
    pane 10 3 '\033[?1049hab         lmn\033[H\033[2L\033[3H'
    tmux resize-window -y "$rows" \; copy-mode
    move begin-selection cursor-right cursor-right
    copied
done
