# Control mode: what a client is told when the server is killed.
start -s main
converse -C attach <<'END'
! tmux kill-server
END
