# capture-pane's flags and ranges, and clear-history.
cat >show <<'SCRIPT'
printf '1\n2\n3  \n\033[1;31mred\033[m\tback\\slash\n123456789012345678901234\n\033(0lqk\033(B.\n$ '
read -r _
printf '\033[?1049h\033[Halternate\033[3;1'
exec cat
SCRIPT
start -x 20 -y 5 'stty -echo; sh show'
eventually shows 0 '^\$'
for flags in '' '-S -' '-S -1 -E 1' '-S 3 -E 1' '-S -100 -E -50' '-S 100' '-E -1' '-S x -E y' '-S 1 -E 99999' \
    '-S -#{history_size} -E -' '-J -S -' '-J -E 1' '-N -S -' '-NT -S -' '-e' '-eC' '-C' -M -a -aq -P; do
    # shellcheck disable=SC2086
    t capture-pane -p $flags
done

t capture-pane \; capture-pane -b named -S -1 -E 0 \; list-buffers
t show-buffer -b named

tmux send-keys Enter
eventually shows 0 alternate
t capture-pane -p -S -
t capture-pane -p -a -S -
t capture-pane -p -PC

t clear-history \; display -p '#{history_size}' \; capture-pane -p -S - \; capture-pane -pa
t capture-pane -p -t nowhere
t clear-history -t nowhere
