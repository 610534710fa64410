# Only some commands announce a window again that is too small for its panes.
start \; splitw \; splitw \; neww -d
converse -C attach <<'END'
refresh-client -C 80x3
select-pane -t 0 ; rename-window x
set -u @unset
set @note 1
kill-window -t 1
kill-pane -t 2
select-window -t 0
END
