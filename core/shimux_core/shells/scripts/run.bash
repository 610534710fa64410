# The part of run.sh for bash.
#
# Inside `eval ... && :`, `set -e` only sets the flag, and an ERR trap that is set there still fires. So the trap does
# what errexit would: it returns, from one function after another, and at last from the sourced script.

# The typed line is the last entry of the history, unless that ignores a leading space.
if [[ $(builtin history 1) == *"$__shimux_x_hint"* ]]; then
    builtin history -d -1 2>/dev/null || builtin history -d $((HISTCMD - 1)) 2>/dev/null
fi

__shimux_x_on_error='{ __shimux_x_failure=$?; __shimux_x_wants_handler && __shimux_x_handled=1; } 2>/dev/null; '
__shimux_x_on_error+='if { [[ $__shimux_x_handled ]]; } 2>/dev/null; then '
__shimux_x_on_error+='{ __shimux_x_return $__shimux_x_failure && :; } 2>/dev/null; builtin eval "$__shimux_x_handler"; fi; '
__shimux_x_on_error+='{ if __shimux_x_stops; then builtin return $__shimux_x_failure; fi; } 2>/dev/null'

# Sourced, for the right line numbers.
__shimux_x_complain() { (builtin . /dev/fd/37 37<<<"builtin exit 0; $1 $__shimux_x_script"); }

__shimux_x_in_script() { [[ ${BASH_SOURCE[*]-} == */dev/fd/37* ]]; }

__shimux_x_wants_handler() {
    __shimux_x_handled= __shimux_x_fired=1
    [[ $__shimux_x_handler && ! $__shimux_x_stopping$__shimux_x_interrupted ]] && __shimux_x_in_script
}

__shimux_x_stops() {
    if ! __shimux_x_in_script; then
        # After Ctrl-C, where no prompt command could tidy up.
        if [[ -o errexit ]]; then __shimux_errexit=1; fi
        builtin set +e
    fi
    if [[ $__shimux_x_interrupted ]]; then
        __shimux_x_failure=130
        [[ $__shimux_x_interrupted != probing ]] && __shimux_x_in_script || builtin return 1
    else
        [[ -o errexit ]] || builtin return 1
    fi
    ((BASH_SUBSHELL == __shimux_x_subshell)) || builtin exit "$__shimux_x_failure"
    __shimux_x_stopping=1
}

# The URG trap of run.sh may be called from the ERR trap. If SIGINT cut that short, bash would never run it again, so
# there it is left to return from the script. It is running if a failure does not start it.
__shimux_x_interrupt() {
    # The script's own trap decides whether it goes on.
    if [[ $(builtin trap -p INT) ]]; then
        builtin kill -INT $$
        builtin return
    fi
    if [[ -o errexit ]]; then __shimux_errexit=1; fi
    builtin set +e
    __shimux_x_interrupted=probing __shimux_x_fired=
    builtin false
    __shimux_x_interrupted=1
    if [[ $1 == 0 || $__shimux_x_fired || ! -o errtrace ]]; then builtin kill -INT $$; fi
}

__shimux_x_take_handler() {
    builtin eval "builtin set -- $(builtin trap -p ERR)"
    __shimux_x_handler=${3-}
    [[ $__shimux_x_handler != - ]] || __shimux_x_handler=
}

__shimux_x_give_handler() { builtin trap -- "${__shimux_x_handler:--}" ERR; }

