# Read through ENV by `bash --posix`. Leaves POSIX mode, reads the start-up files that bash would have read, and then
# installs hooks that print the marks described in marks.py. PS1 is never touched.

builtin set +o posix
builtin shopt -u inherit_errexit shift_verbose 2>/dev/null
__shimux_token=${_SHIMUX_TOKEN-} __shimux_tmux=${_SHIMUX_TMUX_DIRECTORY-}
__shimux_rc=${_SHIMUX_RCFILE-~/.bashrc} __shimux_skip=${_SHIMUX_NORC+rc}${_SHIMUX_NOPROFILE+profile}
if [[ ${_SHIMUX_ENV+set} ]]; then ENV=$_SHIMUX_ENV; else builtin unset ENV; fi
if [[ ${_SHIMUX_DEFAULT_HISTFILE-} ]]; then HISTFILE=~/.bash_history; fi
for __shimux_function in "${!_SHIMUX_FUNCTION_@}"; do
    __shimux_function=${!__shimux_function}
    builtin eval "$__shimux_function" && builtin export -f -- "${__shimux_function%% *}"
done
builtin unset __shimux_function "${!_SHIMUX_@}"

__shimux_restore_path() {
    [[ $__shimux_tmux ]] || return 0
    local directory rest=$PATH:
    while [[ $rest ]]; do
        directory=${rest%%:*} rest=${rest#*:}
        [[ -x $directory/tmux ]] || continue
        [[ $directory/tmux -ef $__shimux_tmux/tmux ]] && return 0
        break
    done
    PATH=$__shimux_tmux:$PATH
}

# Not in a function: `declare` in a start-up file must make a global.
if builtin shopt -q login_shell; then
    if [[ $__shimux_skip != *profile ]]; then
        if [[ -r /etc/profile ]]; then builtin source /etc/profile; fi
        __shimux_restore_path
        for __shimux_rc in ~/.bash_profile ~/.bash_login ~/.profile ''; do
            if [[ -r $__shimux_rc ]]; then break; fi
        done
        if [[ $__shimux_rc ]]; then builtin source "$__shimux_rc"; fi
    fi
elif [[ $__shimux_skip != rc* ]]; then
    if [[ -r /etc/bash.bashrc ]]; then
        builtin source /etc/bash.bashrc
    elif [[ -r /etc/bash/bashrc ]]; then
        builtin source /etc/bash/bashrc
    fi
    if [[ $__shimux_rc != */* ]]; then __shimux_rc=./$__shimux_rc; fi
    if [[ -f $__shimux_rc || -p $__shimux_rc ]]; then builtin source "$__shimux_rc"; fi
fi
__shimux_restore_path
builtin unset -f __shimux_restore_path
builtin unset __shimux_rc __shimux_skip __shimux_tmux
if [[ ! $__shimux_token ]]; then
    builtin unset __shimux_token
    builtin return 0
fi

__shimux_serial=0 __shimux_ended= __shimux_history=

__shimux_mark() {
    builtin printf '\033]133;%s;shimux=%s.%s%s\a' "$1" "$__shimux_token" "$__shimux_serial" "${2-}" >/dev/tty
}

# Runs in the subshell of PS0. The history is the only place that has the command line, and it may have left it out.
__shimux_start() {
    local line directory=$PWD stale= HISTTIMEFORMAT=
    line=$(builtin history 1)
    line=${line#*[0-9][ *] }
    line=${line:0:1000}
    line=${line//'%'/%25} directory=${directory//'%'/%25}
    line=${line//;/%3B} directory=${directory//;/%3B}
    line=${line//$'\n'/%0A} line=${line//$'\t'/%09}
    [[ $HISTCMD != "$__shimux_history" && $__shimux_history != unknown ]] || stale=';unsure=1'
    __shimux_mark C ";cwd=${directory//[[:cntrl:]]/?};line=${line//[[:cntrl:]]/?}$stale"
}

# Runs before the user's PROMPT_COMMAND, so that what that prints is not the command's output, and prints 1 if the end is
# marked. If the command has put something in front of it, the status here is no longer the command's.
__shimux_early() {
    local status=$?
    if [[ $__shimux_ended != 1 && ${PROMPT_COMMAND-} == '{ # shimux'* ]]; then
        __shimux_mark "D;$status"
        __shimux_ended=1
    fi
    builtin echo "${__shimux_ended:-0}"
    return "$status"
}

__shimux_prompt() {
    local status=$?
    [[ $__shimux_ended == 1 ]] || __shimux_mark "D;$status"
    __shimux_install
    __shimux_serial=$((__shimux_serial + 1)) __shimux_ended= __shimux_history=$HISTCMD
    __shimux_mark S ';at=prompt'
}

# Assigning to PROMPT_COMMAND replaces only its first element, so the last one survives and mends the rest.
__shimux_install() {
    [[ ${PROMPT_COMMAND[*]+${PROMPT_COMMAND@a}}${PS0+${PS0@a}}${PS2+${PS2@a}} != *r* ]] || return 0
    # A tool that prepends to the array, as direnv does, renumbers it, and a second prompt hook would mark a second end.
    local index prompt='{ __shimux_prompt; } 2>/dev/null'
    for index in "${!PROMPT_COMMAND[@]}"; do
        [[ $index == 1000 || ${PROMPT_COMMAND[index]} != "$prompt" ]] || PROMPT_COMMAND[index]=
    done
    # Any command before the user's would replace PIPESTATUS, so the hook runs in a redirection that changes nothing.
    local open=$'{ # shimux\n' close=$'\n} >&$((__shimux_ended = $({ __shimux_early && :; } 2>/dev/null), 1))'
    local start='$({ __shimux_start; } 2>/dev/null)'
    local tag=$__shimux_token'.${__shimux_serial}' first=${PROMPT_COMMAND-}
    builtin shopt -q promptvars || start='\e]133;C;shimux='$__shimux_token'\a' tag=$__shimux_token
    local more='\[\e]133;S;shimux='$tag';at=continuation\a\]'
    [[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start
    [[ ${PS2-} == *"$more"* ]] || PS2=${PS2-}$more
    if [[ $first && $first != "$open"*"$close" && $first != "$open"*"$close  ;" ]]; then
        first=${first//"$open"/} first=${first//"$close  ;"/} first=${first//"$close"/}
        local words=${first//[$' \t']/}
        # What is appended later may count on a separator at the end.
        [[ $words != *[$';&\n'] ]] || close+='  ;'
        # Braces must hold a command.
        words=${words//$'\n'/}
        [[ ! $words || ($words == '#'* && $first != *$'\n'*) ]] || PROMPT_COMMAND[0]=$open$first$close
    fi
    PROMPT_COMMAND[1000]=$prompt
    # A shell started from this one has none of these functions.
    builtin export -n PS0 PS2
}

# This key asks for the status of a command that may have removed the hooks. It is a macro of two keys: this function,
# and one that this function decides on.
__shimux_probe() {
    local status=$? next='""'
    if [[ ${PROMPT_COMMAND[1000]-} != *__shimux_prompt* ]]; then
        # Changing PS0 while a line is being read makes bash print freed memory, so a new prompt does the mending.
        __shimux_mark "D;$status"
        __shimux_ended=1 next=accept-line READLINE_LINE= READLINE_POINT=0
        PROMPT_COMMAND[1000]='{ __shimux_prompt; } 2>/dev/null'
    fi
    builtin bind '"\e[24;15~": '"$next"
}

# A DEBUG trap, such as bash-preexec's, takes the first command after the user's PROMPT_COMMAND for a typed one. This
# hook is no command to it: it defines a function, and does its work in a redirection that changes nothing.
__shimux_unseen='{ __shimux_nothing() { :; }; } >&$((__shimux_serial += $({ __shimux_prompt_unseen; } 2>/dev/null), 1))'
__shimux_prompt_unseen() {
    __shimux_mark "D;$?"
    __shimux_serial=$((__shimux_serial + 1))
    __shimux_mark S ';at=prompt'
    builtin echo 1
}

# An array cannot be exported, so an exported PROMPT_COMMAND gets no hook, like a read-only one.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)) || [[ ! -o emacs && ! -o vi ]] ||
    [[ ${PROMPT_COMMAND[*]+${PROMPT_COMMAND@a}}${PS0+${PS0@a}}${PS2+${PS2@a}} == *r* ]] ||
    [[ ${PROMPT_COMMAND+${PROMPT_COMMAND@a}} == x ]]; then
    __shimux_mark S ';at=unmarked'
elif [[ $(builtin trap -p DEBUG) || ${bash_preexec_imported-}${__bp_imported-} ]]; then
    PROMPT_COMMAND[1000]=$__shimux_unseen PS0=${PS0-}'$({ __shimux_start; } 2>/dev/null)'
    __shimux_history=unknown
    builtin export -n PS0
else
    __shimux_install
    for __shimux_keymap in emacs vi-insert vi-command; do
        builtin bind -m "$__shimux_keymap" '"\e[24;14~": "\e[24;16~\e[24;15~"'
        builtin bind -m "$__shimux_keymap" -x '"\e[24;16~": { __shimux_probe "$_"; } 2>/dev/null'
    done
    builtin unset __shimux_keymap
fi
builtin unset __shimux_unseen
