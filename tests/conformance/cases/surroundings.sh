# What configurations and scripts find around the commands: paths as given, their own client, and their own pane.
mkdir sub
printf '%s\n' 'set -gF @file "#{current_file}"' 'kill-window' 'new -s api -n code cat ; neww -n logs cat' \
    'new -s web -n code cat ; neww -n tests cat' >sub/first.conf
t -f sub/first.conf new -d -s a -n a -c sub cat
t lsw -a -F '#S #W'
t display -p -t a: '#{config_files} #{@file} #{session_path} #{pane_start_path}'
t source /dev/null
t source /dev/null

printf '%s\n' '%if 1' '%hidden V=first' '%elif 0' '%hidden V=second' '%else' '%hidden V=third' '%endif' \
    'A=1 display -p "$V $A"' "bind x 'unknown'" >branches.conf
t source branches.conf

t display -p '#{L:[#{client_flags}|#{client_session}|#{client_key_table}|#{client_termname}|#{client_width}]}#{client_pid}'
sh -c 'echo "client-$$"; exec tmux new -d -s b -P -F "#{client_name}" cat' | uniq | wc -l | tr -d ' '
t new -d -s lost 'tmux wait go; env -u TMUX_PANE tmux display -p "#S" >where; tmux wait -S done; cat' \; new -d -s later cat
t wait -S go \; wait done
cat where
t setenv -g scroll_position outside \; display -p '#{scroll_position}'
t set -g default-command cat \; splitw -I \; display -p '#{pane_start_command}'

tmux lsk -T copy-mode-vi | sed 's/^bind-key *-T copy-mode-vi *\([^ ]*\) .*/unbind -T copy-mode-vi \1/' | tmux source -
t lsk -T copy-mode-vi
t unbind -a -T copy-mode-vi
t lsk -T copy-mode-vi
t unbind -a -n \; lsk -T root

t set -g @hashes 'a##b###c#[bold]d' \; set -g @emoji 'a👍🏽b'
t display -p '#{=5:@hashes}|#{=-4:@hashes}|#{p20:@hashes}|#{w:@hashes}|#{w:@emoji}|#{=/2/...;=3:@hashes}|#{s/^/x/:@hashes}'

# A waiter that was killed still takes the next signal.
tmux wait -S waiting \; wait gone &
tmux wait waiting
kill -KILL $!
wait $! 2>/dev/null
t has
t wait -S gone
tmux wait -S waiting \; wait gone \; show -gv @signal &
tmux wait waiting \; set -g @signal second \; wait -S gone
wait

tmux -v -L logged new -d cat \; kill-server
ls tmux-*.log | sed 's/[0-9]//g' | grep -v out | sort -u
