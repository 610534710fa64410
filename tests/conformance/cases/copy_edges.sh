# Copy mode where rows wrap: counts, selections by words, and what the formats see of the drawn row.
printf 'one, (two) 日本\n0123456789   \nword\n\nabcdefghijklmnopqrstuvwxyz\n0123456789abcdefghijklmnopqrstuvwxyz0123456789 end' >text
start -x 10 -y 4 'cat text; cat'
eventually shows %0 '^$|end'
tmux set -g copy-mode-position-format '#[align=right][#{scroll_position}]'
state='#{copy_cursor_x},#{copy_cursor_y} up #{scroll_position} #{selection_start_x},#{selection_start_y} to #{selection_end_x},#{selection_end_y} <#{copy_cursor_word}> <#{copy_cursor_line}>'
cat >steps <<'END'
-N3 page-up
-N2 copy-line|cursor-up
history-top|next-paragraph
history-top|end-of-line|cursor-left|next-word-end
history-top|-N3 next-matching-bracket
history-top|begin-selection|history-bottom|copy-selection-no-clear
history-top|-N4 cursor-down|end-of-line|select-word|cursor-left
select-line|-N3 previous-word|select-line
top-line|cursor-down|cursor-left
history-top|select-word|cursor-left
history-top|next-word|select-word|cursor-left|cursor-left
END
for keys in emacs vi; do
    echo "# $keys"
    while read -r steps; do
        echo "copy-mode; send -X $(echo "$steps" | sed 's/|/; send -X /g'); display -p -- '$steps: $state'; copy-mode -q"
    done <steps >script
    tmux set -g mode-keys $keys \; source script
    tmux show-buffer
done
