# The format language.
export TZ=UTC
start
tmux set -g @a 'hello wörld' \; set -g @n 5 \; set -g @z 0 \; set -g @e '' \; set -g @p /a/b/c/ \; \
    set -g @f '#{@n}#S%%' \; set -g @s '#[fg=red]ab##c#[default]日本' \; set -g @t 1445765102 \; \
    set -g @q 'a|&;<>()$`\"'"'"'*?[]# =%~!{}^,' \; setenv -g FOO bar \; setenv -h SECRET own
# One call for each row.
while IFS= read -r row; do
    set -f
    set --
    for format in $row; do set -- "$@" display -pl "$format" \; display -p "$format" \;; done
    tmux "$@" | paste - -
done <<'END'
a# a#x #,#}## ### ####[a] ##[a] ###[a] #[fg=#F]#F #[#{@n}]#S a#{ a#{@n a#(b #{} #{@n}} #{#{@n}} #{x#S} #{x#{@n}y} #{:@n}
#{FOO} #{SECRET} #{mouse} #{status} #{prefix} #{update-environment[1]} #{update-environment} #{@a[1]} #{nothing}
#{?FOO,a,b} #{?@z,a} #{?@n} #{?} #{?@n,} a#{?@z,a,@e,b,c}d #{?@z,a,@n,b,c} #{?1,a,b} #{?#S,a,b} #{?#{@n},a#,b,c}
#{?x#{@z},a,b} #{=1:?@a,abc,b} #{n:?@a,abc,b} #{b:?@a,a/b,b} #{?@n,#{?@z,x,#}},y}
a#{==:a}b #{==:a,a} #{==:a,a,a} #{!=:a,b} #{<:10,9} #{>=:b,a} #{||:0,,1} #{&&:1} #{&&:} #{&&:1,0} #{!:@z} #{!:0} #{!!:00}
#{m:a*,abc} #{m/i:A?[^a]*,abc} #{m:[[:upper:]]*,Abc} #{m/r:[[:digit:]]+$,a1} #{m/r:(,a} #{m:a\*,a*} #{m:a\*,ab} #{m:a}x
#{m/r:\d,1} #{m/r:\w,1} #{m/r:\<a,a} #{m/r:[\.],\} #{m|ri:^A,a} #{m:[!a],b} #{m:[,[}
#{e|+:1,2} #{e|/:7,2} #{e|/|f:7,2} #{e|/|f|0:7,2} #{e|/|f:1,0} #{e|m:-7,3} #{e|%%:7,3} #{e|+:1.9,1.9} #{e|+:a,1}x #{e|+:,1}
#{e|+:1,0x10} #{e|<|f:1,2} #{e|+||3:1,2} #{e|^:1,2}x #{e|+:1}x #{e:1,2}x #{e|+|f|x:1,2}x #{e|==|f:1,1.0} #{e|*|f|4:5.5,3}
#{a:98} #{a:31} #{a:127} #{a:#{e|+:60,5}} #{a:x} #{c:red} #{c:colour200} #{c:#123456} #{c:default} #{c:x}
#{=3:@a} #{=-4:@a} #{=/3/..:@a} #{=/-3/..:@a} #{=/30/..:@a} #{=0:@a} #{=x:@a} #{=#{@n}:@a} #{=/#{@n}:@a} #{=3:abcdef}
#{=3:@s} #{=5:@s} #{=-3:@s} #{w:@s} #{n:@s} #{n:@a} #{w:@a} #{p14:@a}| #{p-14:@a}| #{p32:@s}| #{=3;p5:@a}| #{p5;=3;n:@a}
#{R:ab,3} #{R:a,0}x #{R:a,x}y #{R:a}y #{n:#{R:a,10000}} #{n:#{p100000:@n}} #{=3:abcd#{@n}}
#{t:@t} #{t/p:@t} #{t/f/%%%%H#:%%%%M:@t} #{t:@a}x #{t:@z}x #{t:#{@t}} #{t/f:@t} #{=-2;t:@t}
#{b:@p} #{d:@p} #{d:@a} #{b:@e} #{d:@e} #{b:@no} #{b:#{@p}} #{b;d:@p} #{q:@q} #{q/h:@q} #{q/e:@q} #{q:#{@a}}
#{@f} #{E:@f} #{T:@f} #{E;=2:@f} #{l:a#,b##c#{x#,}#}} #{l;=2:abc} #{lx:a} #{E:#{l:#S}} %% a%q
#{s/l/L/:@a} #{s/(.)l/\1\0\2\\/:@a} #{s/L/x/i:@a} #{s/^./x/:@a} #{s/x*/-/:@p} #{s/$/-/:@a} #{s/b*/-/:#{l:abc}} #{s/(/-/:@a}
#{s/l//:@a} #{s/l/:@a} #{s/h/j/;s/j/k/:@a} #{s|/|-|:@p} #{s/^$/e/:@e} #{s/l/#{@n}/:@a} #{s/l/x:@a} #{s/^l//:#{l:lllx}}
#{s/(a)|(b)/[\1\2]/:#{l:abc}} #{s/a|ab/X/:#{l:abc}} #{N:cat} #{N/s:0} #{N/w:x} #{C:zz} #{command}
END
t ls -F '#{t/f/%H#:%M:@t} %H #{E:@f} #{T:@f}'
tmux send-keys first Enter
eventually holds %0 '#{==:#{cursor_y},2}'
t display -p '#{C:irs} #{C/i:FIRST} #{C/r:^f.*t$}'

tmux new -d -s b \; new -d -s a \; neww -d -t a -n z \; neww -d -t a -n y \; splitw -t a \; splitw -b -t a
for format in '#{S:#S }' '#{S/n:#S }' '#{S/r:#S }' '#{W:#I#W#{loop_last_flag} ,[#I]}' '#{W/n:#I }' '#{W/nr:#I }' \
    '#{P:#D ,[#D]}' '#{P/r:#D }' '#{S:#{W:#{P:#D}}|}' '#{S:#{session_format}#{window_format}#{pane_format} }'; do
    t display -p -t a "$format"
done
t display -p -t zz '#S #D|'
t display -p -t a:9 '#S #I #D|'
t display -p -t a:1.9 '#S #I #D|'
t display -p '#(echo never waited for)|'
t display 'for a status line'
t display -d x a
t display -I
