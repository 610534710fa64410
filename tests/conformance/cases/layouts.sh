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
# Behind a zoom, a pane keeps its size when its status line or scrollbar changes.
sizes() { t "$@" \; lsp -F '#{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}'; }
tmux new -d -s other -x 80 -y 24 \; splitw -h \; splitw \; resizep -Z
sizes set pane-scrollbars on \; set pane-border-status top
sizes resizep -Z
sizes resizep -Z \; set pane-scrollbars modal \; copy-mode -t :.1
sizes resizep -Z
# Which modes have a scrollbar, also over the alternate screen.
tmux neww "printf '\033[?1049h'; cat"
eventually holds '' alternate_on
for setting in on modal; do
    sizes set pane-scrollbars $setting
    for mode in clock-mode copy-mode choose-tree; do sizes $mode; done
    sizes copy-mode -q
done
sizes run -t : 'echo text'
# Joining the active pane within its window makes another active, even with -d.
t neww \; splitw -h \; splitw \; joinp -d -t :.0 \; lsp -F '#{pane_id} #{pane_active}#{pane_last}'
