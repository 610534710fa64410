# The order in which a killed session's windows close depends on how they came and went.
start -s keep \; set-hook -g window-unlinked 'set -agF @closed " #{hook_window}"' \; set -g @closed ''
windows='neww -d -t a: ; neww -d -t a: ; neww -d -t a: ; neww -d -t a: ; neww -d -t a: ; neww -d -t a: ; neww -d -t a:'
for change in has 'killw -t a:3 ; killw -t a:0 ; neww -t a:20 ; neww -t a:15' 'neww -a -t a:1 ; neww -b -t a:0 ; neww -k -t a:5' \
    'movew -s a:1 -t a:30 ; movew -r -t a ; killw -t a:5'; do
    tmux new -d -s a \; $windows \; $change
    t set -g @closed '' \; kill-session -t a
    tmux show -gv @closed
done
