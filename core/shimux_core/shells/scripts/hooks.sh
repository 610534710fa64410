# Read through ENV by a POSIX shell, which has no hooks: `exec` makes each command print its own marks.

__shimux_token=${_SHIMUX_TOKEN-} __shimux_tmux=${_SHIMUX_TMUX_DIRECTORY-}
if [ "$ENV" = '${_SHIMUX_SCRIPT}' ]; then
    if [ "${_SHIMUX_ENV+set}" ]; then ENV=$_SHIMUX_ENV; else unset ENV; fi
fi
unset _SHIMUX_TOKEN _SHIMUX_SHELL _SHIMUX_TMUX_DIRECTORY _SHIMUX_ENV _SHIMUX_SCRIPT

if [ "${ENV-}" ]; then
    eval "__shimux_rc=\"$ENV\""
    if [ -r "$__shimux_rc" ]; then . "$__shimux_rc"; fi
fi
if [ "$__shimux_tmux" ] && ! [ "$(command -v tmux)" -ef "$__shimux_tmux/tmux" ]; then
    PATH=$__shimux_tmux:$PATH
fi
if [ "$__shimux_token" ]; then printf '\033]133;S;shimux=%s;at=unmarked\007' "$__shimux_token"; fi
unset __shimux_token __shimux_tmux __shimux_rc
