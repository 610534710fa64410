# The configuration language. Each paragraph below is sourced as a file.
start
tmux setenv -g HOME /home/u
try() {
    printf '%s\n' "$1" >c.conf
    cat c.conf
    t source ${2:+"$2"} c.conf | sed "s|$PWD/||"
}
try 'set -g @a "open
show -gv @a'
try "set -g @a 'a
   # comment
  b#c' ; show -gv @a"
try 'set -g @a "a
  ## x
  #{d} b"
show -gv @a'
try 'set -g @a "\q\a\b\f\s\v\e\101\303\251\u65e5\U0001F600"; show -g @a # comment'
try 'display -p a#b ; display -p ~ ; display -p ~/x ; display -p "~/x" ; display -p a~ ; display -p '"'~'"
for word in '~nosuchuser' '\8' '\18' '\400' '\u12' '\u12zz' '${a' '$' '$1a' '${HOME}x$HOME.' 'a$NOPE' '${}' \
    'a}' 'a{b' '{' '%1' '%%' '5%' '%a' '"a"'"'b'"c '"\$HOME"' "'\$HOME\\n'" '{ ls }' '-t { ls }' 'a\;b' '""'; do
    try "display -pl $word"
done
try 'A=1
display -p $A
B=2 display -p $B
%hidden C=3
display -pl a=b
display -p $C$B
showenv -g A ; showenv -g C ; showenv -gh C'
try 'A=1 B=2'
try 'display -p never

zz
yy'
try 'display -p never
ls -Q'
try 'ls -Q # counted as the next line'
try 'zz
display }'
try '%if 1
display -p a
%elif 1
not-a-command
%else
display -p c
%endif
%if #{==:a,b} display -p x %elif 0 display -p y %else display -p z %endif
%if "#{!=:#{session_name},}"
display -p has-target
%endif'
try '%if 0
Z=1
%if 1
Y=1
%endif
%endif
display -p $Z$Y.'
try '%if 1
ls'
try '%else'
try ';'
try 'display -p a ;
display -p b ; ; display -p c'
try '{ ls }'
try 'has -t zz ; display -p skipped
display -p b; has -t yy
display -p \
c' -v
try 'bind x {
  display a
  display b ; display c
  if 1 {ls} {}
}
lsk x
bind y "ls ; lsp"
lsk y
bind -n F5 ls \; lsp
lsk F5
bind y if x { ls } \; lsp
lsk y
set -g @b { ls ; display "a b" }
show -g @b' -v
try 'if 1 { zz }'
try 'if -F 1 "zz"
display -p after'
try 'if -F 1 "has -t zz; display -p no" ; display -p same-line
if -F 1 {
  has -t zz
  display -p next-line
}'
try 'display -p "#{b:current_file}"'
try '# continued \
display -p hidden
display -p a\\
display -p b'
try 'display -p not-run
N=1' -n
t showenv -g N
try 'source c.conf'
t source missing 'no*'
t source -q missing
mkdir 'conf d'
echo 'display -p one' >'conf d/1.conf'
echo 'display -p two' >'conf d/2.conf'
t source 'conf d/*.conf' \; display -p three
t source -F 'conf d/#{session_windows}.conf'
echo 'display -p piped' | t source -
try 'new -d -s made
neww -d
display -p "#S #{session_windows}"'
t source -t 0: c.conf \; display -p '#S'
mkdir 'conf d/old'
t source 'conf d/*' \; source 'conf d'
printf 'display -p "\\u00\\\n9\\t"\n' >escape.conf
tmux source - <escape.conf
for line in 'display -p $' 'set a b {}' 'if a {} {} {}' 'confirm {} {}'; do
    tmux if -F 1 "$line"
done
true
