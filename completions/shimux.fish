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
            set offer 'new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo notify agent bg api mcp skill remote status ping server help completions version doctor alias install-cli'
        case 'repo *'
            set offer 'add ls rm worktree-list worktree-create worktree-remove'
        case 'agent *'
            set offer 'spawn ls peers stats kinds type send inbox wait'
        case 'api *'
            set offer 'list describe call'
        case 'mcp *'
            set offer 'serve call'
        case 'remote *'
            set offer 'ls call'
        case 'server *'
            set offer 'stop restart log'
        case 'new -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --json'
        case 'new --idle-time' 'new --timeout' 'new --wait-for' 'new --wait-gone' 'new -n' 'new --name' 'new --size' 'new --env'
            set offer @none
        case 'new *'
            set offer @directory
        case 'run -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --cwd -d --detach --json'
        case 'run --idle-time' 'run --timeout' 'run --wait-for' 'run --wait-gone' 'run -n' 'run --name' 'run --size' 'run --env'
            set offer @none
        case 'run --cwd'
            set offer @directory
        case 'run *'
            set offer @none
        case 'restart -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --json'
        case 'restart --idle-time' 'restart --timeout' 'restart --wait-for' 'restart --wait-gone'
            set offer @none
        case 'restart *'
            set offer @target
        case 'split -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --right --cwd --env --json'
        case 'split --idle-time' 'split --timeout' 'split --wait-for' 'split --wait-gone' 'split --env'
            set offer @none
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
            set offer --json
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
        case 'attach -'
            set offer '--read-only --json'
        case 'attach *'
            set offer @target
        case 'send -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing -l --literal -e --escapes --stdin --json'
        case 'send --idle-time' 'send --timeout' 'send --wait-for' 'send --wait-gone'
            set offer @none
        case 'send *'
            set offer @target
        case 'type -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --enter --stdin --json'
        case 'type --idle-time' 'type --timeout' 'type --wait-for' 'type --wait-gone'
            set offer @none
        case 'type *'
            set offer @target
        case 'press -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --json'
        case 'press --idle-time' 'press --timeout' 'press --wait-for' 'press --wait-gone'
            set offer @none
        case 'press *'
            set offer @target
        case 'is-typing -'
            set offer --json
        case 'is-typing *'
            set offer @target
        case 'click -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --first --at --button --json'
        case 'click --idle-time' 'click --timeout' 'click --wait-for' 'click --wait-gone' 'click --at'
            set offer @none
        case 'click --button'
            set offer 'left middle right'
        case 'click *'
            set offer @target
        case 'scroll -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --at --json'
        case 'scroll --idle-time' 'scroll --timeout' 'scroll --wait-for' 'scroll --wait-gone' 'scroll --at'
            set offer @none
        case 'scroll *'
            set offer @target
        case 'wait -'
            set offer '--regex --ignore-case --screen --idle-time --timeout --gone --idle --exit --command --json'
        case 'wait --idle-time' 'wait --timeout' 'wait --gone'
            set offer @none
        case 'wait *'
            set offer @target
        case 'capture -'
            set offer '-n --lines --all --format --join --no-dim --only --json'
        case 'capture -n' 'capture --lines' 'capture --only'
            set offer @none
        case 'capture --format'
            set offer 'text raw ansi html'
        case 'capture *'
            set offer @target
        case 'exec -'
            set offer '--stdin --assume-shell --timeout --json'
        case 'exec --timeout'
            set offer @none
        case 'exec *'
            set offer @target
        case 'commands -'
            set offer '--last --index --output --json'
        case 'commands --index'
            set offer @none
        case 'commands *'
            set offer @target
        case 'read -'
            set offer '--all --since-mark --cursor --reader -f --follow --limit --max-bytes --raw --timeout --json'
        case 'read --since-mark' 'read --cursor' 'read --reader' 'read --limit' 'read --max-bytes' 'read --timeout'
            set offer @none
        case 'read *'
            set offer @target
        case 'mark -'
            set offer --json
        case 'mark *'
            set offer @target
        case 'screenshot -'
            set offer '-o --output --format --scale --json'
        case 'screenshot -o' 'screenshot --output'
            set offer @file
        case 'screenshot --format'
            set offer 'png svg'
        case 'screenshot --scale'
            set offer @none
        case 'screenshot *'
            set offer @target
        case 'export -'
            set offer '-o --output --json'
        case 'export -o' 'export --output'
            set offer @file
        case 'export *'
            set offer @target
        case 'open -'
            set offer '-w --wait -n --name -g --goto --json'
        case 'open -n' 'open --name'
            set offer @none
        case 'open *'
            set offer @file
        case 'diff -'
            set offer '-w --wait -n --name --json'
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
            set offer '-C --repo --delete-branch --allow-unmerged --discard-ignored --kill-sessions -f --force --json'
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
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --model --cwd --args --json'
        case 'agent.spawn --idle-time' 'agent.spawn --timeout' 'agent.spawn --wait-for' 'agent.spawn --wait-gone' 'agent.spawn -n' 'agent.spawn --name' 'agent.spawn --size' 'agent.spawn --env' 'agent.spawn --model' 'agent.spawn --args'
            set offer @none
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
            set offer '--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --json'
        case 'agent.type --idle-time' 'agent.type --timeout' 'agent.type --wait-for' 'agent.type --wait-gone'
            set offer @none
        case 'agent.type *'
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
            set offer '--from --limit --timeout --json'
        case 'agent.wait --from'
            set offer @target
        case 'agent.wait --limit' 'agent.wait --timeout'
            set offer @none
        case 'agent.wait *'
            set offer @none
        case 'api.list -'
            set offer --json
        case 'api.list *'
            set offer @none
        case 'api.describe -'
            set offer --json
        case 'api.describe *'
            set offer 'new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type bg agent.send agent.inbox agent.wait api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli'
        case 'api.call -'
            set offer --json
        case 'api.call *'
            set offer 'new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type bg agent.send agent.inbox agent.wait api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli'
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
            set offer 'new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo notify agent bg api mcp skill remote status ping server help completions version doctor alias install-cli'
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
