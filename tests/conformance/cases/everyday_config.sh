# A theme built from user options, a plugin that rewrites the status line, and saving and restoring a layout.
cat >module.conf <<'END'
set -ogqF "@status_${MODULE}" "#[fg=#{@${MODULE}_colour}]<"
set -ag "@status_${MODULE}" "#{E:@${MODULE}_text}>"
END
cat >theme.conf <<'END'
set -ogq @green "#a6e3a1"
%hidden MODULE=session
set -ogq @session_colour "#{?pane_in_mode,red,#{E:@green}}"
set -ogq @session_text " #S #{=/3/…:window_name}"
source -F "#{d:current_file}/module.conf"
%if "#{==:#{@shape},rounded}"
set -gF window-status-format "#[bg=#{@green}](##I##{?window_zoomed_flag, Z,})"
%else
set -g window-status-format plain
%endif
set -g status-right '#{battery} #{E:@status_session}'
in_editor="ps -o comm= -t '#{pane_tty}' \
    | grep -iqE '^(\\S+\\/)?n?vim?$'"
bind -n 'C-\' if-shell "$in_editor" 'send-keys C-\\' 'select-pane -l'
run 'cut -c3- theme.conf | sed -n "/^plugin/,\$p" | sh'
# plugin() { tmux set -g status-right "$(tmux show -gqv status-right | sed 's/#{battery}/90%/')"; }
# plugin
END
start -s main -n editor -x 100 -y 30
t set -g @shape rounded \; source theme.conf
t show -g @status_session \; show -g status-right \; show -g window-status-format
t display -p '#{E:status-right} #{E:window-status-format}'
t list-keys -T root 'C-\'

tmux splitw -h -l 30% \; splitw -v -l 5
layout=$(tmux display -p '#{window_layout}')
t new -d -s restored.copy -x 80 -y 24
t splitw -t restored_copy: \; resizep -t restored_copy: -U 999 \; splitw -t restored_copy:
t selectl -t restored_copy: "$layout"
t lsp -a -F '#S	#I	:#F	#P	#{pane_left},#{pane_top} #{pane_width}x#{pane_height}'
