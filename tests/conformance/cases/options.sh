# Options: defaults, scopes, inheritance, types, arrays and how values are printed.
tmux new -d cat
for scope in -s -g -gw -gH -gwH; do
    tmux show $scope | grep -Ev '^(default-shell|default-terminal|editor|lock-command) ' | cksum
done
tmux show -pAH | cut -d' ' -f1
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
set -g zz 1
set -g status- 1
set -gq status- 1
set -g base-i 1 \; show -g base-i
set -g @a
set -g status-left
set -g base-index x
set -g base-index -1
set -g base-index 99999999999
set -g mouse maybe
set -g status ON
set -g prefix zz
set -g status-bg zz
set -g status-style zz
set -g default-size 3
set -g default-shell /zz
set -g 'status[1]' x
set -g 'status-format[a]' x
set -g '@a[1]' x
set -g 'pane-colours[1]' zz
set -go status on
set -goq status on
set -t zz status on
set -w -t zz @a on
set -p -t zz @a on
set -t zz mode-keys vi
set -w -t 0:nothing @a on
set -p -t 0:0.9 @a on
set -t 0:nothing @partial on \; show @partial \; set -u @partial
set -g -t zz mode-keys vi
set -g prefix ^a \; set -g status-bg '#AABBCC' \; set -g display-panes-color Colour12 \; display -p '#{prefix} #{status-bg} #{display-panes-colour}'
set -p mode-keys vi \; show -w \; show -p \; set -wu mode-keys
set -gp @gp 1 \; show -p \; show -gp @gp \; show -gw @gp
set -gp allow-rename on \; show -p \; show -gw allow-rename
set -s status off \; show \; set -u status
setw @w 1 \; showw \; showw -v @w
set -s @a server \; set -g @b global \; set @b session \; set -w @c window \; set -p @c pane \; display -p '#{@a} #{@b} #{@c}'
show -g @zz
show -gq @zz
show status
show -A status
show -Av status
show -t zz status
show -qt zz status
show -A 'update-environment[1]'
show -g 'update-environment[55]'
show -gv user-keys
show -g user-keys
set -a update-environment FOO \; show update-environment
set 'update-environment[3]' X \; set -a 'update-environment[3]' Y \; set -a update-environment 'A B' \; show update-environment
set -u 'update-environment[3]' \; set 'update-environment[0]' '' \; show update-environment
set update-environment '' \; show update-environment
set update-environment
set -ga terminal-overrides ',xterm*:Tc,a b' \; show -s terminal-overrides
set -gu terminal-overrides \; show -s terminal-overrides
set -g pane-colours red,blue \; show -g pane-colours
set -ga status-style fg=red \; show -g status-style
set -a status-left x \; set -a status-left y \; show status-left
set mouse \; show mouse \; set mouse '' \; show mouse \; set mouse YES \; show mouse
set status \; show status \; set status \; show status
set -g status-justify right \; set -g status-justify \; show -g status-justify
set -gF '@#{session_windows}' '#S' \; show -g @1
set -g default-client-command 'ls -F default' \; show -s default-client-command
set -p @u 1 \; set -w @u 2 \; set -wU @u \; show -pq @u \; show -wq @u
setenv -g '' a
setenv -g a=b c
setenv -gu a b
setenv -gr a b
setenv -g a
setenv -t zz a b
showenv -t zz
showenv zz
setenv a 'x"$`\y' \; setenv -h b 1 \; setenv -r c \; setenv -F d '#S' \; showenv \; showenv -s a \; showenv -s c \; showenv -h \; showenv b
setenv -u a \; showenv a
END
t
for value in '' ' ' a 'a b' '~' '~a' 'a~' '"' 'a"' "a'" "a\"'" 'a$b' 'a$ b' '$1' '${' 'a\b' '\' 'a%' 'a;b' '{' 'a#' é \
    "$(printf 'a\nb\tc\001\033\177\a\r1')" 'a" b' '~ a' -a; do
    tmux set -g @q "$value" \; show -g @q
done
