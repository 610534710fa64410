# Control mode as iTerm2 uses it: on a terminal, with flags glued to their values, lists of commands and tabs in formats.
start -s main -n first
converse -CC attach <<'END' | grep -v -e '^%extended-output' -e '^<CR>$'
phony-command
refresh-client -fpause-after=0,wait-exit
show-window-options -g aggressive-resize
show-option -g -v status
list-sessions -F "\t"
copy-mode -q
display-message -p "#{version}"
show-window-options pane-border-format
show -v -q -t $0 @iterm2_size
show -v -q -t $0 @iterm2_id; refresh-client -C 80,25; show -v -q -t $0 @hidden; show -v -q -t $0 @affinities
set -t $0 @iterm2_id "6C2F"; set -t $0 @affinities "a_302c"; show -v -q -t $0 @affinities
list-sessions -F "#{session_id} #{session_name}"
list-windows -F "#{session_name}\t#{window_id}\t#{window_name}\t#{window_width}\t#{window_height}\t#{window_layout}\t#{window_flags}\t#{?window_active,1,0}\t#{window_visible_layout}\t#{pane-border-status}"
refresh-client -fpause-after=120
capture-pane -peqJ -t "%0" -S -1000; capture-pane -peqJ -a -t "%0" -S -1000; capture-pane -p -P -C -t "%0"
list-panes -t "%0" -F "pane_id=#{pane_id}\talternate_on=#{alternate_on}\talternate_saved_x=#{alternate_saved_x}\tcursor_y=#{cursor_y}\tscroll_region_lower=#{scroll_region_lower}\tpane_tabs=#{pane_tabs}\tcursor_flag=#{cursor_flag}\tinsert_flag=#{insert_flag}\tkeypad_flag=#{keypad_flag}\twrap_flag=#{wrap_flag}\tmouse_any_flag=#{mouse_any_flag}\tpane_key_mode=#{pane_key_mode}"
refresh-client -A '%0:continue'; show-options -v -q -p -t %0 @uservars
refresh-client -r "%0:\033]11;rgb:1111/2222/3333\033\\"; display -p -t %0 "[#{pane_bg}]"
refresh-client -C @0:120x40
new-window -n second -PF '#{window_id}' -c '#{pane_current_path}' cat
refresh-client -C @1:120x40; list-windows -F "#{window_id} #{window_layout} #{window_flags}"
list-panes -t %1 -F '#{pane_id}'; split-window -h -t "%1" cat; list-panes -t %1 -F '#{pane_id}'
send -lt %2 ls; send -t %2 0x20 0xd
resize-pane -L -t "%1" 5; resize-pane -Z -t "%2"
refresh-client -C @1:100x30
select-pane -t "%1"; select-window -t @0
kill-pane -t "%2"
unlink-window -k -t @1
refresh-client -f '!wait-exit'
. detach\n
END
