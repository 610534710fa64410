# resize-pane -T, and what a respawn leaves of the screen.
start -x 20 -y 6 'seq 12; printf "\033[3Hhere"; cat'
eventually shows : here
t resizep -T \; display -p '#{cursor_x},#{cursor_y} #{history_size}'
screen : -S -
t respawnp -k 'printf "\033[?1049h\033[?1h\033[?1000h\033[2;4r\033[31mfull"; cat'
eventually shows : full
t respawnp -k 'printf plain; cat'
eventually shows : plain
t display -p '#{alternate_on} #{keypad_cursor_flag} #{mouse_any_flag} #{scroll_region_lower} #{history_size}'
screen : -S - -e
