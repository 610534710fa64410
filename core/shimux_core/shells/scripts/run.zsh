# The part of run.sh for zsh.
#
# With errexit on, a failed expansion ends the shell before any trap can run. So the option stays off, the builtins that
# set it set __shimux_errexit instead, and a ZERR trap does its work: from then on, a DEBUG trap returns before each command.

__shimux_x_take_errexit='if [[ -o errexit ]]; then builtin unsetopt errexit; __shimux_errexit=1; fi'
__shimux_x_in_script='(( ${#${(@M)zsh_eval_context[@]:#file}} > '${#${(@M)zsh_eval_context[@]:#file}}' ))'
__shimux_x_traps=$(builtin trap)
__shimux_x_traps=${(F)${(M)${(f)__shimux_x_traps}[@]:#trap -- *(ERR|DEBUG)}}
__shimux_x_function=${functions[TRAPZERR]-} __shimux_x_subshell=$ZSH_SUBSHELL __shimux_x_stopping= __shimux_x_handler=

# An assignment in front of a builtin is not exported.
__shimux_x_exported=$(() { for 1 in ${(s: :)__shimux_x_pagers}; do builtin typeset -p "$1"; done; } 2>/dev/null)
[[ -z $__shimux_x_env ]] || builtin export ${(s: :)__shimux_x_env}

# The stand-ins for builtins. A function's EXIT trap runs in its caller, whose options, positional parameters and traps
# are the ones to change.
__shimux_x_set='builtin trap "{
    [[ -z \${__shimux_errexit-} || -o localoptions ]] || { builtin unset __shimux_errexit; builtin setopt errexit; }
    builtin NAME ${(j: :)${(@q)@}} 2>&9
    [[ -o localoptions ]] || { $__shimux_x_take_errexit; }
} 9>&2 2>/dev/null" EXIT'
__shimux_x_trap='[[ ${1-} != -- ]] || builtin shift
if [[ " ${(j: :)${@:2}} " == *" "(Z|)ERR" "* ]]; then
    __shimux_x_handler=${1:#-}
    builtin set -- "$1" ${${@:2}:#(Z|)ERR}
fi
(( $# == 1 )) || builtin trap "builtin trap ${1+--} ${(j: :)${(@q)@}}" EXIT'

# Each of the commands that the script runs inside holds a job number, so its first job is not 1. In the stand-ins for
# the builtins that take jobs, a number that names none means the job that would have had it at the prompt.
__shimux_x_job='builtin emulate -L zsh
builtin local -a __shimux_x_free
__shimux_x_free=({1..$((${#jobstates} + __shimux_x_held))})
__shimux_x_free=(${__shimux_x_free:#(${(~j:|:)${(k)jobstates}})})
builtin local -i __shimux_x_at __shimux_x_rank __shimux_x_number
for ((__shimux_x_at = 1; __shimux_x_at <= $#; __shimux_x_at++)); do
    [[ $argv[__shimux_x_at] == %<-> ]] || builtin continue
    __shimux_x_number=${argv[__shimux_x_at]#%}
    __shimux_x_rank=${__shimux_x_free[(i)$__shimux_x_number]}
    ((__shimux_x_rank > __shimux_x_held)) || __shimux_x_number="__shimux_x_free[__shimux_x_held] + __shimux_x_rank"
    if [[ -z ${jobstates[$__shimux_x_number]-} ]]; then
        builtin print -ru9 -- "$0: $argv[__shimux_x_at]: no such job"
        [[ $0 == (kill|disown) ]] && builtin return 1 || builtin return 127
    fi
    argv[__shimux_x_at]=%$__shimux_x_number
done'
__shimux_x_job_builtins= __shimux_x_held=$((7 - ${__shimux_x_far:-0}))
if [[ $__shimux_x_script == *%[1-9]* ]]; then
    for __shimux_x_flag in kill wait fg bg disown jobs; do
        (( ${+functions[$__shimux_x_flag]} )) || __shimux_x_job_builtins+=" $__shimux_x_flag"
    done
fi
for __shimux_x_flag in ${=__shimux_x_job_builtins}; do
    functions[$__shimux_x_flag]="{ $__shimux_x_job; } 9>&2 2>/dev/null; builtin $__shimux_x_flag \"\$@\" && builtin return"
done

# An eval parses all of its text first, and takes some that the end of a block would complete.
__shimux_x_complain() { (builtin eval "builtin return 0; $__shimux_x_script"); }

__shimux_x_tidy() {
    builtin trap - ZERR ${__shimux_x_stopping:+DEBUG}
    builtin eval "$__shimux_x_traps"
    [[ -z $__shimux_x_env ]] || builtin unset ${(s: :)__shimux_x_pagers}
    builtin eval "$__shimux_x_exported"
    [[ -z $__shimux_x_function ]] || functions[TRAPZERR]=$__shimux_x_function
    [[ -z $__shimux_x_strict ]] || builtin unfunction set setopt unsetopt
    [[ -z $__shimux_x_trap ]] || builtin unfunction trap
    for __shimux_x_flag in ${=__shimux_x_job_builtins}; do
        [[ ${functions[$__shimux_x_flag]-} != *__shimux_x_free* ]] || builtin unfunction $__shimux_x_flag
    done
    builtin unset -m '__shimux_x_*'
}

[[ -z ${__shimux_errexit-} ]] || __shimux_x_strict=1
[[ $__shimux_x_script == *trap*ERR* ]] || __shimux_x_trap=
{
    if __shimux_x_parses && __shimux_x_parses_between '' ''; then
        for __shimux_x_flag in ${__shimux_x_strict:+set} ${__shimux_x_strict:+setopt} ${__shimux_x_strict:+unsetopt}; do
            functions[$__shimux_x_flag]="{ ${__shimux_x_set/NAME/$__shimux_x_flag}; } 2>/dev/null"
        done
        [[ -z $__shimux_x_trap ]] || functions[trap]="{ $__shimux_x_trap; } 2>/dev/null"
        builtin trap '{ __shimux_x_failure=$?; '"$__shimux_x_take_errexit"'; } 2>/dev/null
            if { [[ -n $__shimux_x_handler && -z $__shimux_x_stopping ]] && '"$__shimux_x_in_script"'; } 2>/dev/null; then
                { __shimux_x_return $__shimux_x_failure && \:; } 2>/dev/null
                builtin eval "$__shimux_x_handler"
            fi
            { if [[ -n ${__shimux_errexit-} ]] && '"$__shimux_x_in_script"'; then
                if (( ZSH_SUBSHELL != __shimux_x_subshell )); then
                    builtin unset HISTFILE zshexit_functions "functions[zshexit]"
                    builtin exit $__shimux_x_failure
                fi
                __shimux_x_stopping=1
                builtin trap "{ ! $__shimux_x_in_script || builtin return $__shimux_x_failure; } 2>/dev/null" DEBUG
                builtin return $__shimux_x_failure
            fi; } 2>/dev/null' ZERR
        __shimux_x_script="$__shimux_x_enter; $__shimux_x_script"
        builtin . =(<<<"builtin eval \"\$__shimux_x_script\" $__shimux_x_stdin")
        { __shimux_x_status=$?; } 2>/dev/null
    else
        { __shimux_x_status=2 __shimux_x_strict= __shimux_x_trap=; } 2>/dev/null
    fi
} always {
    {
        builtin eval "$__shimux_x_take_errexit"
        [[ -n $__shimux_x_status ]] || __shimux_x_finish $(( TRY_BLOCK_INTERRUPT ? 130 : 1 ))
    } 2>/dev/null
}
{ __shimux_x_finish "$__shimux_x_status" && \:; } 2>/dev/null
