# Runs one script of `exec` in an interactive fish, between marks, and leaves nothing behind. wrapper.py puts the
# __shimux_x_ variables in front, and the pagers as local ones.

# This event also comes after Ctrl-C or Ctrl-\, and after an `exit`, which leaves only this file but means the shell.
function __shimux_x_interrupted --on-event fish_postexec
    set -l code $status
    set -l script $__shimux_x_script
    __shimux_x_finish $code
    if not contains $code 130 131; and string match -qr -- '(?m)(^|[;&|])\h*((and|or|not|else|begin|builtin)\h+)*exit\h*($|[;&|#\d$(])' $script
        exit $code
    end
end

function __shimux_x_finish
    set -l code $argv[1]
    builtin printf '\e]133;D;%s;shimux=%s;guest=1%s\a' $code $__shimux_x_tag "$argv[2]" >/dev/tty
    functions -e __shimux_x_interrupted __shimux_x_enter __shimux_x_run __shimux_x_finish
    for name in (set -gn | string match '__shimux_x_*')
        set -eg $name
    end
    return $code
end

function __shimux_x_enter
    return $__shimux_x_before
end

# `return` leaves just this function, which has no scope of its own.
function __shimux_x_run --no-scope-shadowing
    __shimux_x_enter
    eval $__shimux_x_script
end

builtin printf $__shimux_x_begin >/dev/tty
# Only `source` finds every mistake before it starts.
if not builtin printf 'return 0; %s' $__shimux_x_script | source
    __shimux_x_finish 2 ';refused=1'
    return 2
else if test -n "$__shimux_x_stdin"
    __shimux_x_run </dev/null
else
    __shimux_x_run
end
__shimux_x_finish $status
