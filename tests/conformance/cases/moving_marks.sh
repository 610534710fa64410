# A mark is dormant while its window is elsewhere, and wakes when it comes back the way it left.
start -s a \; neww -d \; neww -d \; new -d -s b \; neww -d -t b:
after() {
    echo "$*: $(tmux "$@" \; lsp -a -f '#{pane_marked}' -F '#S:#I.#D' | xargs)"
}
after selectp -m -t a:0
after swapw -s a:0 -t b:0
after swapw -s b:0 -t a:1
after swapw -s a:0 -t a:1
after swapw -s a:0 -t a:1
after movew -s a:1 -t b:7
after movew -s b:7 -t a:1
after linkw -s a:1 -t b:7
after linkw -s b:7 -t a:8
after unlinkw -t a:8
after selectp -m -t b:0
after swapw -s b:0 -t a:0
after swapw -s b:0 -t a:0
