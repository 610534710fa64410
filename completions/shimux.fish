# Completion for shimux, printed by `shimux completions fish`.
function __shimux_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l previous $words[-1]
    set -l verb ''
    set -l server
    set -l offer
    set -l index 2
    while test $index -le (count $words)
        set -l word $words[$index]
        set index (math $index + 1)
        switch "$verb/$word"
            case '*/--'
                __fish_complete_path "$current"
                return
            case /--instance /--socket /--host
                set -a server $word $words[$index]
                set index (math $index + 1)
            case '*/-*'
            case '/*'
                set verb $word
            case 'repo/*' 'agent/*' 'api/*' 'mcp/*' 'remote/*' 'server/*'
                set verb $verb.$word
        end
    end
    string match -q -- '-*' "$current"; and set previous -
    switch "$verb $previous"
        case ' -'
            set offer '--instance --socket --host --json --help --version'
        case ' --socket'
            set offer @file
        case ' --instance' ' --host'
            set offer @none
        case ' *'
            set offer 'new run restart split ls tree kill rename resize pause resume label focus restore signal attach send type press is-typing click hover drag scroll wait capture cells exec commands read mark grep screenshot export open diff repo notify agent bg events api mcp skill remote status ping server help completions version doctor alias install-cli'
        case 'repo *'
            set offer 'add ls rm worktree-list worktree-create worktree-remove'
        case 'agent *'
            set offer 'spawn ls peers stats kinds type report explain send inbox wait'
        case 'api *'
            set offer 'list describe call'
        case 'mcp *'
            set offer 'serve call'
        case 'remote *'
            set offer 'ls call'
        case 'server *'
            set offer 'stop restart log'
        case 'new -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port -n --name --size --env --unset --clean --json'
        case 'new --or' 'new --fail-on' 'new --idle-time' 'new --timeout' 'new --wait-for' 'new --wait-gone' 'new --wait-port' 'new -n' 'new --name' 'new --size' 'new --env' 'new --unset'
            set offer @none
        case 'new --print'
            set offer 'screen new none'
        case 'new *'
            set offer @directory
        case 'run -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port -n --name --size --env --unset --cwd -d --detach --json'
        case 'run --or' 'run --fail-on' 'run --idle-time' 'run --timeout' 'run --wait-for' 'run --wait-gone' 'run --wait-port' 'run -n' 'run --name' 'run --size' 'run --env' 'run --unset'
            set offer @none
        case 'run --print'
            set offer 'screen new none'
        case 'run --cwd'
            set offer @directory
        case 'run *'
            set offer @none
        case 'restart -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --grace --json'
        case 'restart --or' 'restart --fail-on' 'restart --idle-time' 'restart --timeout' 'restart --wait-for' 'restart --wait-gone' 'restart --wait-port' 'restart --grace'
            set offer @none
        case 'restart --print'
            set offer 'screen new none'
        case 'restart *'
            set offer @target
        case 'split -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --right --window --cwd --env --json'
        case 'split --or' 'split --fail-on' 'split --idle-time' 'split --timeout' 'split --wait-for' 'split --wait-gone' 'split --wait-port' 'split --env'
            set offer @none
        case 'split --print'
            set offer 'screen new none'
        case 'split --cwd'
            set offer @directory
        case 'split *'
            set offer @target
        case 'ls -'
            set offer '-p --by-project --project -q --names --json'
        case 'ls --project'
            set offer @directory
        case 'ls *'
            set offer @none
        case 'tree -'
            set offer '-p --by-project --project --json'
        case 'tree --project'
            set offer @directory
        case 'tree *'
            set offer @none
        case 'kill -'
            set offer '--ended --grace --json'
        case 'kill --grace'
            set offer @none
        case 'kill *'
            set offer @target
        case 'rename -'
            set offer --json
        case 'rename *'
            set offer @target
        case 'resize -'
            set offer --json
        case 'resize *'
            set offer @target
        case 'pause -'
            set offer --json
        case 'pause *'
            set offer @target
        case 'resume -'
            set offer --json
        case 'resume *'
            set offer @target
        case 'label -'
            set offer --json
        case 'label *'
            set offer @target
        case 'focus -'
            set offer --json
        case 'focus *'
            set offer @target
        case 'restore -'
            set offer '--run --list --forget --json'
        case 'restore *'
            set offer @none
        case 'signal -'
            set offer '--leader --json'
        case 'signal *'
            set offer @target
        case 'attach -'
            set offer '--read-only --json'
        case 'attach *'
            set offer @target
        case 'send -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --force -l --literal -e --escapes --stdin --json'
        case 'send --or' 'send --fail-on' 'send --idle-time' 'send --timeout' 'send --wait-for' 'send --wait-gone' 'send --wait-port'
            set offer @none
        case 'send --print'
            set offer 'screen new none'
        case 'send *'
            set offer @target
        case 'type -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --force --enter --stdin --paste --keys --delay --json'
        case 'type --or' 'type --fail-on' 'type --idle-time' 'type --timeout' 'type --wait-for' 'type --wait-gone' 'type --wait-port' 'type --delay'
            set offer @none
        case 'type --print'
            set offer 'screen new none'
        case 'type *'
            set offer @target
        case 'press -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --json'
        case 'press --or' 'press --fail-on' 'press --idle-time' 'press --timeout' 'press --wait-for' 'press --wait-gone' 'press --wait-port'
            set offer @none
        case 'press --print'
            set offer 'screen new none'
        case 'press *'
            set offer @target
        case 'is-typing -'
            set offer --json
        case 'is-typing *'
            set offer @target
        case 'click -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --first --at --button --json'
        case 'click --or' 'click --fail-on' 'click --idle-time' 'click --timeout' 'click --wait-for' 'click --wait-gone' 'click --wait-port' 'click --at'
            set offer @none
        case 'click --print'
            set offer 'screen new none'
        case 'click --button'
            set offer 'left middle right'
        case 'click *'
            set offer @target
        case 'hover -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --first --at --json'
        case 'hover --or' 'hover --fail-on' 'hover --idle-time' 'hover --timeout' 'hover --wait-for' 'hover --wait-gone' 'hover --wait-port' 'hover --at'
            set offer @none
        case 'hover --print'
            set offer 'screen new none'
        case 'hover *'
            set offer @target
        case 'drag -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --first --at --button --to --json'
        case 'drag --or' 'drag --fail-on' 'drag --idle-time' 'drag --timeout' 'drag --wait-for' 'drag --wait-gone' 'drag --wait-port' 'drag --at' 'drag --to'
            set offer @none
        case 'drag --print'
            set offer 'screen new none'
        case 'drag --button'
            set offer 'left middle right'
        case 'drag *'
            set offer @target
        case 'scroll -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --unless-typing --at --json'
        case 'scroll --or' 'scroll --fail-on' 'scroll --idle-time' 'scroll --timeout' 'scroll --wait-for' 'scroll --wait-gone' 'scroll --wait-port' 'scroll --at'
            set offer @none
        case 'scroll --print'
            set offer 'screen new none'
        case 'scroll *'
            set offer @target
        case 'wait -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --gone --idle --exit --command --port --next --reader --new --since-mark --cursor --also --all --json'
        case 'wait --or' 'wait --fail-on' 'wait --idle-time' 'wait --timeout' 'wait --gone' 'wait --port' 'wait --reader' 'wait --since-mark' 'wait --cursor'
            set offer @none
        case 'wait --print'
            set offer 'screen new none'
        case 'wait --also'
            set offer @target
        case 'wait *'
            set offer @target
        case 'capture -'
            set offer '--ago --at-mark --at -n --lines --all --format --join --no-dim --only --json'
        case 'capture --ago' 'capture --at-mark' 'capture --at' 'capture -n' 'capture --lines' 'capture --only'
            set offer @none
        case 'capture --format'
            set offer 'text raw ansi html'
        case 'capture *'
            set offer @target
        case 'cells -'
            set offer '--after --timeout --json'
        case 'cells --after' 'cells --timeout'
            set offer @none
        case 'cells *'
            set offer @target
        case 'exec -'
            set offer '--stdin --assume-shell --no-stdin --resume --timeout --on-timeout --keep-waiting --json'
        case 'exec --timeout'
            set offer @none
        case 'exec --on-timeout'
            set offer 'continue interrupt'
        case 'exec *'
            set offer @target
        case 'commands -'
            set offer '--last --index --output --json'
        case 'commands --index'
            set offer @none
        case 'commands *'
            set offer @target
        case 'read -'
            set offer '--all --since-mark --cursor --tail --timestamps --reader -f --follow --limit --max-bytes --raw --timeout --json'
        case 'read --since-mark' 'read --cursor' 'read --tail' 'read --reader' 'read --limit' 'read --max-bytes' 'read --timeout'
            set offer @none
        case 'read *'
            set offer @target
        case 'mark -'
            set offer --json
        case 'mark *'
            set offer @target
        case 'grep -'
            set offer '-i --ignore-case -F --fixed-strings --limit --json'
        case 'grep --limit'
            set offer @none
        case 'grep *'
            set offer @none
        case 'screenshot -'
            set offer '--ago --at-mark --at --window -o --output --format --scale --json'
        case 'screenshot --ago' 'screenshot --at-mark' 'screenshot --at' 'screenshot --scale'
            set offer @none
        case 'screenshot -o' 'screenshot --output'
            set offer @file
        case 'screenshot --format'
            set offer 'png svg'
        case 'screenshot *'
            set offer @target
        case 'export -'
            set offer '-o --output --format --json'
        case 'export -o' 'export --output'
            set offer @file
        case 'export --format'
            set offer 'cast html'
        case 'export *'
            set offer @target
        case 'open -'
            set offer '-w --wait -n --name --split -g --goto --json'
        case 'open -n' 'open --name'
            set offer @none
        case 'open *'
            set offer @file
        case 'diff -'
            set offer '-w --wait -n --name --split --json'
        case 'diff -n' 'diff --name'
            set offer @none
        case 'diff *'
            set offer @file
        case 'repo.add -'
            set offer '-n --name --json'
        case 'repo.add -n' 'repo.add --name'
            set offer @none
        case 'repo.add *'
            set offer @directory
        case 'repo.ls -'
            set offer --json
        case 'repo.ls *'
            set offer @none
        case 'repo.rm -'
            set offer --json
        case 'repo.rm *'
            set offer @directory
        case 'repo.worktree-list -'
            set offer '-C --repo --json'
        case 'repo.worktree-list -C' 'repo.worktree-list --repo'
            set offer @directory
        case 'repo.worktree-list *'
            set offer @none
        case 'repo.worktree-create -'
            set offer '-C --repo --from --spawn-session -n --name --json'
        case 'repo.worktree-create -C' 'repo.worktree-create --repo'
            set offer @directory
        case 'repo.worktree-create --from' 'repo.worktree-create -n' 'repo.worktree-create --name'
            set offer @none
        case 'repo.worktree-create *'
            set offer @none
        case 'repo.worktree-remove -'
            set offer '-C --repo --delete-branch --allow-unmerged --discard-ignored --missing --kill-sessions -f --force --json'
        case 'repo.worktree-remove -C' 'repo.worktree-remove --repo'
            set offer @directory
        case 'repo.worktree-remove *'
            set offer @directory
        case 'notify -'
            set offer '--title --json'
        case 'notify --title'
            set offer @none
        case 'notify *'
            set offer @none
        case 'agent.spawn -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port -n --name --size --env --unset --model --cwd --args --json'
        case 'agent.spawn --or' 'agent.spawn --fail-on' 'agent.spawn --idle-time' 'agent.spawn --timeout' 'agent.spawn --wait-for' 'agent.spawn --wait-gone' 'agent.spawn --wait-port' 'agent.spawn -n' 'agent.spawn --name' 'agent.spawn --size' 'agent.spawn --env' 'agent.spawn --unset' 'agent.spawn --model' 'agent.spawn --args'
            set offer @none
        case 'agent.spawn --print'
            set offer 'screen new none'
        case 'agent.spawn --cwd'
            set offer @directory
        case 'agent.spawn *'
            set offer @none
        case 'agent.ls -'
            set offer --json
        case 'agent.ls *'
            set offer @none
        case 'agent.peers -'
            set offer --json
        case 'agent.peers *'
            set offer @none
        case 'agent.stats -'
            set offer --json
        case 'agent.stats *'
            set offer @none
        case 'agent.kinds -'
            set offer --json
        case 'agent.kinds *'
            set offer @none
        case 'agent.type -'
            set offer '--or --fail-on --regex --ignore-case --screen --print --keep-waiting --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --wait-port --wait-turn --json'
        case 'agent.type --or' 'agent.type --fail-on' 'agent.type --idle-time' 'agent.type --timeout' 'agent.type --wait-for' 'agent.type --wait-gone' 'agent.type --wait-port'
            set offer @none
        case 'agent.type --print'
            set offer 'screen new none'
        case 'agent.type *'
            set offer @target
        case 'agent.report -'
            set offer '--stdin --answer --conversation --json'
        case 'agent.report --answer' 'agent.report --conversation'
            set offer @none
        case 'agent.report *'
            set offer 'working idle needs-input'
        case 'agent.explain -'
            set offer --json
        case 'agent.explain *'
            set offer @target
        case 'bg -'
            set offer --json
        case 'bg *'
            set offer @file
        case 'agent.send -'
            set offer --json
        case 'agent.send *'
            set offer @target
        case 'agent.inbox -'
            set offer '--from --limit --peek --all --json'
        case 'agent.inbox --from'
            set offer @target
        case 'agent.inbox --limit'
            set offer @none
        case 'agent.inbox *'
            set offer @none
        case 'agent.wait -'
            set offer '--from --limit --turn --all --timeout --json'
        case 'agent.wait --from'
            set offer @target
        case 'agent.wait --limit' 'agent.wait --timeout'
            set offer @none
        case 'agent.wait *'
            set offer @target
        case 'events -'
            set offer '--cursor -f --follow --timeout --json'
        case 'events --cursor' 'events --timeout'
            set offer @none
        case 'events *'
            set offer @none
        case 'api.list -'
            set offer --json
        case 'api.list *'
            set offer @none
        case 'api.describe -'
            set offer --json
        case 'api.describe *'
            set offer 'new run restart split ls tree kill rename resize pause resume label focus restore signal attach send type press is-typing click hover drag scroll wait capture cells exec commands read mark grep screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type agent.report agent.explain bg agent.send agent.inbox agent.wait events api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli'
        case 'api.call -'
            set offer --json
        case 'api.call *'
            set offer 'new run restart split ls tree kill rename resize pause resume label focus restore signal attach send type press is-typing click hover drag scroll wait capture cells exec commands read mark grep screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type agent.report agent.explain bg agent.send agent.inbox agent.wait events api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli'
        case 'mcp.serve -'
            set offer '--read-only --own-sessions --json'
        case 'mcp.serve *'
            set offer @none
        case 'mcp.call -'
            set offer --json
        case 'mcp.call *'
            set offer @none
        case 'skill -'
            set offer --json
        case 'skill *'
            set offer @none
        case 'remote.ls -'
            set offer '-p --by-project --project -q --names --instance --socket --json'
        case 'remote.ls --project'
            set offer @directory
        case 'remote.ls --instance' 'remote.ls --socket'
            set offer @none
        case 'remote.ls *'
            set offer @none
        case 'remote.call -'
            set offer '--instance --socket --json'
        case 'remote.call --instance' 'remote.call --socket'
            set offer @none
        case 'remote.call *'
            set offer @none
        case 'status -'
            set offer --json
        case 'status *'
            set offer @target
        case 'ping -'
            set offer --json
        case 'ping *'
            set offer @none
        case 'server.stop -'
            set offer --json
        case 'server.stop *'
            set offer @none
        case 'server.restart -'
            set offer --json
        case 'server.restart *'
            set offer @none
        case 'server.log -'
            set offer --json
        case 'server.log *'
            set offer @none
        case 'help -'
            set offer --json
        case 'help *'
            set offer 'new run restart split ls tree kill rename resize pause resume label focus restore signal attach send type press is-typing click hover drag scroll wait capture cells exec commands read mark grep screenshot export open diff repo notify agent bg events api mcp skill remote status ping server help completions version doctor alias install-cli'
        case 'completions -'
            set offer --json
        case 'completions *'
            set offer 'bash zsh fish'
        case 'version -'
            set offer --json
        case 'version *'
            set offer @none
        case 'doctor -'
            set offer --json
        case 'doctor *'
            set offer @none
        case 'alias -'
            set offer '--dir --remove --json'
        case 'alias --dir'
            set offer @directory
        case 'alias *'
            set offer @none
        case 'install-cli -'
            set offer '--path --force --json'
        case 'install-cli --path'
            set offer @file
        case 'install-cli *'
            set offer @none
    end
    switch "$offer"
        case @none
        case @file
            __fish_complete_path "$current"
        case @directory
            __fish_complete_directories "$current"
        case @target
            command $words[1] $server ls --names 2>/dev/null
        case '*'
            string split ' ' -- $offer
    end
end
complete -c shimux -f -a '(__shimux_complete)'
