# Typing into Python's prompt.
tmux new -d -s py -x 50 -y 10 -e PYTHON_BASIC_REPL=1 'python3 -q' \; set remain-on-exit on \; set remain-on-exit-format ''
enter() {
    row=$(tmux display -p -t py '#{cursor_y}')
    tmux send -t py -l "$1" \; send -t py Enter
    eventually holds py "#{&&:#{==:#{cursor_x},4},#{!=:#{cursor_y},$row}}"
}
eventually shows py '^>>>'
enter 'def double(n):'
enter '    return n * 2'
enter ''
enter 'print(double(21), double("é界"))'
screen py
tmux send -t py 'raise SystemExit(5)' Enter
eventually holds py '#{pane_dead_status}'
t display -p -t py '#{pane_dead_status}'
