# Completion for shimux, printed by `shimux completions bash`.
_shimux() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} verb= offer word index
    local -a server=()
    for ((index = 1; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        case $verb/$word in
            */--) compopt -o default 2>/dev/null; COMPREPLY=(); return ;;
            /--instance | /--socket | /--host) server+=("$word" "${COMP_WORDS[++index]}") ;;
            */-*) ;;
            /*) verb=$word ;;
            repo/* | agent/* | api/* | mcp/* | remote/* | server/*) verb=$verb.$word ;;
        esac
    done
    [[ $current == -* ]] && previous=-
    case "$verb $previous" in
        ' -') offer='--instance --socket --host --json --help --version' ;;
        ' --socket') offer=@file ;;
        ' --instance' | ' --host') offer=@none ;;
        ' '*) offer='new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo notify agent bg api mcp skill remote status ping server help completions version doctor alias install-cli' ;;
        'repo '*) offer='add ls rm worktree-list worktree-create worktree-remove' ;;
        'agent '*) offer='spawn ls peers stats kinds type send inbox wait' ;;
        'api '*) offer='list describe call' ;;
        'mcp '*) offer='serve call' ;;
        'remote '*) offer='ls call' ;;
        'server '*) offer='stop restart log' ;;
        'new -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --json' ;;
        'new --idle-time' | 'new --timeout' | 'new --wait-for' | 'new --wait-gone' | 'new -n' | 'new --name' | 'new --size' | 'new --env') offer=@none ;;
        'new '*) offer=@directory ;;
        'run -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --cwd -d --detach --json' ;;
        'run --idle-time' | 'run --timeout' | 'run --wait-for' | 'run --wait-gone' | 'run -n' | 'run --name' | 'run --size' | 'run --env') offer=@none ;;
        'run --cwd') offer=@directory ;;
        'run '*) offer=@none ;;
        'restart -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --json' ;;
        'restart --idle-time' | 'restart --timeout' | 'restart --wait-for' | 'restart --wait-gone') offer=@none ;;
        'restart '*) offer=@target ;;
        'split -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --right --cwd --env --json' ;;
        'split --idle-time' | 'split --timeout' | 'split --wait-for' | 'split --wait-gone' | 'split --env') offer=@none ;;
        'split --cwd') offer=@directory ;;
        'split '*) offer=@target ;;
        'ls -') offer='-p --by-project --project -q --names --json' ;;
        'ls --project') offer=@directory ;;
        'ls '*) offer=@none ;;
        'tree -') offer='-p --by-project --project --json' ;;
        'tree --project') offer=@directory ;;
        'tree '*) offer=@none ;;
        'kill -') offer=--json ;;
        'kill '*) offer=@target ;;
        'rename -') offer=--json ;;
        'rename '*) offer=@target ;;
        'resize -') offer=--json ;;
        'resize '*) offer=@target ;;
        'pause -') offer=--json ;;
        'pause '*) offer=@target ;;
        'resume -') offer=--json ;;
        'resume '*) offer=@target ;;
        'attach -') offer='--read-only --json' ;;
        'attach '*) offer=@target ;;
        'send -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing -l --literal -e --escapes --stdin --json' ;;
        'send --idle-time' | 'send --timeout' | 'send --wait-for' | 'send --wait-gone') offer=@none ;;
        'send '*) offer=@target ;;
        'type -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --enter --stdin --json' ;;
        'type --idle-time' | 'type --timeout' | 'type --wait-for' | 'type --wait-gone') offer=@none ;;
        'type '*) offer=@target ;;
        'press -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --json' ;;
        'press --idle-time' | 'press --timeout' | 'press --wait-for' | 'press --wait-gone') offer=@none ;;
        'press '*) offer=@target ;;
        'is-typing -') offer=--json ;;
        'is-typing '*) offer=@target ;;
        'click -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --first --at --button --json' ;;
        'click --idle-time' | 'click --timeout' | 'click --wait-for' | 'click --wait-gone' | 'click --at') offer=@none ;;
        'click --button') offer='left middle right' ;;
        'click '*) offer=@target ;;
        'scroll -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --unless-typing --at --json' ;;
        'scroll --idle-time' | 'scroll --timeout' | 'scroll --wait-for' | 'scroll --wait-gone' | 'scroll --at') offer=@none ;;
        'scroll '*) offer=@target ;;
        'wait -') offer='--regex --ignore-case --screen --idle-time --timeout --gone --idle --exit --command --json' ;;
        'wait --idle-time' | 'wait --timeout' | 'wait --gone') offer=@none ;;
        'wait '*) offer=@target ;;
        'capture -') offer='-n --lines --all --format --join --no-dim --only --json' ;;
        'capture -n' | 'capture --lines' | 'capture --only') offer=@none ;;
        'capture --format') offer='text raw ansi html' ;;
        'capture '*) offer=@target ;;
        'exec -') offer='--stdin --assume-shell --timeout --json' ;;
        'exec --timeout') offer=@none ;;
        'exec '*) offer=@target ;;
        'commands -') offer='--last --index --output --json' ;;
        'commands --index') offer=@none ;;
        'commands '*) offer=@target ;;
        'read -') offer='--all --since-mark --cursor --reader -f --follow --limit --max-bytes --raw --timeout --json' ;;
        'read --since-mark' | 'read --cursor' | 'read --reader' | 'read --limit' | 'read --max-bytes' | 'read --timeout') offer=@none ;;
        'read '*) offer=@target ;;
        'mark -') offer=--json ;;
        'mark '*) offer=@target ;;
        'screenshot -') offer='-o --output --format --scale --json' ;;
        'screenshot -o' | 'screenshot --output') offer=@file ;;
        'screenshot --format') offer='png svg' ;;
        'screenshot --scale') offer=@none ;;
        'screenshot '*) offer=@target ;;
        'export -') offer='-o --output --json' ;;
        'export -o' | 'export --output') offer=@file ;;
        'export '*) offer=@target ;;
        'open -') offer='-w --wait -n --name -g --goto --json' ;;
        'open -n' | 'open --name') offer=@none ;;
        'open '*) offer=@file ;;
        'diff -') offer='-w --wait -n --name --json' ;;
        'diff -n' | 'diff --name') offer=@none ;;
        'diff '*) offer=@file ;;
        'repo.add -') offer='-n --name --json' ;;
        'repo.add -n' | 'repo.add --name') offer=@none ;;
        'repo.add '*) offer=@directory ;;
        'repo.ls -') offer=--json ;;
        'repo.ls '*) offer=@none ;;
        'repo.rm -') offer=--json ;;
        'repo.rm '*) offer=@directory ;;
        'repo.worktree-list -') offer='-C --repo --json' ;;
        'repo.worktree-list -C' | 'repo.worktree-list --repo') offer=@directory ;;
        'repo.worktree-list '*) offer=@none ;;
        'repo.worktree-create -') offer='-C --repo --from --spawn-session -n --name --json' ;;
        'repo.worktree-create -C' | 'repo.worktree-create --repo') offer=@directory ;;
        'repo.worktree-create --from' | 'repo.worktree-create -n' | 'repo.worktree-create --name') offer=@none ;;
        'repo.worktree-create '*) offer=@none ;;
        'repo.worktree-remove -') offer='-C --repo --delete-branch --allow-unmerged --discard-ignored --kill-sessions -f --force --json' ;;
        'repo.worktree-remove -C' | 'repo.worktree-remove --repo') offer=@directory ;;
        'repo.worktree-remove '*) offer=@directory ;;
        'notify -') offer='--title --json' ;;
        'notify --title') offer=@none ;;
        'notify '*) offer=@none ;;
        'agent.spawn -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit -n --name --size --env --model --cwd --args --json' ;;
        'agent.spawn --idle-time' | 'agent.spawn --timeout' | 'agent.spawn --wait-for' | 'agent.spawn --wait-gone' | 'agent.spawn -n' | 'agent.spawn --name' | 'agent.spawn --size' | 'agent.spawn --env' | 'agent.spawn --model' | 'agent.spawn --args') offer=@none ;;
        'agent.spawn --cwd') offer=@directory ;;
        'agent.spawn '*) offer=@none ;;
        'agent.ls -') offer=--json ;;
        'agent.ls '*) offer=@none ;;
        'agent.peers -') offer=--json ;;
        'agent.peers '*) offer=@none ;;
        'agent.stats -') offer=--json ;;
        'agent.stats '*) offer=@none ;;
        'agent.kinds -') offer=--json ;;
        'agent.kinds '*) offer=@none ;;
        'agent.type -') offer='--regex --ignore-case --screen --idle-time --timeout --wait-for --wait-gone --wait-idle --wait-exit --json' ;;
        'agent.type --idle-time' | 'agent.type --timeout' | 'agent.type --wait-for' | 'agent.type --wait-gone') offer=@none ;;
        'agent.type '*) offer=@target ;;
        'bg -') offer=--json ;;
        'bg '*) offer=@file ;;
        'agent.send -') offer=--json ;;
        'agent.send '*) offer=@target ;;
        'agent.inbox -') offer='--from --limit --peek --all --json' ;;
        'agent.inbox --from') offer=@target ;;
        'agent.inbox --limit') offer=@none ;;
        'agent.inbox '*) offer=@none ;;
        'agent.wait -') offer='--from --limit --timeout --json' ;;
        'agent.wait --from') offer=@target ;;
        'agent.wait --limit' | 'agent.wait --timeout') offer=@none ;;
        'agent.wait '*) offer=@none ;;
        'api.list -') offer=--json ;;
        'api.list '*) offer=@none ;;
        'api.describe -') offer=--json ;;
        'api.describe '*) offer='new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type bg agent.send agent.inbox agent.wait api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli' ;;
        'api.call -') offer=--json ;;
        'api.call '*) offer='new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo.add repo.ls repo.rm repo.worktree-list repo.worktree-create repo.worktree-remove notify agent.spawn agent.ls agent.peers agent.stats agent.kinds agent.type bg agent.send agent.inbox agent.wait api.list api.describe api.call mcp.serve mcp.call skill remote.ls remote.call status ping server.stop server.restart server.log help completions version doctor alias install-cli' ;;
        'mcp.serve -') offer='--read-only --own-sessions --json' ;;
        'mcp.serve '*) offer=@none ;;
        'mcp.call -') offer=--json ;;
        'mcp.call '*) offer=@none ;;
        'skill -') offer=--json ;;
        'skill '*) offer=@none ;;
        'remote.ls -') offer='-p --by-project --project -q --names --instance --socket --json' ;;
        'remote.ls --project') offer=@directory ;;
        'remote.ls --instance' | 'remote.ls --socket') offer=@none ;;
        'remote.ls '*) offer=@none ;;
        'remote.call -') offer='--instance --socket --json' ;;
        'remote.call --instance' | 'remote.call --socket') offer=@none ;;
        'remote.call '*) offer=@none ;;
        'status -') offer=--json ;;
        'status '*) offer=@target ;;
        'ping -') offer=--json ;;
        'ping '*) offer=@none ;;
        'server.stop -') offer=--json ;;
        'server.stop '*) offer=@none ;;
        'server.restart -') offer=--json ;;
        'server.restart '*) offer=@none ;;
        'server.log -') offer=--json ;;
        'server.log '*) offer=@none ;;
        'help -') offer=--json ;;
        'help '*) offer='new run restart split ls tree kill rename resize pause resume attach send type press is-typing click scroll wait capture exec commands read mark screenshot export open diff repo notify agent bg api mcp skill remote status ping server help completions version doctor alias install-cli' ;;
        'completions -') offer=--json ;;
        'completions '*) offer='bash zsh fish' ;;
        'version -') offer=--json ;;
        'version '*) offer=@none ;;
        'doctor -') offer=--json ;;
        'doctor '*) offer=@none ;;
        'alias -') offer='--dir --remove --json' ;;
        'alias --dir') offer=@directory ;;
        'alias '*) offer=@none ;;
        'install-cli -') offer='--path --force --json' ;;
        'install-cli --path') offer=@file ;;
        'install-cli '*) offer=@none ;;
    esac
    COMPREPLY=()
    case $offer in
        @none) ;;
        @file) compopt -o default 2>/dev/null ;;
        @directory) compopt -o dirnames 2>/dev/null ;;
        @target)
            while IFS= read -r word; do
                printf -v word %q "$word"
                [[ $word == "$current"* ]] && COMPREPLY+=("$word")
            done < <("${COMP_WORDS[0]}" "${server[@]}" ls --names 2>/dev/null) ;;
        *) COMPREPLY=($(compgen -W "$offer" -- "$current")) ;;
    esac
    return 0
}
complete -F _shimux shimux
