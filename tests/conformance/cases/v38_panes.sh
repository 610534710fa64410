# Waiting for a pane, keeping it, empty panes, and the newer forms of resize-pane, run-shell and new-window.
start
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
splitw -W 'exit 3' \; display -p after
splitw -WP true
splitw -W 'kill $$'
splitw -W 'tmux killp; cat'
splitw -Wk 'exit 2' \; show -p \; killp
splitw -W -m 'over #D' -T 't#D' -s bg=red true \; show -p \; display -p '#T #{pane_dead}' \; killp
set -g remain-on-exit failed-key \; splitw -W true \; splitw -W false \; lsp -F '#{pane_dead}' \; killp
splitw -p 30 -B double -R fg=red -S fg=blue \; show -p \; killp
splitw -E ls
neww -E ls
splitw -E \; display -p '#{cursor_flag} [#{pane_tty}]' \; killp
neww -E \; display -p '#I #{cursor_flag} [#{pane_tty}]'
respawnp \; display -p '#{cursor_flag} #{?pane_tty,tty}'
respawnp -kE \; display -p '#{cursor_flag}'
respawnw -kE \; respawnw \; display -p '#{cursor_flag} #{?pane_tty,tty}'
neww -S -t :0 -n zz \; lsw -F '#I#{window_active}'
splitw \; splitw -h \; resizep -U 3 -t .1 \; resizep -L5 \; lsp -F '#{pane_width}x#{pane_height}'
resizep -L 2 -U 1 \; resizep -R -4 \; lsp -F '#{pane_width}x#{pane_height}'
resizep -Z \; lsp -F '#{pane_flags}|#{pane_zoomed_flag}#{pane_floating_flag}#{pane_modal_flag} #{pane_x},#{pane_y},#{pane_z} #{pane_unzoomed_width}x#{pane_unzoomed_height}'
display -p '[#{window_manual_width}]' \; resizew -x 50 \; display -p '#{window_manual_width}x#{window_manual_height}'
run 'echo "#{1} #{2}.#{3}"' 'a#S' b
set @d / \; run -c '#{@d}' pwd
has -t '{active}'
END
tmux neww 'stty raw -echo; tmux wait -S raw; cat -v' \; wait raw \; setb "$(printf 'a\033b')" \; pasteb -S
eventually shows '' 'a\^\[b'
# Behind a zoom, the unzoomed size is the one to come.
tmux neww "printf '\033[?1049h'; cat" \; splitw -h \; splitw \; resizep -Z
eventually holds :.0 alternate_on
t set pane-scrollbars on \; set pane-border-status top \; lsp -F '#{pane_width}x#{pane_height} #{pane_unzoomed_width}x#{pane_unzoomed_height}'
