"""Shell completion scripts, made from the declarations.

All three scripts share one plan. They find the verb among the words typed so far, keeping the options before it so
that session names come from the same server, and then look up what may follow in generated tables. An entry of a
table is a list of words, or one of `@target`, `@file`, `@directory` and `@none`.
"""

import shlex
from collections.abc import Iterator

from shimux.cli.arguments import Parameter, parameters
from shimux.operations import registry

_HEADER = "# Completion for shimux, printed by `shimux completions {shell}`."

_BASH = r"""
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
            %(families)s) verb=$verb.$word ;;
        esac
    done
    [[ $current == -* ]] && previous=-
    case "$verb $previous" in
%(cases)s
    esac
    COMPREPLY=()
    case $offer in
        @none) ;;
        @file) compopt -o default 2>/dev/null ;;
        @directory) compopt -o dirnames 2>/dev/null ;;
        @target)
            while IFS= read -r word; do
                printf -v word %%q "$word"
                [[ $word == "$current"* ]] && COMPREPLY+=("$word")
            done < <("${COMP_WORDS[0]}" "${server[@]}" ls --names 2>/dev/null) ;;
        *) COMPREPLY=($(compgen -W "$offer" -- "$current")) ;;
    esac
    return 0
}
complete -F _shimux shimux
"""

_ZSH = r"""
_shimux() {
    local previous=${words[CURRENT - 1]} verb= offer word index
    local -a server names
    for ((index = 2; index < CURRENT; index++)); do
        word=${words[index]}
        case $verb/$word in
            */--) shift $index words; ((CURRENT -= index)); _normal; return ;;
            /--instance | /--socket | /--host) server+=("$word" "${(Q)words[++index]}") ;;
            */-*) ;;
            /*) verb=$word ;;
            %(families)s) verb=$verb.$word ;;
        esac
    done
    [[ $PREFIX == -* ]] && previous=-
    case "$verb $previous" in
%(cases)s
    esac
    case $offer in
        @none) return 1 ;;
        @file) _files ;;
        @directory) _files -/ ;;
        @target) names=(${(f)"$(${(Q)words[1]} $server ls --names 2>/dev/null)"}); compadd -a names ;;
        *) compadd -- ${=offer} ;;
    esac
}
if [[ ${funcstack[1]} == _shimux ]]; then _shimux "$@"; else compdef _shimux shimux; fi
"""

_FISH = r"""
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
            case %(families)s
                set verb $verb.$word
        end
    end
    string match -q -- '-*' "$current"; and set previous -
    switch "$verb $previous"
%(cases)s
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
"""


def script(shell: str) -> str:
    families = list(_families())
    header = _HEADER.format(shell=shell)
    if shell == "fish":
        cases = [
            f"        case {' '.join(shlex.quote(f'{verb} {word}') for word in words)}\n"
            f"            set offer {shlex.quote(offer)}"
            for verb, words, offer in _rules()
        ]
        return header + _FISH % {"families": " ".join(f"'{name}/*'" for name in families), "cases": "\n".join(cases)}
    cases = [
        f"        {' | '.join(_pattern(verb, word) for word in words)}) offer={shlex.quote(offer)} ;;"
        for verb, words, offer in _rules()
    ]
    fields = {"families": " | ".join(f"{name}/*" for name in families), "cases": "\n".join(cases)}
    return header + _BASH % fields if shell == "bash" else f"#compdef shimux\n{header}{_ZSH % fields}"


def _pattern(verb: str, word: str) -> str:
    return f"'{verb} '*" if word == "*" else f"'{verb} {word}'"


def _families() -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for operation in registry.public():
        if len(operation.words) > 1:
            families.setdefault(operation.words[0], []).append(operation.words[1])
    return families


def _verbs() -> str:
    return " ".join(dict.fromkeys(operation.words[0] for operation in registry.public()))


def _rules() -> Iterator[tuple[str, list[str], str]]:
    """(verb, previous words, offer), first match first. The previous word is `-` while a flag is being typed."""
    yield "", ["-"], "--instance --socket --host --json --help --version"
    yield "", ["--socket"], "@file"
    yield "", ["--instance", "--host"], "@none"
    yield "", ["*"], _verbs()
    for family, members in _families().items():
        yield family, ["*"], " ".join(members)
    for operation in registry.public():
        fields = list(parameters(operation))
        options = [field for field in fields if not field.syntax.positional]
        yield operation.name, ["-"], " ".join([*(flag for field in options for flag in field.flags), "--json"])
        flags_by_offer: dict[str, list[str]] = {}
        for field in options:
            if not field.is_switch:
                flags_by_offer.setdefault(_offer(field), []).extend(field.flags)
        for offer, flags in flags_by_offer.items():
            yield operation.name, flags, offer
        yield operation.name, ["*"], next((_offer(field) for field in fields if field.syntax.positional), "@none")


def _offer(field: Parameter) -> str:
    if field.syntax.complete == "verb":
        return _verbs()
    if field.syntax.complete == "operation":
        return " ".join(operation.name for operation in registry.public())
    return " ".join(field.choices) or f"@{field.syntax.complete or 'none'}"
