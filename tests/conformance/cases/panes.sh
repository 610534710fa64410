# Splitting, joining, breaking, swapping, marking and zooming.
list() { tmux list-panes -s -F '#I.#P #D #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}#{?pane_active,*,}' | paste -s -d '|' -; }
start
t splitw -h -l 30% -P
t splitw -b -d -P
t splitw -f -l 5 -P
t splitw -p 50 -t %0
t splitw -l 200%
t splitw -l many
list
t selectp -t %0 \; selectp -R \; display -p '#D' \; selectp -U \; display -p '#D' \; lastp \; display -p '#D'
t swapp -s %0 -t %1
t rotatew -D
t resizep -t %2 -x 50 -y 4
t resizep -t %4 -U 2
t resizep 0
list
t resizep -Z -t %2 \; display -p '#{window_flags} #{window_layout} #{window_visible_layout}'
t selectp -Z -t %3 \; display -p '#{window_flags} #D #{pane_width}'
t breakp -s %2 -n broken -P
t selectp -m -t %0
t joinp -h -b -t %2
t joinp -s %2 -t %2
t display -p -t '~' '#D'
list
t selectp -T 'my #{pane_id}' -t %1 \; display -p -t %1 '#T'
t killp -a -t %1
t lastp -t %1
list
t resizew -t %1 -x 2 -y 2 \; splitw -t %1
