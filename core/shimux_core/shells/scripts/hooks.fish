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
    set -q __shimux_submitted; and commandline -r ''
    set -e __shimux_submitted
    __shimux_prompt
end

# `exec` presses this key after it has pasted a script between two invisible characters, which part it from whatever was
# left on the line. A paste loses its tabs, so a third stands for those.
function __shimux_submit
    set -l line (commandline | string collect)
    set -l script
    string match -qr -- '(?s)\x{2063}(?<script>.*)\x{2063}' $line; or return
    commandline -r -- (string replace -a -- \u2064 \t $script | string collect)
    commandline --is-valid 2>/dev/null
    # After a last backslash, too, fish would wait for another line.
    if test $status = 2; or string match -qr -- '(?m)^[^#\n]*(?<!\x5c)(\x5c\x5c)*\x5c\z' $script
        __shimux_mark S ';at=continuation'
    else
        set -g __shimux_submitted
        # From fish 4 on this would run here, and a syntax error would name this function; the binding does it.
        string match -q '3.*' $version; and commandline -f execute
    end
end

function __shimux_accepted --on-event fish_preexec
    set -e __shimux_submitted
end

for __shimux_mode in default insert
    if string match -q '3.*' $version
        bind -M $__shimux_mode \e\[24\;8~ __shimux_submit
    else
        bind -M $__shimux_mode ctrl-alt-shift-f12 __shimux_submit execute
    end
end
set -e __shimux_mode
