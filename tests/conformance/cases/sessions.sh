# Making, naming, listing and ending sessions, with the errors that scripts match on.
t has-session -t a
start -s alpha
t new -d -s alpha
t new -d -s ''
t new -d -s 'a.b:c\d é' -P
t new -d -P -F '#{session_name} #{session_id} #{window_width}x#{window_height}'
t new -d -s big -x 200 -y 50 -n first -P -F '#W #{pane_width}x#{pane_height} #{default-size} #{automatic-rename}'
t new -d -x 0
t new -d -x 99999
t new -d -y tall
t new -s attached
t new -A -s alpha
t new -d -s vars -e A=1 -e B=x=y -e ignored
t show-environment -t vars B
t has -t al
t has -t =al
t has -t 'b*'
t has -t a
t has -t alpha:5
t has -t alpha:0.5
t has -t '$0'
t has -t %99
t rename -t alpha big
t rename -t alpha ''
t rename -t alpha 'new.#{session_id}'
t ls -F '#{session_name} #{session_windows}'
t kill-session -t nothing
t kill-session -t vars
t kill-session -a -t big
t ls -F '#{session_name}'
t neww \; new -d -s later \; display -p '#S'
