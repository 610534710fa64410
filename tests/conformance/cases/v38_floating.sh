# Floating and modal panes: making, moving, resizing, stacking, zooming, and going in and out of the layout.
start
set -f
while IFS= read -r row; do
    [ -n "$row" ] || { tmux neww -k -t :0; continue; }
    eval "t $row"
    tmux lsp -F '#D #{pane_width}x#{pane_height}@#{pane_x},#{pane_y} z#{pane_z} #{pane_flags} #{window_modal_pane}' | paste -sd '|' -
done <<'END'
newp
newp -P
newp -d
selectp -t1
selectp -t0
newp -t1 -x20 -y10 -X0 -Y0
newp -x50% -y50% -X50% -Y50%
newp -Bnone -x20 -y10 -X0 -Y0 -R fg=red -S fg=blue \; display -p '#{pane-border-lines} #{pane-border-style} #{pane-active-border-style}'
movep -P back
movep -P forward
movep -z 1
movep -P forward-loop
movep -P forward-loop
lsp -O z -F '#D #{pane_floating_flag}'
newp -x2
newp -X200
newp -xa
newp -B x
newp -L

newp -X5 -Y5
newp
killp
newp -b
newp -f
newp -W 'exit 3'

newp
movep -P top-left
movep -P centre
movep -P bottom-right
movep -P top-left-centre
movep -P bottom-right-centre
movep -P nowhere
movep -X3 -Y4
movep -D
movep -R 2 -U 3
movep -M
movep -L 50
movep -X 50%
movep -t0 -D
resizep -x 20 -y 10
resizep -L 2
resizep -R 2
resizep -U
resizep -D -2
resizep -R -200
resizep -Z
resizep -Z
resizep -Z -t0
newp -A
selectp -t0
selectp -t1
resizep -Z -t0
newp

newp
splitw
splitw -h
splitw -hb
splitw -b

newp -x20 -y6 -X20 -Y8
splitw -f
splitw -fbh -t1
movep -X70 -Y20 \; splitw -hb -Bnone
newp -x20 -y6 -X20 -Y8 \; newp -x10 -y6 -X39 -Y8 \; selectp -L
selectp -R
swapp -D
newp -AO -c / -e A=b -F '#{pane_start_path}' -P -T title -s bg=red -k -m over \; display -p '#F #T'

splitw -h \; newp -Lvl3 \; newp -Lhp30 -Z
newp -M \; display -p '#F'
newp -ICDKO </dev/null \; display -p '#F'

splitw -h \; splitw -h \; breakp -W -s1 -X3 -Y4 -y9
joinp -s1 -t1
newp -t0 \; joinp

newp
killp -t0
newp
selectl tiled
joinp -s0 -t0

splitw -h \; splitw
breakp -W -s1
breakp -W -s1
joinp -s1 -t1
breakp -W -s1 -x20
selectl even-v
rotatew
swapp -s0 -t1
movep -t1 -P bottom-right \; resizew -x40 -y12
resizew -x80 -y24
joinp -s1 -t0

breakp -W
joinp
newp -O
newp -O
selectp -t0
newp
splitw -t0
lastp
resizep -Z -t0
breakp
newp -OL

splitw \; newp
selectl '{"V":2,"L":{"t":"v","w":80,"h":24,"x":0,"y":0,"c":[{"t":"p","w":9,"h":5,"x":-2,"y":3,"i":0,"z":1},{"t":"p","w":80,"h":24,"x":0,"y":0,"i":1},{"t":"p","w":30,"h":7,"x":5,"y":5,"a":true,"i":2,"z":0}]}}'
END

# The order from front to back, also of floating panes that a zoom hides. Titles settle ties.
depths() { t lsp -O z -F '#P=#{pane_z}' \; display -p '#{P/z:#P}' | paste -sd ' ' -; }
tmux neww -k -t :0 \; splitw \; selectp -t0 -T b \; selectp -t1 -T a \; newp -AT c \; newp -T d \; newp -AT e \; newp -T f
for pane in 0 2 3; do
    t resizep -Z -t $pane; depths
    t resizep -Z; depths
done
t resizep -Z -t0; t swapp -U -t3; t display -p '#{window_zoomed_flag}'

# new-pane has the hook of split-window. After -W it is about the current pane, if the new one has gone.
tmux neww -k -t :0 \; splitw \; set-hook -g after-split-window 'display -p "#{hook} #P #{hook_arguments}"'
t splitw -W -t0 true
t newp -d

# While a float that shows over the zoom has the focus, a new float keeps the window zoomed.
tmux set-hook -gu after-split-window \; neww -t :7 \; splitw \; newp -A \; resizep -Z -t :7.0
t newp -d \; lsp -F '#P #{pane_flags}'
t newp \; lsp -F '#P #{pane_flags}'

# So does a split of a pane that is on show.
tmux neww -t :8 \; splitw \; newp -A \; resizep -Z -t :8.0
t breakp -W
t splitw -d -t :8.0 \; display -p '#F'
t selectp -t :8.0 \; splitw -d -t :8.3 \; display -p '#F'

# A resize brings back a float that is wholly above the window.
tmux neww -t :9 \; newp
t movep -U 9 \; resizew -x 90 \; display -p '#{pane_y}'
t movep -U 1 \; resizew -x 91 \; display -p '#{pane_y}'

# A float that the zoom hides does not count as floating.
tmux neww -t :10 \; splitw \; newp \; resizep -Z -t :10.0
t breakp -W -s :10.2

# A layout string forgets where its tiled panes once floated; a preset does not.
tmux neww -t :11 \; newp -Y 12 \; joinp -s :11.1 -t :11.1 \; selectl tiled
t breakp -W -s :11.1 \; display -p -t :11.1 '#{pane_x},#{pane_y}'
tmux neww -t :12 \; newp -Y 12 \; joinp -s :12.1 -t :12.1
tmux selectl "$(tmux display -p '#{window_layout}')"
t breakp -W -s :12.1 \; display -p -t :12.1 '#{pane_x},#{pane_y}'

# A float without a border may end at the window's edge.
tmux neww -t :13 \; newp
t newp -B none -x 72 -y 20 \; display -p '#{pane_x},#{pane_y}'

# break-pane leaves room for the window's border, whatever the pane's own is.
tmux neww -t :14 \; newp -B none \; joinp -s :14.1 -t :14.1
t breakp -W -x 50% -Y 50% -s :14.1 \; display -p -t :14.1 '#{pane_y} #{pane_width}'

# A rotation leaves each pane's turn from front to back, so that tiled panes come between floating ones.
tmux neww -k -t :0 \; selectw -t :0 \; splitw -d \; newp -d \; newp -d
for row in rotatew 'movep -t2 -P backward' 'movep -t3 -P forward' 'swapp -s0 -t2' 'newp -d' 'rotatew -D' \
    'movep -t2 -P backward-loop' 'movep -t4 -P back' 'joinp -b -s0 -t1' 'resizep -Z -t3' 'resizep -Z'; do
    t $row \; lsp -F '#D#{pane_flags}=#{pane_z}' | paste -sd ' ' -
done
t resizep -Z -t3 \; newp -A \; resizep -Z \; lsp -F '#D#{pane_flags}=#{pane_z}' | paste -sd ' ' -
