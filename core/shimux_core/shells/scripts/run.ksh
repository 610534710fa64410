# What mksh and ksh93 need before run.dash.
#
# They can drop a script and go straight to their prompt: mksh at Ctrl-C and Ctrl-\, ksh93 at Ctrl-Z. So while it runs,
# PS1 ends with a hook that reports its end. A copy of PS1 that the script keeps does nothing once the tag is unset.
# The start of PS1 may run commands, so the hook cannot count on $?.

if [ "$__shimux_x_kind" = mksh ]; then
    __shimux_x_hook='${__shimux_x_tag+${|__shimux_x_finish $(($? > 128 ? $? : 130)) 2>/dev/null && \:;}}'
    # It has no trap for SIGURG.
    __shimux_x_begin=${__shimux_x_begin%'\007'}';stop=INT\007'
else
    # ksh93 goes on reading a PS1 that was changed under it, so the tidying is left to the next script or Ctrl-C.
    __shimux_x_hook='${__shimux_x_tag+$(__shimux_x_report $((128 + $(command kill -l TSTP))))}'
fi
if (PS1=) 2>/dev/null; then PS1=${PS1-}$__shimux_x_hook; fi

__shimux_x_unhook() {
    case ${PS1-} in *"$__shimux_x_hook"*) command eval 'PS1=${PS1//"$__shimux_x_hook"}' ;; esac
}
