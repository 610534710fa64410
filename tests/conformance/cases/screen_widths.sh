# Widths of characters in panes and formats, and the options that change them or the longest sequence.
start -x 20 -y 3 'stty -echo -opost; exec sleep 99'
eventually holds 0 '#{==:#{pane_current_command},sleep}'
tty=$(tmux display -p '#{pane_tty}')
count=0
put() {
    count=$((count + 1))
    printf "\\033c$1\\033]7;$count\\007" >"$tty"
    eventually holds 0 "#{==:#{pane_path},$count}"
}
show() {
    put "x$1"
    tmux set @text "$(printf "$1")" \; display -p '#{cursor_x} #{w:@text} [#{p3:@text}]' \; capture-pane -p -E 0
}

for text in '\342\200\215\t' '☝' '🇩🇪🇫🇷' '🏽👍' '🤌🏽' '\302\205' '❤\357\270\217'; do show "$text"; done
for entries in é=2 U+E9=0 U+e9=3 é=2,é=1 éé=2 U+41=2 日=1; do
    t set -s codepoint-widths "$entries"
    show Aé日
done
t set -su codepoint-widths \; set -s variation-selector-always-wide off
show 'é日❤\357\270\217'

for size in 1500000 2097152; do
    t set -s input-buffer-size $size \; set -s set-clipboard on
    { printf '\033]52;c;'; head -c 900000 /dev/zero | base64 | tr -d '\n'; printf '\007'; } >"$tty"
    put ''
    t list-buffers -F '#{buffer_size}'
done

# Overwriting what is left of a tab, and a buffer that ends in a row that wraps.
put '\033[?7l\t\r\033[1K\033]8;;http://a\007   \033]8;;\007'
tmux capture-pane -p -eN -E 0 | tr '\033 ' E_
put 123456789012345678901
t capture-pane -J -E 0 \; list-buffers -F '#{buffer_size}'
