# Which files a new server reads, and what it takes from its first client.
mkdir -p "$HOME/.config/tmux" xdg/tmux
echo 'set -ga @order 1' >"$HOME/.tmux.conf"
echo 'set -ga @order 2' >xdg/tmux/tmux.conf
cat >"$HOME/.config/tmux/tmux.conf" <<'END'
set -ga @order 3
set -g nonsense 1
set -g base-index 5
if 'test "$FIRST" = yes' 'set -g @tested yes'
run 'tmux set -g @called "$TERM"'
END
XDG_CONFIG_HOME=$PWD/xdg FIRST=yes EDITOR=/opt/nvim TERM=vt100 tmux new -d cat
t display -p '#{@order} #I #{@tested} #{@called} #{mode-keys} #{status-keys} #{editor}'
FIRST=no t showenv -g FIRST
tmux display -p '#{config_files}' | sed "s|$PWD|.|; s|$HOME|~|g"
echo 'set -g @own 1' >own.conf
echo 'new -d -s made cat' >more.conf
t -L other -f own.conf -f more.conf start \; display -p '#{@own}#{@order} #S'
t -L other kill-server
t -f more.conf ls -F '#S'
