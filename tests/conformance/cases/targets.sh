# Every form of target.
start -s work -n edit \; splitw -h \; splitw \; neww -d -n editor \; neww -d -t 7 -n logs \; new -d -s worker -n work
for target in work wor worke =work 'w*r' '$0' '$9' work: work:1 work:ed work:edit work:=edito 'work:*gs' work:@2 work:@3 \
    'work:^' 'work:$' 'work:!' work:+ work:-2 'work:{end}' @0 @0.1 @0.+ @0.-2 '@0.!' @0.5 @0.%3 '@0.{top-right}' \
    '@0.{left}' @0.bottom '@0.{up-of}' '@0.{right-of}' %1 %9 work:.%3 worker:.%0 : . 0 logs nothing = '~'
do
    echo "$target -> $(tmux selectp -e -t "$target" \; display -p -t "$target" '#S:#I.#P' 2>&1)"
done
t display -p -t work:nothing '#S:#I.#P'
t display -p -t nothing: '#S:#I.#P'
