# run-shell, if-shell and wait-for.
start
mkdir sub
set -f
while IFS= read -r row; do eval "t $row" | sed "s|$PWD|.|"; done <<'END'
run 'echo a; echo b >&2; printf c; exit 3' \; display -p next
run -E 'echo b >&2'
run 'kill $$'
run '(sleep 0.05; echo late) &'
run -d x
run -d 0.01 \; run
run -c "$PWD/sub" pwd \; run pwd
run -C 'display -p "#S"'
run -C zz
setenv own 1 \; run 'echo #S $own $0 $TERM_PROGRAM ${TMUX####*,} [$TMUX_PANE]'
run 'tmux set -g @nested yes' \; show -gv @nested
run -b 'tmux wait go; tmux wait -S gone' \; display -p first \; wait -S go \; wait gone
if 'echo a; exit 1' 'display -p y' 'display -p n' \; display -p next
if 'test #S = 0' 'display -p y'
if false 'display -p y'
if true zz \; display -p next
if -F '#{==:a,a}' 'display -p y' 'display -p n'
if -F 0x 'display -p y' 'display -p n'
if -F '' 'display -p y'
if -b true 'set -g @later 1 ; wait -S later' \; wait later \; show -gv @later
wait -S early \; wait early
wait -U zz
wait -L lock \; wait -U lock \; wait -L lock
END
(tmux wait -L lock \; set -g @second 1 \; wait -U lock \; wait -S done) &
t show -gq @second \; wait -U lock \; wait done \; show -g @second
t set-hook -g session-renamed 'run "echo unseen; exit 1" ; wait -S ran' \; rename a \; wait ran \; display -p '#{pane_in_mode}'
t run -t %0 'echo in the pane' \; display -p -t %0 '#{pane_mode}'
