# Found through ZDOTDIR, which it restores at once so that zsh goes on with the user's own files. The hooks, which
# print the marks described in marks.py, are installed at the first prompt. PS1 is never touched.

typeset -g __shimux_token=${_SHIMUX_TOKEN-} __shimux_tmux=${_SHIMUX_TMUX_DIRECTORY-} __shimux_ended=
typeset -gi __shimux_serial=0
if (( ${+_SHIMUX_ZDOTDIR} )); then ZDOTDIR=$_SHIMUX_ZDOTDIR; else unset ZDOTDIR; fi
unset -m '_SHIMUX_*'

# A scheduled command runs before the first prompt, whatever the start-up files do to the hook arrays.
__shimux_after_start_up() {
    builtin emulate -L zsh
    [[ -z $__shimux_tmux || $(builtin whence -p tmux) -ef $__shimux_tmux/tmux ]] || path=("$__shimux_tmux" $path)
    if [[ -z $__shimux_token ]]; then
        builtin unset -m '__shimux_*'
        builtin unfunction -m '__shimux_*'
    elif [[ -z $__shimux_ended ]]; then
        __shimux_end 0
    fi
}

__shimux_mark() {
    builtin printf '\033]133;%s;shimux=%s.%s%s\a' "$1" "$__shimux_token" "$__shimux_serial" "${2-}" >/dev/tty
}

__shimux_start() {
    __shimux_ended=
    () {
        builtin emulate -L zsh -o no_xtrace
        local line=${${1[1,1000]//\%/%25}//;/%3B} directory=${${PWD//\%/%25}//;/%3B}
        line=${${line//$'\n'/%0A}//$'\t'/%09}
        # zsh prints this before any hook runs, so it is what tells where the command's output ends.
        local over=$'%{\e]133;S;shimux='$__shimux_token.$__shimux_serial$';at=end\a%}'
        [[ ${(t)PROMPT_EOL_MARK} == *readonly* ]] ||
            typeset -g +x PROMPT_EOL_MARK=$over${${PROMPT_EOL_MARK-%B%S%#%s%b}##*at=end?%\}}
        __shimux_mark C ";cwd=${directory//[[:cntrl:]]/?};line=${line//[[:cntrl:]]/?}"
    } "${1:-${3-}}"
} 2>/dev/null

__shimux_end() {
    local code=${1-$?}
    [[ -n $__shimux_ended ]] || __shimux_mark "D;$code"
    __shimux_ended=1
    (( __shimux_serial )) || __shimux_first_prompt
    __shimux_install
} 2>/dev/null

__shimux_first_prompt() {
    builtin emulate -L zsh
    if [[ ! -o zle || $TERM == (dumb|emacs) ]]; then
        __shimux_mark S ';at=unmarked'
        __shimux_install() { zshaddhistory_functions+=(__shimux_history) }
    fi
}

__shimux_install() {
    builtin emulate -L zsh -o no_xtrace
    precmd_functions=(__shimux_end ${precmd_functions:#__shimux_end})
    preexec_functions=(${preexec_functions:#__shimux_start} __shimux_start)
    if [[ ${widgets[zle-line-init]-} != user:__shimux_line ]] && (( ! __shimux_serial || ! __shimux_reached )); then
        # Keeps whatever widget is there. Plugins that wrap widgets call ours in turn, and are left alone.
        builtin zle -A zle-line-init __shimux_their_line || true
        builtin zle -N zle-line-init __shimux_line
    fi
    typeset -gi __shimux_reached=0
    zshaddhistory_functions=(${zshaddhistory_functions:#__shimux_history} __shimux_history)
}

# The line editor starts. This also runs when a command has emptied precmd_functions.
__shimux_line() {
    local code=$?
    (( ! ${__shimux_inside-0} )) || return 0
    local __shimux_inside=1
    {
        if [[ $CONTEXT == start ]]; then
            __shimux_reached=1
            [[ -n $__shimux_ended ]] || __shimux_end $code
            __shimux_reached=1 __shimux_ended=
            (( ++__shimux_serial ))
            __shimux_mark S ';at=prompt'
        elif [[ $CONTEXT == cont ]]; then
            __shimux_mark S ';at=continuation'
        fi
    } 2>/dev/null
    (( ! ${+widgets[__shimux_their_line]} )) || builtin zle __shimux_their_line -- "$@"
}

# Keeps the line that `exec` types out of the history.
__shimux_history() { [[ $1 != ' \. '*/shimux-<->/.* ]] }

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR-$HOME}/.zshenv"; fi
builtin sched +0 __shimux_after_start_up
