# How OpenHands drives a shell: a private server, a marked prompt, and polling.
oh() { tmux -L openhands "$@"; }
t -L openhands new-session -P -F '#{session_id}' -s openhands-1 -d -c "$PWD" -x 256 -y 200
for pair in 'A 1' 'B two'; do
    oh set-environment -t '$0' $pair
done
oh set-option -t '$0' history-limit 10000
t -L openhands new-window -d -P -c "$PWD" -F '#{window_id}' -n terminal -t '$0:' /bin/bash
oh kill-window -t '$0:0'
prompts() { [ "$(oh capture-pane -t %1 -J -p -S - | grep -c '^###END [0-9]')" = "$1" ]; }
oh send-keys -t %1 'export PROMPT_COMMAND='\''PS1="###END $?\n"'\''; export PS2=""' Enter
eventually prompts 1
oh send-keys -t %1 C-l
eventually eval '! oh capture-pane -t %1 -p | grep -q PROMPT_COMMAND'
oh clear-history -t %1
oh send-keys -t %1 'echo $A $B; printf "%0300d\n" 0; (exit 4)' \; send-keys -t %1 Enter
eventually prompts 2
oh capture-pane -t %1 -J -p -S - | grep .
