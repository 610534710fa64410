# Read by `fish -C`, after the user's configuration. Its hooks print the marks described in marks.py.

set -g __shimux_token $_SHIMUX_TOKEN
set -g __shimux_serial 0
if set -q _SHIMUX_TMUX_DIRECTORY
    set -l found (command -s tmux)
    if test -z "$found"; or test (realpath -- $found) != (realpath -- $_SHIMUX_TMUX_DIRECTORY/tmux)
        set -gx PATH $_SHIMUX_TMUX_DIRECTORY $PATH
    end
end
for __shimux_name in _SHIMUX_TOKEN _SHIMUX_SHELL _SHIMUX_TMUX_DIRECTORY _SHIMUX_SCRIPT
    set -e $__shimux_name
end
set -e __shimux_name
if test -z "$__shimux_token"
    set -e __shimux_token
    set -e __shimux_serial
    exit 0
end

function __shimux_mark
    printf '\e]133;%s;shimux=%s.%s%s\a' $argv[1] $__shimux_token $__shimux_serial "$argv[2]"
end

function __shimux_start --on-event fish_preexec
    set -l line (string escape --style=url -- (string sub -l 1000 -- $argv[1] | string collect))
    set -l directory (string escape --style=url -- $PWD)
    __shimux_mark C ";cwd=$directory;line=$line"
end

function __shimux_end --on-event fish_postexec
    __shimux_mark "D;$status"
end

function __shimux_prompt --on-event fish_prompt --on-event fish_cancel
    set -g __shimux_serial (math $__shimux_serial + 1)
    __shimux_mark S ';at=prompt'
end

# fish keeps a line with a syntax error for editing, and starts no new prompt.
function __shimux_error --on-event fish_posterror
    __shimux_mark D
    __shimux_prompt
end
