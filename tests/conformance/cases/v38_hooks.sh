# The newer hooks with their payloads, user events, monitors and wait-for -E.
start -s a
waiting() { [ -n "$(tmux wait "$@")" ]; }
# heard EVENT COMMAND...: the payload of the first such event that the command causes.
heard() {
    event=$1
    shift
    tmux wait -Ev "$event" >payload &
    eventually waiting -El "$event"
    tmux "$@"
    wait
    echo $(sed 's/client-[0-9][0-9]*/CLIENT/; s/_time=.*/_time/; s/_duration=.*/_duration/' payload)
}
heard pane-created splitw
heard pane-created respawnp -k tee
heard window-zoomed resizep -Z
heard window-unzoomed resizep -Z
heard pane-resized resizew -y 25
heard window-resized resizew -x 70
heard marked-pane-changed selectp -m
heard marked-pane-changed selectp -M
heard pane-mode-entered copy-mode
heard pane-mode-changed clock-mode
heard pane-mode-exited copy-mode -q
heard pane-title-changed selectp -T title
heard window-pane-changed selectp -t %0
heard pane-moved breakp -s %1
heard window-renamed renamew name
heard session-window-changed selectw -t :0
heard after-swap-window swapw -s :0 -t :1
heard window-closed joinp -s %1 -t %0
heard window-created neww -d
heard window-unlinked killw -t @2
heard window-linked neww -d
heard session-added-to-group new -d -s b -t a
heard session-renamed rename -t b c
heard session-removed-from-group kill-session -t c
heard pane-exited neww -d 'exit 4'
heard pane-bell neww -d 'printf "\a"; cat'
heard pane-activity send -t %0 x
heard pane-shell-prompt neww -d 'printf "\033]133;A\a"; cat'
heard pane-command-started neww -d 'printf "\033]133;C\a"; cat'
heard pane-command-finished neww -d 'printf "\033]133;C\a\033]133;D;3\033\\\\"; cat'
heard client-created -C attach \; detach </dev/null | grep -v ^%
heard client-created -C has </dev/null | grep -v ^%
heard client-closed -C has </dev/null | grep -v ^%
tmux set-hook -g client-closed 'set -gaF @closed "#{m:/dev/*,#{hook_client}}#{hook_window_index}"' \; has \; neww -d 'tmux has; cat'
eventually holds '' @closed
t show -gv @closed \; set-hook -gu client-closed
heard @mine set-hook -E @mine

tmux set-hook -g pane-command-finished 'set -gaF @log "#{hook_command_status} "'
tmux neww -d 'for mark in D "D;2" "D;x" "D;300" "D;aid=1" "D;4;aid=1"; do printf "\033]133;$mark\a"; done; cat'
eventually holds '' '#{m:*4*,#{@log}}'
t show -gv @log
t show-hooks -gF '#{option_name} #{hook_fire_count} #{?hook_fire_time,fired}' pane-command-finished
tmux set-hook -g 'session-renamed[named]' 'set -gF @log "#{hook_event} #{hook_old_name} #{hook_new_name}"' \; rename b
t show -gv @log \; show-hooks -g session-renamed
tmux set-hook -g @event 'set -gF @log "#{hook} #{hook_pane}"' \; set-hook -E -t %0 @event
tmux set -g @plain 'set -g @log wrong' \; set-hook -E @plain
t show -gv @log

tmux wait -E -F '#{==:#{new_title},two}' pane-title-changed \; display -p 'woken at #T' &
eventually waiting -El pane-title-changed
tmux selectp -T one
tmux selectp -T two
wait
for flag in -E ''; do
    tmux wait $flag @never \; display -p released &
    eventually waiting $flag -l @never
    tmux wait $flag -w "$(tmux wait $flag -l @never)" @never
    wait
done

# A monitor's first value fires nothing, and no event says that it was read: so change until one is seen.
tmux set -g @log '' \; set-hook -B '@all:%0:#{@n}' 'set -gF @log "#{hook} #{hook_pane} #{e|>:#{hook_value},#{hook_last}}"'
tmux set-hook -T -B '@false::#{?#{e|m:#{@n},2},0,}' 'set -g @wrong 1'
changed() { tmux set -gF @n '#{e|+:#{?@n,#{@n},0},1}' && holds '' @log; }
tmux set -g @n 0
eventually changed
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
display -p '#{@log}|#{@wrong}'
show-hooks -B
show-hooks -BF '#{option_name} #{hook_monitor_target} #{hook_monitor_format}' @all
set-hook -u -B @all \; show-hooks -B \; show-hooks
set-hook -B '@x:zz:#W'
set-hook -B 'x::#W'
set-hook
set-hook -E x
set-hook -E @x y
wait -E zz
wait -E -w zz @x
END
