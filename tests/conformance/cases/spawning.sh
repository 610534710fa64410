# What a pane runs, where, and with which environment.
mkdir sub
FIRST=1 tmux new -d -s a -e IN_SESSION=2 cat \; set -g automatic-rename off \; set -g remain-on-exit on
report='env | grep -E "^(FIRST|SECOND|IN_SESSION|GIVEN|TERM|TERM_PROGRAM.*|TMUX_PANE|COLORTERM)=" | sort; pwd'
SECOND=1 tmux neww -c sub -e GIVEN=3 "{ $report; echo \$TMUX | sed 's/,[0-9]*,/,PID,/'; } >$PWD/out; tmux wait -S done"
tmux wait done
cat out
PATH=$PATH:/later tmux neww -c /missing "{ echo \${PATH##*:}; pwd; } >$PWD/out; tmux wait -S done"
tmux wait done
cat out
format='#W|#{pane_start_command}|#{pane_start_path}'
t neww -P -F "$format"
t neww -P -F "$format" -c sub 'exec  /bin/sleep 100'
t neww -P -F "$format" sh -c 'printf "[%s]" "$@" >args; tmux wait -S done' sh 'a b' '$HOME' '#S'
tmux wait done
cat args; echo
t neww -n missing no-such-program argument
eventually holds missing '#{pane_dead}'
t display -p -t missing '#{pane_dead_status}'
t set -g default-command 'cat -v' \; neww -P -F "$format"
t splitw -P -F '#{pane_pid} #{pane_dead}' ''
printf 'one\ntwo\n' | tmux splitw -I
screen :
