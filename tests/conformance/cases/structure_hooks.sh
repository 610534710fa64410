# Which hooks each change fires, in which order and about what.
start -s a
for hook in session-created session-closed session-renamed session-window-changed window-linked window-unlinked \
    window-renamed window-pane-changed pane-title-changed after-new-session after-new-window after-split-window \
    after-select-window after-select-pane after-kill-pane
do
    echo "set-hook -g $hook 'set -gaF @log \" #{hook}(#{hook_session_name}#{hook_window}#{hook_pane})\"'"
done | tmux source -
step() { t "$@"; tmux show -gqv @log \; set -gu @log; }
step new -d -s b
step neww
step splitw
step selectp -t .0
step selectp -t .0
step selectp -T title
step renamew name
step rename c
step last
step linkw -d -s c:1 -t a:
step breakp -d -s c:1.0 -t c:
step joinp -d -s c:2 -t c:1
step killp -t c:1.0
step killw -t c:1
step kill-session -t c
