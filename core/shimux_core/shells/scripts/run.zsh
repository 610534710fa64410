# The part of run.sh for zsh.
#
# With errexit on, a failed expansion ends the shell before any trap can run. So the option stays off, the builtins that
# set it set __shimux_errexit instead, and a ZERR trap does its work: from then on, a DEBUG trap returns before each command.

__shimux_x_take_errexit='if [[ -o errexit ]]; then builtin unsetopt errexit; __shimux_errexit=1; fi'
__shimux_x_handler=$(builtin trap)
__shimux_x_handler=${(F)${(M)${(f)__shimux_x_handler}:#trap -- *(ERR|DEBUG)}}
__shimux_x_function=${functions[TRAPZERR]-} __shimux_x_subshell=$ZSH_SUBSHELL __shimux_x_returns=
__shimux_x_in_script='(( ${#${(@M)zsh_eval_context:#file}} > '${#${(@M)zsh_eval_context:#file}}' ))'
# The script's own trap would replace ours.
if [[ ! -o errreturn && $__shimux_x_script == *trap*ERR* ]]; then __shimux_x_returns=1; fi

# A function's EXIT trap runs in its caller, whose options and positional parameters are the ones to change.
__shimux_x_set() {
    builtin trap "{ [[ -z \${__shimux_errexit-} || -o localoptions ]] || { builtin unset __shimux_errexit; builtin setopt errexit }
        builtin $1 ${(j: :)${(@q)@[2,-1]}} 2>&9
        [[ -o localoptions ]] || { $__shimux_x_take_errexit }
        [[ -z \$__shimux_x_returns ]] || builtin setopt \${\${__shimux_errexit:+errreturn}:-noerrreturn}
    } 9>&2 2>/dev/null" EXIT
}

__shimux_x_complain() { (builtin eval "builtin exit 0; $__shimux_x_script") }

__shimux_x_tidy() {
    builtin trap - ZERR ${__shimux_x_stopping:+DEBUG}
    builtin eval "$__shimux_x_handler"
    [[ -z $__shimux_x_function ]] || functions[TRAPZERR]=$__shimux_x_function
    [[ -z $__shimux_x_returns ]] || builtin unsetopt errreturn
    [[ -z $__shimux_x_strict ]] || builtin unfunction set setopt unsetopt
    builtin unfunction __shimux_x_set
    builtin unset -m '__shimux_x_*'
}

[[ -z ${__shimux_errexit-} ]] || __shimux_x_strict=1
{
    if __shimux_x_parses; then
        for __shimux_x_flag in ${__shimux_x_strict:+set} ${__shimux_x_strict:+setopt} ${__shimux_x_strict:+unsetopt}; do
            functions[$__shimux_x_flag]="{ builtin set -- $__shimux_x_flag \"\$@\"; ${functions[__shimux_x_set]} } 2>/dev/null"
        done
        builtin trap '{ __shimux_x_failure=$?; '$__shimux_x_take_errexit'
            if [[ -n ${__shimux_errexit-} ]] && '$__shimux_x_in_script'; then
                (( ZSH_SUBSHELL == __shimux_x_subshell )) || builtin exit $__shimux_x_failure
                __shimux_x_stopping=1
                builtin trap "{ ! $__shimux_x_in_script || builtin return $__shimux_x_failure } 2>/dev/null" DEBUG
                builtin return $__shimux_x_failure
            fi } 2>/dev/null' ZERR
        __shimux_x_script="$__shimux_x_enter; $__shimux_x_script"
        __shimux_x_part="${${__shimux_errexit:+$__shimux_x_returns}:+builtin setopt errreturn; }"
        __shimux_x_part+="$__shimux_x_env builtin eval \"\$__shimux_x_script\" $__shimux_x_stdin"
        builtin . =(<<<$__shimux_x_part)
        { __shimux_x_status=$?; } 2>/dev/null
    else
        { __shimux_x_status=2; } 2>/dev/null
    fi
} always {
    {
        builtin eval "$__shimux_x_take_errexit"
        [[ -n $__shimux_x_status ]] || __shimux_x_finish $(( TRY_BLOCK_INTERRUPT ? 130 : 1 ))
    } 2>/dev/null
}
{ __shimux_x_finish "$__shimux_x_status" && \:; } 2>/dev/null
