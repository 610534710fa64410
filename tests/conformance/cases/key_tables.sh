# Default bindings, and binding, unbinding and listing keys.
start
for table in copy-mode copy-mode-vi prefix root; do tmux lsk -T $table | cksum; done
tmux lsk | cksum
tmux lsk -N | cut -c1-12 | cksum
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
bind zz ls
bind a zz
bind -N note -T t a ls \; bind -rT t b ls \; bind -T t -N n2 b \; lsk -T t \; lsk -N -T t \; lsk -T t a \; lsk -1N -P X -T t
bind -T t '\;' display 'a b' '\;' lsp \; bind -T t '"' 'ls; lsw' \; lsk -T t
bind -n -N rooted F5 ls \; bind -N prefixed F5 ls \; lsk -N F5
lsk -T zz
lsk -T t z
lsk zz
lsk c
lsk -1 c
unbind -T zz a
unbind -qT zz a
unbind zz
unbind
unbind -a x
unbind -aT zz
unbind c \; lsk c
unbind -aT t \; lsk -T t
END
set --
for key in S-a M-a C-a M-S-a C-M-a é z Tab Any User10 User2 KP0 'KP*' Up F12 F1 BSpace WheelUpPane MouseDown1Border \
    MouseDown1Pane MouseDown11Pane MouseDown2Pane MouseUp1Pane MouseDragEnd1Pane MouseDrag1Status ^b 'C-?'; do
    set -- "$@" bind -T k "$key" ls \;
done
tmux "$@" lsk -T k
