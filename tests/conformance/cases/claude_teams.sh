# How Claude Code lays out a team: a pane for each member, made running cat and then respawned.
t new-session -d -s swarm -n view -x 200 -y 50 -P -F '#{pane_id}' -- cat
for member in red blue green; do
    pane=$(tmux split-window -d -t %0 -h -l 70% -P -F '#{pane_id}' -- cat)
    t set-option -p -t "$pane" window-style "bg=default,fg=$member"
    t set-option -p -t "$pane" pane-border-format "#[fg=$member,bold] #{pane_title} #[default]"
    t select-pane -t "$pane" -T "$member"
    t set-option -p -t "$pane" remain-on-exit failed
    t select-layout -t swarm:view main-vertical
    t resize-pane -t %0 -x 30%
done
t set-option -w -t swarm:view pane-border-status top
format='#D #T #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top} #{pane_active} #{pane_dead_status}'
t list-panes -t swarm:view -F "$format"
t respawn-pane -k -t %1 -- 'echo "$TMUX_PANE $TERM_PROGRAM"; cat'
t respawn-pane -k -t %2 -- 'exit 2'
t respawn-pane -k -t %3 -- true
eventually shows %1 tmux
eventually holds %2 '#{pane_dead_status}'
eventually holds %0 '#{==:#{window_panes},3}'
screen %1
t list-panes -t swarm:view -F "$format"
t kill-pane -t %2
