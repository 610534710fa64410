# Copy mode across resizes: where the cursor and the view go, and which rows keep the time when they scrolled away.
start
tmux set -g copy-mode-position-format ''
# pane TEXT: a new session of 10 by 4 that shows it.
pane() {
    printf "$1" >text
    tmux new -d -x 10 -y 4 'cat text; tmux wait -S shown; cat' \; wait shown
}
# steps STEP...: each is a command of copy mode, or the flags of a resize.
steps() {
    for step; do
        case $step in -*) echo "resizew $step" ;; *) echo "send -X $step" ;; esac
        echo "display -p -- '$step: #{copy_cursor_x},#{copy_cursor_y} up #{scroll_position}" \
            "#{selection_start_x},#{selection_start_y} to #{selection_end_x},#{selection_end_y}" \
            "#{?top_line_time,timed,untimed} <#{copy_cursor_line}>'"
    done | tmux copy-mode \; source - \; copy-mode -q
}

echo '# the rows below the cursor stay'
pane 'one\ntwo'
steps '-y 2' '-y 6' bottom-line '-y 3' history-top
echo '# the cursor keeps to its text, or to the end of its line'
pane 'a\n123456789日本語 and more\nlast'
steps '-x 30' cursor-up '-x 10' cursor-up cursor-right '-x 7' '-y 3' '-x 16'
echo '# the alternate screen is rewrapped too'
pane '\033[?1049h0123456789abcde\nf'
steps '-x 4' '-y 2' history-top '-x 20'
echo '# times'
pane 'a\nbbbbbbbb\ncccccccccccc\nd\ne\nf\ng\nh'
tmux resizew -x 7 -y 2
steps history-top scroll-down scroll-down scroll-down scroll-down scroll-down scroll-down scroll-down
tmux resizew -y 6
steps top-line history-top '-x 20' scroll-down
echo '# another unit for a selection'
pane 'one two\nthree four\nfive six'
steps select-line 'selection-mode word' cursor-left cursor-up other-end
steps cursor-left select-word 'selection-mode line' cursor-up other-end other-end
