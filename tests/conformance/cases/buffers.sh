# Paste buffers.
start
set -f
printf 'one\ntwo\n' >file
while IFS= read -r row; do eval "t $row" | sed "s|$PWD/||"; done <<'END'
showb
deleteb
pasteb
pasteb -b zz
saveb -b zz x
deleteb -b zz
setb
setb ''
setb -n x
setb -b zz -n x
setb -b '' x
setb a \; setb -a b \; setb -b n "$(printf 'x\ty"\\\n\001é\377')" \; setb -ab n z \; lsb
showb
setb -n q \; lsb -F '#{buffer_name}' \; display -p '#{buffer_name}'
setb -b long "$(printf %0300d 0)" \; lsb -f '#{==:#{buffer_name},long}'
set -g buffer-limit 2 \; setb 1 \; setb 2 \; setb 3 \; lsb -F '#{buffer_name} #{buffer_size}'
deleteb \; deleteb -b long \; lsb -F '#{buffer_name}'
loadb missing
saveb nowhere/file
loadb -b f file \; saveb -b f copy \; saveb -ab f copy \; saveb -b f -
END
cat copy
printf 'a\0b' | tmux loadb - \; saveb - | od -An -c
tmux neww -n raw 'printf "\033[?2004h"; stty raw -echo; echo ready; head -c 36 >pasted; tmux wait -S pasted; cat'
eventually shows raw ready
t pasteb -b f \; pasteb -rb f \; pasteb -pds - -b f \; wait pasted \; lsb -F '#{buffer_name}'
od -An -c pasted
