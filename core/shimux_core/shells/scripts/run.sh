# Runs one script of `exec` in an interactive POSIX shell, between marks, and leaves nothing behind. wrapper.py fills in
# the variables. The part for this kind of shell defines __shimux_x_tidy and runs the script.
#
# errexit would end an interactive shell, so it is off between scripts, and __shimux_errexit says that it was asked for.

case $- in *e*) __shimux_errexit=1 ;; esac
__shimux_x_flags=
for __shimux_x_flag in a u v x; do
    case $- in *$__shimux_x_flag*) __shimux_x_flags=$__shimux_x_flags$__shimux_x_flag ;; esac
done
\set +aeuvx
# Under `set -a` these were exported.
\eval "\\unset __shimux_x_flag __shimux_x_flags __shimux_x_before
    __shimux_x_flags=$__shimux_x_flags __shimux_x_before=$__shimux_x_before"
VARIABLES
__shimux_x_refused= __shimux_x_status= __shimux_x_leave=exit __shimux_x_kind=
if [ "${BASH_VERSION-}" ]; then
    __shimux_x_builtin=builtin __shimux_x_part=$__shimux_x_bash
elif [ "${ZSH_VERSION-}" ]; then
    # Even in a subshell, its `exit` runs the exit hooks and writes the history file.
    __shimux_x_builtin=builtin __shimux_x_part=$__shimux_x_zsh __shimux_x_leave=return
else
    __shimux_x_builtin=command __shimux_x_part=$__shimux_x_dash
    case ${KSH_VERSION-} in *'MIRBSD KSH'* | *'LEGACY KSH'*) __shimux_x_kind=mksh ;; Version*) __shimux_x_kind=ksh93 ;; esac
fi

__shimux_x_return() { \return "$1"; }

# The script starts with the options and the $? that the shell had.
__shimux_x_enter="{ ${__shimux_x_flags:+$__shimux_x_builtin set -$__shimux_x_flags;} __shimux_x_return $__shimux_x_before && \\:; } 2>/dev/null"

# Has the shell say what is wrong, without the closing word, which would only confuse.
__shimux_x_complain() { ($__shimux_x_builtin eval "$__shimux_x_builtin $__shimux_x_leave 0; $1 $__shimux_x_script"); }

# A shell parses a whole list before it runs its first command, so nothing after the exit can run. A stray closing word
# passes for the end of one of the two blocks, but not of both.
__shimux_x_parses_between() {
    ($__shimux_x_builtin eval "$__shimux_x_builtin $__shimux_x_leave 0; $1 $__shimux_x_script
$2") 2>/dev/null && \return 0
    __shimux_x_refused=';refused=1'
    __shimux_x_complain "$1"
    $__shimux_x_builtin eval "$__shimux_x_enter"
    \return 1
}

__shimux_x_parses() {
    $__shimux_x_builtin printf "$__shimux_x_begin" >/dev/tty
    __shimux_x_parses_between '{' '}' && __shimux_x_parses_between 'if \:; then' 'fi'
}

__shimux_x_report() {
    $__shimux_x_builtin printf '\033]133;D;%s;shimux=%s;guest=1%s\007' "$1" "$__shimux_x_tag" "$__shimux_x_refused" >/dev/tty
}

__shimux_x_finish() {
    __shimux_x_report "$1"
    # Under `set -a`, dash exports even what it unsets.
    case $- in *a*) $__shimux_x_builtin set +a -- "$1" -a ;; *) $__shimux_x_builtin set -- "$1" +a ;; esac
    $__shimux_x_builtin trap - URG
    if [ "$__shimux_x_no_jobs" ]; then
        $__shimux_x_builtin trap - TSTP
        $__shimux_x_builtin set -m
    fi
    __shimux_x_tidy
    \unset -f __shimux_x_return __shimux_x_complain __shimux_x_parses_between __shimux_x_parses __shimux_x_tidy \
        __shimux_x_report __shimux_x_finish
    \unset __shimux_x_script __shimux_x_begin __shimux_x_tag __shimux_x_env __shimux_x_stdin __shimux_x_before \
        __shimux_x_flags __shimux_x_flag __shimux_x_refused __shimux_x_status __shimux_x_builtin __shimux_x_part \
        __shimux_x_enter __shimux_x_bash __shimux_x_zsh __shimux_x_dash __shimux_x_strict __shimux_x_hint \
        __shimux_x_pagers __shimux_x_leave __shimux_x_far __shimux_x_jobs __shimux_x_sourced __shimux_x_no_jobs \
        __shimux_x_ksh __shimux_x_kind
    \set "$2"
    \return "$1"
}

# Ctrl-C reaches only the program in the foreground, so the shell goes on if that catches it. The server tells the shell
# with SIGURG, whose trap runs when the program has ended. If it died of Ctrl-C, any shell but bash has already run a
# script's own trap.
#
# mksh gets SIGINT instead, and no trap of ours. Once Ctrl-C has cut anything short there, the next trap that runs fixes
# the status of every `return` and `exit` without a number, for the rest of that shell's life.
[ "$__shimux_x_kind" = mksh ] || $__shimux_x_builtin trap '{
    case ${BASH_VERSION:+bash}$?:$__shimux_x_script in
    bash*) __shimux_x_interrupt $? ;;
    130:*trap*INT*) ;;
    *) $__shimux_x_builtin kill -INT $$ ;;
    esac
} 2>/dev/null' URG

# No signal of the server's reaches a far shell. Without job control it gets Ctrl-C itself, and nothing could resume
# what Ctrl-Z had stopped.
case $__shimux_x_far:$__shimux_x_jobs:$- in
1::*m*)
    __shimux_x_no_jobs=1
    $__shimux_x_builtin set +m
    $__shimux_x_builtin trap '' TSTP
    ;;
*) __shimux_x_no_jobs= ;;
esac

\eval "$__shimux_x_part"
