# How claude-squad works: it keeps a real attach-session on a pty, types through that, and polls the screen.
t new-session -d -s claudesquad_task -c "$PWD" 'printf "\033[32mready\033[m\n"; sed "s/^/got /"'
t has-session -t=claudesquad_task
t has-session -t=claudesquad
t set-option -t claudesquad_task history-limit 10000
t set-option -t claudesquad_task mouse on
mkfifo keys
python3 -c '
import fcntl, os, pty, struct, sys, termios, threading
pid, fd = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 21, 90, 0, 0))
    os.execvp("tmux", ["tmux", "attach-session", "-t", "claudesquad_task"])
def drain():
    try:
        while os.read(fd, 65536):
            pass
    except OSError:
        pass
threading.Thread(target=drain, daemon=True).start()
os.write(fd, open("keys", "rb").read())
print("attach ended with", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
' &
eventually holds claudesquad_task '#{session_attached}'
eventually shows claudesquad_task ready
printf 'fix the bug\r' >keys
eventually shows claudesquad_task '^got'
screen claudesquad_task -e -J | cat -v
t display -p -t claudesquad_task '#{window_width}x#{window_height}'
tmux new -d -s other cat \; kill-session -t claudesquad_task
wait
t ls -F '#S'
