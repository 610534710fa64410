# Copy mode from a script: entering and leaving it, and the text that it copies.
start -x 20 -y 5 'seq 10; printf "one two three\na line that wraps round the edge\n  日本語 last"; cat'
eventually shows %0 last
# x 'COMMAND ARGS'...: runs the commands in a fresh copy mode, then shows whether it lasts and the latest buffer.
x() {
    tmux copy-mode -q \; set-buffer old \; copy-mode
    for step; do eval "tmux send -X $step"; done
    printf '%s => ' "$*"
    tmux display -p '#{pane_in_mode} #{selection_present}' \; lsb -F '#{s/[0-9]+//:buffer_name} [#{buffer_sample}]' |
        head -n 2 | paste -s -
}
t send -X cancel
for keys in emacs vi; do
    echo "# $keys"
    tmux set -g mode-keys $keys
    x 'search-backward two' begin-selection next-word-end copy-selection
    x 'search-backward two' begin-selection 'search-forward edge' 'copy-selection-no-clear mine'
    x history-top begin-selection '-N 2 cursor-down' end-of-line copy-selection-and-cancel
    x 'search-backward two' begin-selection rectangle-toggle '-N 2 cursor-down' cursor-right copy-selection
    x start-of-line next-word select-word append-selection
    x cursor-up select-line copy-selection
    x 'search-backward wraps' copy-end-of-line
    x 'search-backward wraps' copy-line-and-cancel
    x 'search-backward w.aps' copy-selection
    x select-line 'copy-selection -P'
done
x select-line 'copy-pipe-and-cancel "cat >piped; tmux wait -S piped"'
tmux wait piped \; set -s copy-command 'cat >>piped; tmux wait -S again'
x cursor-up select-line pipe
tmux wait again
cat piped
tmux copy-mode -q
t copy-mode -u \; display -p '#{pane_mode} #{scroll_position}' \; capture-pane -M -p -E 0
t copy-mode -de \; display -p '#{pane_in_mode}'
t copy-mode -eu \; send -X -N 9 scroll-down \; display -p '#{pane_in_mode}'
t copy-mode \; send -X page-down-and-cancel \; display -p '#{pane_in_mode}'
t copy-mode \; send k k 0 w \; display -p '#{copy_cursor_word}|#{copy_cursor_line}' \; send q \; display -p '#{pane_in_mode}'
t set -g @word three \; copy-mode \; send -F -X search-backward '#{@word}' \; display -p '#{pane_search_string} #{search_count}'
t set -g wrap-search off \; send -X search-forward one \; display -p '#{copy_cursor_word}'
t new-window \; copy-mode -s %0 \; send -X history-top \; send -X copy-line \; show-buffer
