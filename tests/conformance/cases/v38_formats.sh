# The newer format modifiers and variables, formats for options, and named members of arrays.
tmux set -g update-environment ''
start -s a -n w0 \; neww -n w1 \; set -w @c red \; neww -n w2 \; splitw \; splitw -b 'cat' -
tmux set @u "a b'c\"#~" \; set @e '' \; setenv -h H 1 \; setenv A b \; setenv -r R
tmux setenv -u DISPLAY
for ago in 3725 90000 86400 900000; do tmux set -g @t $(($(date +%s) - ago)) \; display -p '#{t/r:@t} #{e|<:#{e|-:#{t/d:@t},'$ago'},50}'; done
while IFS= read -r format; do printf '%s\n  ' "$format"; tmux display -p "$format" | cat -v; done <<'END'
#{q/a:@u} #{q/s:@u} #{q/a:@e} #{q/s:@e} #{q/sh:@u} #{q/ah:@u}
#{c/f:red}#{c/b:red}#{c/f:colour100}#{c/b:#102030}#{c/f:brightred}#{c/b:default}|#{c/f:zz}|#{c/f:none}#{c/b:skyblue}#{c/x:red}
#{W:#{loop_index}[#{prev_window_index}#{prev_window_active}|#{next_window_index}#{next_window_active}|#{next_@c}|#{prev_@c}|#{window_after_active}#{window_before_active}]}
#{W/r:#{next_window_index}.} #{P:#D} #{P/i:#D} #{P/z:#D} #{P/ir:#D#{loop_index}} #{S:#{loop_index}}
#{O:[#{option_name}|#{option_value}|#{option_is_array}#{option_is_hook}#{option_is_user}|#{loop_index}#{loop_last_flag}]} #{O/w:#{option_name}} #{O/p:x}
#{O/v:#{?#{==:#{option_name},command-alias},#{option_array_key}#{option_array_first}#{option_array_last}#{option_array_count} }}
#{V:#{?#{m:?,#{environ_name}},[#{environ_name}|#{environ_value}|#{environ_hidden}#{environ_removed}]}} #{V/c:#{?#{==:#{environ_name},HOME},c}} #{V/q:x}
#{I/f:RGB}|#{I/c:smcup}|#{I/e:HOME}|#{A:a,b}|
#{m/z:dev bash,dev:1 bash}#{m/z:DEV,dev}#{m/z:dev,DEV}#{m/z:,x}#{m/z:!a,b}#{m/z:!ab,axb}#{m/z:'ab,axb}#{m/z:^a$,a}#{m/z:x|a,a}
#{m/z:!,a}#{m/z:^,a}#{m/z:x |,a}#{m/z:^ab,axb}#{m/z:a A,aA}#{m/z:b A,BA}#{m/z:red,#[fg=red]x}#{m/z:^dev | ^prod,prod:1 ssh}
#{m/p:ab,axxab}|#{m/p:ab,a_b ab}|#{m/p:dv sh,dev bash}|#{m/p:x,a}|#{m/p:'ab,xabab}|#{m/p:b$,abab}|#{m/p:a | bc,abc}|#{m/p:日,a日}|#{m/p:'a,xa a}
#{pane_private_modes}|#{pane_start_command_list}|#{pane_pb_state}#{pane_pb_progress}|#{pane_output_generation}|#{pane_last_output_time}|#{pane_pipe_pid}
#{pane_command_running}|#{pane_command_duration}|#{pane_command_status}|#{pane_last_prompt_time}|#{bracket_paste_flag}#{synchronized_output_flag}
END
format='#{option_name}|#{option_value}|#{option_array_key}|#{option_is_array}#{option_is_hook}#{option_is_user}#{option_is_string}'
format="$format#{option_has_value}#{option_has_array_key}#{option_is_parent}#{option_value_only}"
for option in @u status prefix user-keys window-style; do tmux show -AvF "$format" $option; done
tmux showw -gF "$format" wrap-search
t set -g 'user-keys[b]' 1 \; set -g 'user-keys[10]' 2 \; set -g 'user-keys[02]' 3 \; set -ga user-keys q \; show -g user-keys
t display -p '#{user-keys[b]}' \; set -gu 'user-keys[b]' \; show -gF "$format" user-keys
t set -s 'command-alias[hi]' 'hi=display -p hello'
t hi
t show -s get-clipboard
tmux pipep "echo \$\$ >$PWD/pid; tmux wait -S piped; exec cat" \; wait piped
[ "$(tmux display -p '#{pane_pipe_pid}')" = "$(cat pid)" ] && echo the pid of the pipe
t set -g cursor-colour '' \; show -g cursor-colour \; set -g status-bg ''
for widths in U+2600-U+2602=2 U+2601-U+2600=2 U+100-U+10FFFF=2,U+2601=0 U+2601-U+2602=0,U+2603=2; do
    tmux set -s codepoint-widths $widths \; display -p '#{w:#{l:◿}}#{w:#{l:☀}}#{w:#{l:☁}}#{w:#{l:☂}}#{w:#{l:☃}}'
done
tmux set -s codepoint-widths U+2600-U+2602=2 \; neww 'stty raw -echo; printf "◿☀☁☂☃\033[6n"; head -c1 >/dev/null; tmux wait -S drawn; cat'
tmux wait drawn \; display -p '#{cursor_x}'
