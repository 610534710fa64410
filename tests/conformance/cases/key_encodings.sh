# Every kind of key name: how list-keys prints it, and what a program gets for it in each keyboard mode.
set -f
keys='a A C-a C-A ^a ^A M-a S-a M-S-a C-S-a C-M-a m-c-X Enter Tab BTab S-Tab C-Tab M-Tab C-BTab Escape C-Escape M-Escape
Space C-Space S-Space M-Space BSpace C-BSpace M-BSpace S-BSpace C-Enter S-Enter M-Enter C-i C-[ C-@ C-] C-^ C-_ C-/ C-? C--
C-1 C-2 C-3 C-7 C-8 C-9 C-! C-# C-( C-= C-, C-< C-: C-` C-{ C-~ M-C-1 é M-é C-é 0x41 0xd 0xe9 0x20ac 0x 0xzz 0X41 0x41z
M-0x41 0xd800 ^ ^^ ^ab ^Up ^M-a C-^a C- - C-C-a X-a Up down C-Left M-Right C-M-S-Up Home End C-Home IC Insert DC Delete
NPage PgDn PageUp S-DC F1 F4 S-F1 F5 C-F5 F12 F13 KP/ KP* KP- KP+ KP. KP0 KP7 KPEnter M-KP7 None Any C-Any User0 user5
User999 User1000 MouseDown1Pane mousedragend1border C-WheelUpStatus TripleClick11StatusDefault MouseDown4Pane
MouseDown1ScrollbarSlider FocusIn ab'

start
for key in $keys '[SOH]' '[nul]' '[ESC]'; do
    printf '%s: ' "$key"
    tmux bind -T probe -- "$key" clock-mode \; list-keys -T probe \; unbind -a -T probe 2>&1
done

# sent MODES: sets the modes in a new pane, sends each key, and prints what arrived.
sent() {
    rm -f got
    pane=$(tmux new-window -P -F '#{pane_id}' "stty raw -echo; printf '$1ready'; exec cat >got")
    eventually shows "$pane" ready
    # shellcheck disable=SC2046
    tmux send-keys -t "$pane" -- $(printf '%s § ' $keys) the-end
    eventually grep -qs the-end got
    echo "== $1"
    LC_ALL=C cat -v got | tr '\n' '$' | sed 's/M-BM-./ /g'
    echo
}

sent ''
sent '\033[?1h\033='
sent '\033[>4;2m'
tmux set -s extended-keys on
sent '\033[>4;1m'
sent '\033[>4;2m'
tmux set -s extended-keys always \; set -s extended-keys-format csi-u
sent ''
sent '\033[>4;2m'
