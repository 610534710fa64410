# How terminal-bench and harbor drive a shell. Its start-up files are the system's, which reset PATH.
t new-session -x 160 -y 40 -d -s agent \; set-option -t agent history-limit 50000 \; pipe-pane -t agent "cat > $PWD/agent.log"
run() {
    tmux send-keys -t agent "$1; tmux wait -S done" Enter
    t wait done
}
run 'command -v tmux >which'
cat which
run 'seq -f "line %g" 100'
eventually shows agent '^line 100'
tmux capture-pane -p -S - -t agent | grep -c '^line [0-9]'
printf 'echo %03000d | wc -c | tr -d " " >count; tmux wait -S pasted\n' 0 >long
t load-buffer -b input long \; paste-buffer -d -b input -t agent \; wait pasted
cat count
eventually grep -q 'line 100' agent.log
t has-session -t agent
