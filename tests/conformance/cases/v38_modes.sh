# Copy mode's line numbers, refreshing and recentring; modes that kill their pane; theme colours and newer styles.
start -x 40 -y 10 'seq 100 130; cat'
eventually shows 0 130
where() {
    t display -p '#{copy_line_numbers} #{copy_position}/#{copy_position_limit} #{scroll_position} #{copy_cursor_y}'
}
for kind in off default absolute relative hybrid; do
    t set copy-mode-line-numbers $kind \; copy-mode \; send -X -N 3 cursor-up
    where
    t send -X goto-line 3
    where
    t send -X line-numbers-toggle
    where
    tmux send -X cancel
done
tmux set copy-mode-line-numbers off \; copy-mode \; send -X goto-line 10 \; send -X -N 2 cursor-up
for turn in 1 2 3 4; do
    t send -X recentre-top-bottom
    where
done
t send -X selection-mode line \; display -p '#{selection_mode} #{refresh_active}'
t send -X scroll-exit-on \; send -X -N 5 page-down \; display -p '#{pane_in_mode}'
t copy-mode \; send -X refresh-on \; display -p '#{refresh_active}'
tmux setb 'late
' \; pasteb
eventually holds 0 '#{==:#{copy_position_limit},24}'
t send -X refresh-toggle \; display -p '#{refresh_active}' \; send -X cancel
t splitw \; copy-mode -k \; send -X cancel \; lsp -F '#D'
t newp -E \; copy-mode -k \; send q \; lsp -F '#D'
t switch-mode -w \; display -p '#{pane_mode}' \; copy-mode -q
t set -g status-style 'bg=themeblue,fg=themelightgrey,width=50%' \; show -g status-style
t set -g status-left-style 'link=https://example.com/A,nolink' \; show -g status-left-style
t set -g status-style fg=themepink
t set -s dark-theme-red '#{?client_colours,red,blue}' \; show -s dark-theme-red
t set -s theme light \; show -s theme
converse -C attach <<'END' | grep '^panes '
splitw ; choose-buffer -k ; display -p 'panes #{window_panes} #{pane_mode}' ; copy-mode -q
splitw ; choose-client -hk ; display -p 'panes #{window_panes} #{pane_mode}' ; copy-mode -q
splitw ; customize-mode -k ; display -p 'panes #{window_panes} #{pane_mode}' ; copy-mode -q
display -p 'panes #{window_panes}'
END
