# Every variable whose value does not depend on the machine or the time, and the default listings.
start -s a -x 60 -y 20
tmux neww -d -n two \; neww -n three \; splitw -h \; selectp -m \; resizep -Z \; new -d -s b -t a \; setb -b x hi \; setb top
steady() {
    grep -Ev '^(history_.*bytes|host.*|pane_(pid|title|tty|.*_path)|pid|session_(activity|created|path)|socket_path)=' |
        grep -Ev '^(start_time|uid|user|window_activity|buffer_created|sixel_support|session_last_attached)='
}
eventually holds a:2 '#{==:#{pane_current_command},cat}'
tmux display -a -t a:2 | steady
tmux neww -t a:5 "printf '\033[?1049h\033[?1002h\033[?1006h\033[4h\033[?1h\033=\033[?25l\033[?7l\033[3;9r\033[4 q\
\033]7;file:///x\033\\\\\033]12;#a0b0c0\007\033]2;title\007\033[2;3Hab\033[D'; exec cat"
eventually shows a:5 ab
eventually holds a:5 '#{==:#{pane_current_command},cat}'
tmux set -p -t a:5 window-style fg=red,bg=#102030
tmux display -a -t a:5 | steady | grep -Ev '^(window|session|buffer|tree|client)'
t display -p -t a:5 '#T'
tmux ls | sed 's/created [^)]*/created/'
t lsw -t a
t lsw -a
for flags in -ta:2 -sta -a; do tmux lsp $flags | sed 's/[0-9]* bytes/N bytes/'; done
t ls -F '#{line} #{session_format}#{window_format}#{pane_format} #D [#{session_last_attached}]'
t lsw -a -F '#{line} #{session_format}#{window_format}#{pane_format} #F #{window_stack_index}'
t lsp -a -F '#{line} #S:#I.#P' -f '#{==:#{window_name},three}'
t lsp -t zz
