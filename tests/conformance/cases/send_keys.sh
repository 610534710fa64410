# What a program receives.
start -x 100 'stty raw -echo; tmux wait -S ready; cat -v' \; wait ready
t send a b 'c d' Enter enter C-a M-b Tab BSpace Escape Up F5 Space None
t send -l Enter 'é;x'
t send -H 41 0x42 zz 100 7
t send -N 3 x y
t send -N 0 x
t send -X cancel
t send -M
t send-prefix
t selectp -d \; send lost \; selectp -e \; send FINISH
eventually shows : FINISH
screen :
t splitw 'stty -echo; tmux wait -S ready; cat' \; wait ready \; send -R -t %0
t set synchronize-panes on \; send both Enter
eventually shows %0 both
eventually shows %1 both
screen %0
screen %1
