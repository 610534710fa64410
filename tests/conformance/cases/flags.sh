# Flags and commands that scripts seldom use.
start -s main -n first
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
new -d -s other -P -F '' \; neww -d -P -F '' \; splitw -d -P -F '' \; breakp -d -P -F '' \; kill-session -t other
setb text \; saveb 'saved-#S'
loadb -b copy 'saved-#{session_name}' \; run 'cat saved-main'
set -g status-style '' \; set -ga status-style bold \; show -g status-style
set-hook -R remain-on-exit
selectp -P bg=red \; selectp -g \; show -p
selectp -T 'é#S' \; display -p '#T'
resizew -x 0
resizew -x 50 \; resizew -A \; display -p '#{window_width}'
resizep -x 200%
resizep -U abc
findw zzz \; display -p '#{pane_mode}' \; copy-mode -q
clock-mode \; display -p '#{pane_mode}' \; send -X cancel
copy-mode -q \; clearhist -H
displayp
popup
confirm ls
lock \; locks \; lockc
showphist -T search \; clearphist -T zz
send -M
splitw -dZ -P -F '#{pane_top} #{pane_height}' \; resizep -Z \; lsp -F '#{pane_top} #{pane_height}' \; killp -a
send -N 0 a
setb -n new \; lsb
capturep -b '' -E 1
lscm neww
bind -r -N note c \; lsk -T prefix c \; lsk -N c
setenv -hF H '#S' \; showenv -h \; display -p '#{H}'
run -E 'echo e >&2' \; run -c / pwd \; run -C -d 0.01 'display -p later'
run -d x ls
set -s buffer-limit 1 \; setb 1 \; setb 2 \; lsb -F '#{buffer_sample}'
set-hook -g window-layout-changed 'set -ga @changes .' \; splitw \; selectl -E \; selectl tiled \; selectl -o
show -gv @changes
END
