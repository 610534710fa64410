# Copy mode from a script: where each command leaves the cursor, the view and the selection, with both kinds of keys.
{
    printf '\033]133;A\033\\$ first command\n\033]133;C\033\\alpha beta-gamma (one [two] three)\n'
    printf '  indented foo.bar  baz\n\nif (a) {\n    call(x, y);\n}\n\n\n'
    printf 'a long line that wraps around the edge of this pane and goes on and on\n'
    printf '\033]133;A\033\\$ second\n\033]133;C\033\\Foo foo FOO é 日本語 end\nlast foo line\n$ end'
} >text
start -x 30 -y 8 'cat text; cat'
eventually shows %0 '^\$ end'
state='#{copy_cursor_x},#{copy_cursor_y} up #{scroll_position} [#{search_match}]'
state="$state#{?selection_present, from #{selection_start_x}#,#{selection_start_y} to #{selection_end_x}#,#{selection_end_y}}"
cat >steps <<'END'
cursor-up
start-of-line
-N 5 cursor-right
cursor-left
end-of-line
cursor-up
-N 3 previous-word
previous-space
next-word
next-word-end
next-space
next-space-end
top-line
middle-line
bottom-line
halfpage-up
page-up
halfpage-down
page-down
-N 2 scroll-up
scroll-down
goto-line 4
scroll-middle
scroll-top
scroll-bottom
cursor-centre-vertical
cursor-centre-horizontal
history-top
cursor-down
jump-forward a
jump-again
jump-reverse
jump-to-forward (
jump-to-backward b
jump-backward l
set-mark
jump-forward (
next-matching-bracket
previous-matching-bracket
next-paragraph
next-paragraph
previous-paragraph
jump-to-mark
next-prompt
previous-prompt -o
history-top
search-forward foo
search-again
search-reverse
search-forward F[a-z]+
search-backward-text o.b
back-to-indentation
search-forward nowhere
begin-selection
search-forward baz
cursor-down
other-end
stop-selection
cursor-right
clear-selection
select-word
select-line
history-bottom
no-such-command
END
for keys in emacs vi; do
    echo "# $keys"
    while read -r step; do
        echo "send -X $(echo "$step" | sed "s/ \([^ ]*\)$/ '\1'/") ; display -p -- '$step: $state'"
    done <steps >script
    tmux set -g mode-keys $keys \; copy-mode \; source script \; copy-mode -q
done
