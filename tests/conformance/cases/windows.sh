# Indexes, links, moves and renumbering.
list() { tmux list-windows -a -F '#S:#I #{window_id} #W #{window_raw_flags}' | paste -s -d '|' -; }
start -s a -n zero
t neww -d -n one -P
t neww -t a:5 -n five -P
t neww -t a:5
t neww -k -t a:5 -n again -P
t neww -a -t a:0 -n after -P
t neww -b -t a:0 -n before -P
t neww -S -n zero
t neww -t a:1.0
list
t new -d -s b -n only
t linkw -s a:five -t b:
t linkw -s a:again -t b:0
t linkw -d -s a:again -t b:3
t linkw -s a:again -t b:3
t unlinkw -t b:0
t movew -s a:one -t b:0 -k
t swapw -d -s a:0 -t b:3
list
t movew -r -t a
t last -t a
t prev -t a
t next -t a
t selectw -T -t 'a:{start}'
t renamew -t a:+ 'tab	and\slash'
list
t set -g renumber-windows on \; set -g base-index 1
t killw -t a:^
list
t killw -a -t a:2
t next -t a
t last -t a
t movew -s a: -t b:9
list

# Selecting another session's window makes that session the default target, unless the window was its current one.
tmux new -d -s far \; neww \; new -d -s near
t selectw -t 'far:{end}' \; display -p '#S'
t selectw -t 'far:{start}' \; display -p '#S'
t selectw -T -t 'far:{start}' \; display -p '#S'
