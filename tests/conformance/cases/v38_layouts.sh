# Layouts in JSON, as tmux 3.8 saves them.
start \; splitw -h \; splitw
pane() { printf '{"t":"p","w":%s,"h":%s,"x":0,"y":0,%s}' "$@"; }
saved='{"V":2,"L":{"t":"h","w":80,"h":24,"x":0,"y":0,"c":['$(pane 30 24 '"l":1,"i":0,"I":"%0"')',{"t":"v","w":49,"h":24,"x":0,"y":0,"c":['
saved=$saved$(pane 49 5 '"l":0,"i":1'),$(pane 49 18 '"a":true,"i":2')']}]}}'
apply() {
    tmux selectl "$1" 2>&1 | sed 's/: *{.*//'
    echo $(tmux lsp -F '#D:#{pane_left},#{pane_top},#{pane_width}x#{pane_height},#{pane_active}#{pane_last}')
}
for edit in '' 's/"i":0/"i":9/' 's/"i":0/"i":1/' 's/,"i":.//g' 's/"a":true,//;s/"l":1/"a":true/' 's/"a":true,//;s/"l":.,//g' \
    's/"l":1/"a":true/' 's/"V":2/"V":3/' 's/"V":2,//' 's/"w":80/"w":90/' 's/"t":"v"/"t":"q"/' 's/"w":30,//' \
    's/"w":30/"w":"30"/' 's/,/, /g;s/^/ /' 's/"w":30/"w":0/' 's/"h":5/"h":6/'; do
    echo "$edit"
    tmux selectl "$saved"
    apply "$(echo "$saved" | sed "$edit")"
done
tmux killp -t %1 \; selectp -t %0
apply "$(echo "$saved" | sed 's/"l":.,//g')"
tmux splitw \; splitw
apply "$saved"
tmux selectl tiled
converse -C attach -f new-layouts <<'END' | grep '^{'
display -p '#{window_layout}'
newp -t0 ; newp -bt0 ; splitw -ht1 ; breakp -W ; display -p '#{window_layout}'
selectl main-vertical ; display -p '#{window_layout}'
selectl tiled ; selectl -o ; display -p '#{window_layout}'
newp -A ; resizep -Z -t1 ; newp -A ; display -p '#{window_visible_layout}'
END
t display -pj '{"b":1, "a":[{"x":true}],"c":"é #S"}'
for bad in '[1]' '{"a":[1]}' '{"a":1.5}' '{"a":null}' '{"a":1,"a":2}' '{"a":1,}' ''; do tmux display -pj "$bad" 2>/dev/null || echo refused; done
