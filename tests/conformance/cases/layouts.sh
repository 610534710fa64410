# Presets and layout strings, to the cell.
start -x 120 -y 40
tmux splitw \; splitw -h \; splitw \; splitw -h
for preset in even-horizontal even-vertical main-horizontal main-horizontal-mirrored main-vertical main-vertical-mirrored tiled
do
    tmux selectl "$preset" \; display -p "$preset #{window_layout}"
done
show() { t "$@" \; display -p '#{window_layout}'; }
saved=$(tmux display -p '#{window_layout}')
show set main-pane-width 30% \; set other-pane-width 20 \; selectl main-vertical
show set tiled-layout-max-columns 1 \; selectl tiled
show nextl
show selectl -o
show prevl
show resizew -x 61 -y 17
show resizew -x 3 -y 3
show set -u window-size \; selectl "$saved"
show resizep -L 9 \; selectl -E
show killp \; killp \; selectl "$saved"
t splitw \; splitw \; splitw -h \; selectl "$saved"
t selectl main
t selectl "0000,80x24,0,0,1"
t set pane-border-status top \; selectl even-vertical \; lsp -F '#{pane_top} #{pane_height}'
t set pane-border-status bottom \; lsp -F '#{pane_top} #{pane_height}'
t set pane-scrollbars on \; set pane-scrollbars-position left \; lsp -F '#{pane_left} #{pane_width}'
