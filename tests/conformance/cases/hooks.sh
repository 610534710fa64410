# Hooks: how they are set and shown, when they run, and what they know.
start
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
set-hook -g zz ls
set-hook -g session-created zz
set-hook -g session-created
set-hook -g session-created 'ls; lsp' \; set-hook -ga session-created lsw \; show-hooks -g session-created \; show -gv session-created
set-hook -g 'session-created[7]' 'send -l -t a -N 2 -- -x; neww -e a -d -e b -dd -n ""' \; show-hooks -g session-created
set-hook -g session-created '' \; show-hooks -g session-created
set-hook -g @h 'display -p "#{hook}"' \; set-hook -R @h \; display -p after
set-hook -R zz
set-hook after-list-buffers 'display -p "#{hook}|#{hook_arguments}|#{hook_flag_F}|#{hook_flag_F_0}" ; lsb' \; lsb -Fa \; display -p after
show-hooks \; show \; set-hook -R after-list-buffers \; set-hook -u after-list-buffers
set-hook -g after-new-window 'display -p "new #I #{hook_flag_d} #{hook_argument_0}"' \; neww -d cat \; display -p '#I'
set-hook -g command-error 'display -p "#{hook}|#{hook_arguments}"' \; has -t zz \; display -p never
zz
set-hook -gu command-error \; set-hook -gu after-new-window
END
for hook in session-created session-closed session-renamed window-linked window-renamed pane-exited; do
    tmux set-hook -g $hook \
        'set -gaF @log "#{hook} #{hook_session_name} #{hook_window} #{hook_window_name} #{hook_pane};"'
done
t new -d -s b -n w \; rename -t b c \; renamew -t c x \; display -p 'not yet: #{@log}'
tmux kill-session -t c \; neww -n short true
eventually holds %0 '#{m:*pane-exited*,#{@log}}'
tmux show -gv @log | tr ';' '\n'
t set-hook -g window-renamed 'renamew "#W+"' \; renamew -t :0 once
t display -p -t :0 '#W'
t set-hook -g session-renamed 'run "tmux wait -S renamed"' \; rename d \; wait renamed
