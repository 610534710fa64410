# Control mode: the blocks that answer commands, errors, and the ways in which a client ends.
start -s main -n first
converse -C attach <<'END'
list-windows -F '#I #W'
display -p one ; display -p two
display -p one ; has -t zz ; display -p never
zz
has -z
display -p 'open
display -p {
# a comment
display -p "tab\there é \e"
if -F 1 'display -p yes' ; display -p after
if true 'display -p yes' ; display -p after
if false 'display -p yes'
run 'echo from the shell; exit 3' ; display -p after
run -C 'display -p inner'
display hello
set-buffer -b b "two\nlines\n" ; show-buffer -b b
save-buffer -b b saved
load-buffer -b c saved
capture-pane -p -E 1
! printf 'display -p sourced\nhas -t zz\n' >good; printf 'zz\n' >bad
source-file good
source-file bad
source-file missing
set-hook -g after-list-buffers 'display -p hooked' ; list-buffers -F '#{buffer_name}'
set-hook -g window-renamed 'display -p renamed' ; rename-window second
list-clients -F '#{client_name} #{client_control_mode} #{client_flags} [#{client_width}x#{client_height}] #{client_tty}'
list-clients
. wait-for go\ndisplay -p woken\n
? ^%end
! tmux wait-for -S go
. if -b 'tmux wait background' 'display -p later'\n
. wait -S background\n
? ^later
bind -n F5 'display -p key'
send-keys -K F5
FOO=bar
show-environment -g FOO
detach-client
END
echo '# without a session'
converse -C list-sessions -F '#S' </dev/null
converse -C attach -t zz </dev/null
converse -C zz </dev/null
echo '# at the end of input'
echo 'display -p last' | tmux -C attach | grep -e ^last -e ^%exit
echo '# a new session, which ends'
converse -C new-session -s own -n w <<'END'
kill-session -t own
END
echo '# in a terminal'
converse -CC attach <<'END'
display -p 'one' ; zz
list-clients -F '#{client_name} #{client_tty} #{client_flags}'
. detach-client\n
END
echo '# wait-exit'
converse -C attach -f wait-exit <<'END'
detach-client
END
echo '# from outside'
converse -C attach <<'END'
! tmux detach-client -s main
END
converse -C attach <<'END' | grep -v %sessions-changed
! tmux kill-server
END
