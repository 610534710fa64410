# A program that saves the title, sets its own and restores it brings back what the pane had, whoever gave it.
start 'while read -r number line; do printf "$line<$number>\n"; done'
count=0
say() {
    count=$((count + 1))
    tmux send-keys -l "$count $1" \; send-keys Enter
    eventually shows : "<$count>"
    tmux display-message -p '#{?#{==:#{pane_title},#{host}},the host,#{pane_title}}'
}
say '\033[22;0t\033]0;editor\007'
say '\033[23;0t'
say '\033]2;first\007'
tmux select-pane -T build
say '\033[22;0t\033]0;editor\007'
tmux select-pane -T meanwhile
say '\033[22;0t\033]0;pager\007'
say '\033[23;0t'
say '\033[23;0t'
say '\033[23;0t'

# Also one that was given while the pane was dead.
tmux set remain-on-exit on \; send-keys C-d
eventually holds : pane_dead
tmux select-pane -T dead \; respawn-pane
say '\033[22;0t\033]0;editor\007\033[23;0t'
