# capture-pane's labels and hyperlinks, and the variables of what a program has printed.
cat >show <<'END'
printf 'old\n\033]133;A\a$ \n\033]133;C\aé\n\033]8;;http://a\al\033]8;;\a \033]8;;http://b\am\033]8;;\a\n%060d\n' 1
printf '\033[38;2;1;1;1mx\033[m\ta\n\033]9;4;1;50\a\033[?2004h\033[?1h\033[?1000h\033[?1006h\033[?1004hend'
END
start -x 50 -y 7 'sh show; cat'
eventually shows '' end
for flags in -L -F -H -LF -LJ -HL -Le; do t capturep -p $flags -S -; done
t capturep -pL -S 2 -E 1
tmux capturep -pI -S -1 -E 0 | sed 's/^[1-9][0-9]*/TIME/'
t display -p '#{pane_private_modes} #{pane_pb_state}#{pane_pb_progress} #{bracket_paste_flag} #{pane_command_running}'
t display -p '#{?pane_output_generation,1}#{?pane_last_output_time,1}#{?pane_last_prompt_time,1}#{?pane_command_start_time,1}'
tmux neww 'sh show; printf "\033]133;D\a\033[?1049hother"; cat'
eventually shows '' other
for flags in -F -H -LJ -Ie; do t capturep -pa $flags; done
t display -p '#{?pane_command_end_time,1}'
counts='#{history_added} #{history_collected} #{history_generation} #{history_size}'
tmux set -g history-limit 20 \; neww 'seq 60; echo end; cat'
eventually shows '' end
t display -p "$counts"
t clearhist \; display -p "$counts"
