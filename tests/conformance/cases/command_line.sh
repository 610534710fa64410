# How words become commands: names, flags, separators, and what a failure does to the rest.
start
t n
t zz
t show-option -gv base-index
t ls -Z
t ls '-?'
t ls -F
t ls extra
t rename-window
t ls --long
t ls -F one -F two --
t display -p -
t display -p -- -x
t display -pF x y
t display -pt=0: '#S'
t ';'
t ';' display -p a ';' ';' display -p 'b;' display -p c
t display -p 'a\;'
t display -p 'a\\;'
t display -p ';a'
t display -p '\;'
t display -p 'a ; b "c" $HOME'
t display -p before \; zz
t display -p before \; has -t zz \; display -p after
t info -x
t set -s 'command-alias[50]' 'say=display -p' \; set -s 'command-alias[51]' 'two=display -p 1 ; display -p'
t say -t 0 '#S'
t two 2
t set -s 'command-alias[52]' 'ls=ls -F own'
t ls
t lscm
t lscm kill-ser
t lscm -F '#{command_list_alias}' list-panes
t lscm n
t -c 'echo $0; exit 4'
t server-access -l
t server-access
