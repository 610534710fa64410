# What a program's output does to its title, its window's name and its window's flags.
tmux new -d -s s 'stty -echo; tmux wait -S ready; exec cat' \; wait ready
say() { tmux send -t s:0 -l "$(printf "$1")" \; send -t s:0 Enter; }
say '\033]2;a title\007\033kignored\033\\one'
eventually shows s:0 one
eventually holds s '#{==:#W,cat}'
t display -p '#T|#W'
tmux set allow-rename on \; set allow-set-title off
say '\033]2;no\007\033kchosen\033\\two'
eventually shows s:0 two
t display -p '#T|#W|#{automatic-rename}'
t set automatic-rename-format 'auto-#P' \; set automatic-rename on
eventually holds s '#{==:#W,auto-0}'

tmux neww -n other cat \; set-hook -g alert-bell 'wait -S bell' \; set-hook -g alert-silence 'wait -S silence'
say '\007'
t wait bell \; lsw -F '#I#{window_raw_flags}'
t set -t s:0 monitor-activity on \; set -t s:0 monitor-silence 1
say 'three'
t wait silence \; lsw -F '#I#{window_raw_flags}' \; display -p '#{session_alerts}'
t set -t s:0 monitor-activity off \; set -t s:0 monitor-silence 0 \; next -a \; lsw -F '#I#{window_raw_flags}'
t next -a
