# Sorting, filters and formats of the commands that list and kill.
start -s m -n b
tmux neww -n a \; new -d -s z -n c -x 30 -y 10 \; new -d -s a -n d \; splitw \; selectp -T q \; splitw -hb -l 5 \; selectp -T z
tmux selectp -t a:.0 -T r \; setb -b b xx \; setb -b a xxx \; setb -b c x
for order in creation index name size order title Name; do
    for flags in -O -rO; do
        echo "$flags $order:" $(tmux ls $flags $order -F '#S') / $(tmux lsw -a $flags $order -F '#W') / \
            $(tmux lsp -t a: $flags $order -F '#D') / $(tmux lsb $flags $order -F '#{buffer_name}')
    done
done
tmux bind -T k -r a 'lsw; lsp' \; bind -T k -N note C-b lsw \; bind -T k M-A lsw \; bind -T k Up lsw
set -f
while IFS= read -r row; do eval "t $row"; done <<'END'
ls -r -F '#S'
ls -O zz
lsw -a -rO name -F '#W' \; lsp -t a: -rO index -F '#D' \; lsb -rO size -F '#{buffer_name}'
lsp -t a: -O activity -F '#D'
lsc -O name -r
lsk -T k -F '#{key_string}|#{key_repeat}|#{key_note}|#{key_prefix}|#{key_table}|#{key_command}|#{key_has_repeat}#{key_string_width}#{key_table_width}'
lsk -T k -rO key -F '#{key_string}'
lsk -T k -O modifier -F '#{key_string}'
lsk -T k -N -P x -F '#{key_prefix}#{key_string}'
killp -f 1
killw -f 1
kill-session -aC -f 1
killp -a -t a:.0 -f '#{==:#T,q}' \; lsp -t a: -F '#T'
neww -t m: -n c \; killw -a -t m:0 -f '#{==:#W,a}' \; lsw -t m -F '#W'
kill-session -a -t m -f '#{==:#S,z}' \; ls -F '#S'
new -d -s g -t a \; kill-session -g -t g \; ls -F '#S'
server-access -g
END
tmux new -d -s b \; new -d -s a
converse -C attach -t b <<'END' | grep '^at '
switchc -n -O creation ; display -p 'at #S'
switchc -p -O name ; display -p 'at #S'
END
tmux lscm | grep -v '^display-panes'
