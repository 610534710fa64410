# A program that asks for a colour is told its own, else the one from the pane's options.
cat >ask <<'SCRIPT'
stty raw -echo
while IFS= read -r -d ';' query; do
    printf "${query//,/;}\033[5n"
    IFS= read -r -d n answer
    [[ $answer == *'[0' ]] || read -r -d n _
    printf '%q\n' "$answer" >answer
    tmux wait -S answered
done
SCRIPT
ask() {
    tmux send-keys -l "$1; " \; wait answered
    cat answer
}
start 'bash ask'
eventually holds 0 '#{==:#{pane_current_command},bash}'
tmux set window-style 'bg=white,fg=#102030' \; set -p 'pane-colours[2]' colour100 \; set cursor-colour blue
ask '\033]10,?\007\033]11,?\033\\\033]12,?\007\033]4,2,?\007'
ask '\033[?996n'
tmux set window-active-style bg=green
ask '\033]11,?\007\033]11,?\007\033]11,#ffeedd\007\033]11,?\007'
tmux set -g @paper '#fafafa' \; set window-active-style 'fg=#{?pane_active,red,blue},bg=#{@paper}'
ask '\033]10,?\007\033]11,?\007\033[?996n'
t display -p '#{pane_fg} #{pane_bg}'
