# Read before every case. A case is a plain sh script for tmux; all that it prints is compared with its recording.
# It starts in an empty directory, with its own HOME and sockets, no server, and SHELL set to bash.

# t ARGS: runs tmux and shows the command, its output, its errors (after "! ") and a status other than 0.
t() {
    printf '$ tmux %s\n' "$*"
    tmux "$@" 2>"$HOME/stderr"
    status=$?
    sed 's/^/! /' "$HOME/stderr"
    [ "$status" = 0 ] || echo "[status $status]"
}

# start [ARGS]: a detached session whose panes run cat unless told otherwise, and whose windows keep their names.
start() {
    tmux set -g default-command cat \; set -g automatic-rename off \; new-session -d "$@"
}

# eventually COMMAND...: for what no `tmux wait-for` can announce. Returns as soon as the command succeeds.
eventually() {
    tries=0
    until "$@"; do
        tries=$((tries + 1))
        [ "$tries" -lt 1000 ] || { echo "gave up waiting for: $*"; exit 1; }
        sleep 0.02
    done
}

# shows TARGET REGEX: whether a row of the pane matches. For `eventually`.
shows() {
    tmux capture-pane -p -t "$1" | grep -Eq -- "$2"
}

# holds TARGET FORMAT: whether the format is true. For `eventually`.
holds() {
    [ "$(tmux display-message -p -t "$1" "#{?$2,1,0}")" = 1 ]
}

# screen TARGET [FLAGS]: the pane's rows, without the blank ones at the end.
screen() {
    target=$1
    shift
    printf '%s\n' "$(tmux capture-pane -p -t "$target" "$@")"
}

# cksum: of a listing, without what came after the tmux that the case is recorded from.
added_line=${ADDED_LINE:-.^}
unset ADDED_LINE
cksum() {
    grep -aEv -- "$added_line" | command cksum
}

export PRELUDE="$0"

# converse ARGS: a dialogue with `tmux ARGS` in control mode, from standard input. See converse.py.
converse() {
    python3 "${0%/*}/converse.py" "$@"
}
