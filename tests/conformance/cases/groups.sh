# Sessions of a group share windows, but each has its own current one.
list() { tmux list-windows -a -F '#S(#{session_group}):#I #{window_id}#{window_raw_flags}' | paste -s -d '|' -; }
start -s a \; neww \; neww
t new -d -t a -P
t new -d -t a -n name
t new -d -t fresh -P
t new -d -t fresh -s other -P
list
t neww -t a-1
t killw -t a:2
t linkw -s a:0 -t a-1:7
t swapw -s a:0 -t a-1:1
t unlinkw -t a:0
t linkw -s other:0 -t a:7
list
t kill-session -t a
t ls -F '#S #{session_group} #{session_group_size} #{session_group_list}'
t killw -t other:0
list