# Stands in for the builtin, so that the script's own ERR trap runs from ours and does not replace it.
__shimux_x_trap='trap() {
    builtin local IFS=" "
    if [[ " $* " != *" "[Ee][Rr][Rr]" "* ]] || ! __shimux_x_in_script; then
        if [[ $# == 2 && $2 == RETURN && $1 == [!-]* ]]; then
            builtin set -- "[[ \${FUNCNAME-} == trap ]] || builtin eval $(builtin printf %q "$1")" RETURN
        fi
        builtin trap "$@"
    else
        __shimux_x_give_handler
        builtin trap "$@" && __shimux_x_take_handler
        builtin trap -- "$__shimux_x_on_error" ERR
    fi
}; builtin declare -ft trap'

# Ctrl-C takes bash straight to its prompt, so the script is finished from there.
__shimux_x_at_prompt='{ __shimux_x_finish $?; } 2>/dev/null'

__shimux_x_watch_prompt() {
    ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || builtin return 0
    __shimux_x_kind=${PROMPT_COMMAND@a}
    if [[ $__shimux_x_kind != *[rx]* ]]; then PROMPT_COMMAND[2000]=$__shimux_x_at_prompt; fi
}

__shimux_x_unwatch_prompt() {
    [[ ${PROMPT_COMMAND[*]-} == *"$__shimux_x_at_prompt"* ]] || builtin return 0
    builtin local index kind=${PROMPT_COMMAND[*]@a} first=${PROMPT_COMMAND-}
    for index in "${!PROMPT_COMMAND[@]}"; do
        [[ ${PROMPT_COMMAND[index]} != "$__shimux_x_at_prompt" ]] || builtin unset "PROMPT_COMMAND[$index]"
    done
    if [[ $__shimux_x_kind != *a* && $kind != *r* && ${!PROMPT_COMMAND[*]} != *[1-9]* ]]; then
        builtin unset PROMPT_COMMAND
        if [[ $first ]]; then PROMPT_COMMAND=$first; fi
        if [[ $kind == *x* ]]; then builtin export PROMPT_COMMAND; fi
    fi
}

__shimux_x_tidy() {
    [[ ! $__shimux_x_watcher ]] || builtin kill "$__shimux_x_watcher" 2>/dev/null
    if [[ -o errexit ]]; then __shimux_errexit=1; fi
    builtin set +e
    __shimux_x_give_handler
    [[ $__shimux_x_errtrace ]] || builtin set +E
    [[ ! $__shimux_x_trap ]] || builtin unset -f trap
    __shimux_x_unwatch_prompt
    builtin unset -f __shimux_x_{in_script,wants_handler,stops,take_handler,give_handler,watch_prompt,unwatch_prompt}
    builtin unset -f __shimux_x_interrupt
    builtin unset "${!__shimux_x_@}"
}

__shimux_x_interrupted= __shimux_x_errtrace= __shimux_x_stopping= __shimux_x_handled= __shimux_x_kind= __shimux_x_subshell=$BASH_SUBSHELL
[[ ! -o errtrace ]] || __shimux_x_errtrace=1
builtin set -E
__shimux_x_take_handler
__shimux_x_watcher=
# An interactive bash runs no INT trap after a child that has caught it, so on a far machine this sends the SIGURG.
if [[ $__shimux_x_no_jobs ]]; then
    __shimux_x_watcher=$(
        (
            builtin trap - ERR
            builtin trap 'builtin kill -URG 0' INT
            builtin trap 'builtin kill -KILL $!; builtin exit' TERM
            builtin echo $BASHPID
            command exec >/dev/null
            while builtin kill -0 $$; do
                command -p sleep 5 &
                builtin wait $!
                (($? == 0 || $? > 128)) || builtin exit
            done
        ) </dev/null 2>/dev/null &
    )
fi
if [[ -o posix ]] || builtin declare -F trap >/dev/null; then __shimux_x_trap=; fi
# The script is parsed before any of it runs.
if [[ $__shimux_x_script == *'shopt -s'*extglob* ]]; then builtin shopt -s extglob; fi

if __shimux_x_parses; then
    builtin eval "$__shimux_x_trap"
    __shimux_x_watch_prompt
    __shimux_x_script="command exec 37<&-; $__shimux_x_enter; { $__shimux_x_script"$'\n}'
    # Only `eval` by its own name has that effect.
    \eval 'builtin trap -- "$__shimux_x_on_error" ERR
        if [[ ${__shimux_errexit-} ]]; then builtin unset __shimux_errexit; builtin set -e; fi
        '"$__shimux_x_env"' command . /dev/fd/37 37<<<"$__shimux_x_script" '"$__shimux_x_stdin"'
        { __shimux_x_status=$?; [[ ! -o errexit ]] || __shimux_errexit=1; builtin set +e; } 2>/dev/null' &&
        { \:; } 2>/dev/null
else
    { __shimux_x_status=2; } 2>/dev/null
fi
# Without errtrace, the function's return would bring our ERR trap back.
{ [[ -o errtrace ]] || __shimux_x_errtrace=; builtin set -E; } 2>/dev/null
{ __shimux_x_finish "$__shimux_x_status" && \:; } 2>/dev/null
