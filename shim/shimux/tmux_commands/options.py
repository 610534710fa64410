"""Setting options, and showing options and hooks."""

from itertools import count

from shimux.state.screen_options import TUNING_OPTIONS
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.hook_scopes import key_of_scope
from shimux.tmux_lang import limits
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options import Value, display_value
from shimux.tmux_lang.options.table import BY_SCOPE, OPTIONS, SCOPES, Level, Option
from shimux.tmux_lang.options.values import convert, find_option, split_members, toggled
from shimux.tmux_lang.quoting import quote
from shimux.tmux_lang.syntax import Word
from shimux_core.model.options import ArrayKey, Options, in_order
from shimux_core.screen import engine_name


def level_of(call: CommandCall, option: Option | None) -> Level:
    """A built-in option's scope follows from its name; the flags decide only for user options and listings."""
    if option and option.name in SCOPES:
        # The borders of tiled panes are the window's, as in tmux 3.6a.
        border = option.name.startswith(("pane-border-", "pane-active-border-"))
        own = call.has("p") and (option.pane or (border and call.reached("pane") is not None and call.pane.floating))
        return "pane" if own else SCOPES[option.name]
    if call.has("s") or call.has("p"):
        return "server" if call.has("s") else "pane"
    return "window" if call.has("w") or "-window-" in call.command.name else "session"


def scope_of(call: CommandCall, level: Level) -> Options:
    world = call.world
    if level == "server":
        return world.server_options
    if call.has("g") and level != "pane":
        return world.session_options if level == "session" else world.window_options
    if call.reached(level) is None:
        name = call.get("t")
        raise TmuxError(f"no current {level}" if name is None else f"no such {level}: {name}")
    return call.pane.options if level == "pane" else call.window.options if level == "window" else call.session.options


def _own_value(scope: Options, name: str) -> Value | None:
    """A global scope holds every built-in option, since its parent is the defaults."""
    return scope.local.get(name) if isinstance(scope.parent, Options) else scope.get(name)


def set_option(call: CommandCall) -> None:
    name = call.expand(call.args[0])
    try:
        option, index = find_option(name)
        level = level_of(call, option)
        scope = scope_of(call, level)
        own = _own_value(scope, option.name)
        if call.has("o") and not call.has("u") and own is not None and (index is None or index in _members(own)):
            raise TmuxError(f"already set: {name}")
    except TmuxError:
        if call.has("q"):
            return
        raise
    if index is not None and not option.is_array:
        raise TmuxError(f"not an array: {name}")
    if call.has("u") or call.has("U"):
        every_pane = call.has("U") and level == "window" and call.found
        for each in [*(pane.options for pane in call.window.panes), scope] if every_pane else [scope]:
            _unset(each, option, index)
        return
    word = call.statement.args[1] if len(call.args) > 1 else None
    if word is not None and call.has("F"):
        word = call.expand(str(word))
    if word is None or (word == "" and option.kind == "flag"):
        value = toggled(option, scope.get(option.name))
    elif option.is_array:
        value = _new_array(call, option, _members(own), index, word)
    else:
        if call.has("a") and own is not None and option.kind in ("string", "style"):
            word = f"{own}{',' if option.kind == 'style' else ''}{word}"
        value = convert(option, word, call.stored_commands)
    if option.name in TUNING_OPTIONS and value != scope.get(option.name) and engine_name() != "compiled":
        raise TmuxError(f"changing {option.name} needs the compiled engine")
    scope.set(option.name, value)


set_window_option = set_option


def _members(value: Value | None) -> dict[ArrayKey, str]:
    return dict(value) if isinstance(value, dict) else {}


def _new_array(
    call: CommandCall, option: Option, members: dict[ArrayKey, str], index: ArrayKey | None, word: Word
) -> dict[ArrayKey, str]:
    if index is not None:
        if call.has("a") and option.kind == "string":
            word = members.get(index, "") + str(word)
        _check_size(option, len(members) + (index not in members))
        return members | {index: str(convert(option, word, call.stored_commands))}
    members = members if call.has("a") else {}
    added = split_members(option, word)
    _check_size(option, len(members) + len(added))
    free = (index for index in count() if index not in members)
    return members | {next(free): str(convert(option, each, call.stored_commands)) for each in added}


def _check_size(option: Option, members: int) -> None:
    if members > limits.ARRAY_MEMBERS:
        raise TmuxError(f"too many members in {option.name} (limit {limits.ARRAY_MEMBERS})")


def _unset(scope: Options, option: Option, index: ArrayKey | None) -> None:
    if index is None:
        scope.unset(option.name)
    elif index in (members := _members(_own_value(scope, option.name))):
        del members[index]
        scope.set(option.name, members)


def show_options(call: CommandCall) -> None:
    name = call.expand(call.args[0]) if call.args else None
    try:
        option, index = (None, None) if name is None else find_option(name)
        level = level_of(call, option)
        scope = scope_of(call, level)
        lines = _lines(call, scope, option, index) if option else _all_lines(call, scope, level)
        if option and not lines and option.name not in OPTIONS and option.name not in scope.local:
            raise TmuxError(f"invalid option: {name}")
    except TmuxError:
        if call.has("q"):
            return
        raise
    if lines:
        call.print("\n".join(lines))


show_window_options = show_options


def _all_lines(call: CommandCall, scope: Options, level: Level) -> list[str]:
    only_hooks = call.command.name == "show-hooks"
    names = [name for name in sorted(scope.local) if name not in OPTIONS]
    users = [Option(name, "string", "") for name in names if _lists_user_option(call, scope, name)]
    declared = BY_SCOPE["window" if level == "pane" else level]
    built_in = [option for option in declared if level != "pane" or option.pane or option.name in scope.local]
    wanted = [option for option in built_in if option.is_hook == only_hooks or call.has("H")]
    # libtmux fails on a listing with a hook that it does not know, so the newer ones show only once they are set.
    wanted = [option for option in wanted if not (option.is_hook and option.added) or scope.get(option.name)]
    return [line for option in users + wanted for line in _lines(call, scope, option, None)]


def _lines(call: CommandCall, scope: Options, option: Option, index: ArrayKey | None) -> list[str]:
    value, mark = _own_value(scope, option.name), ""
    if value is None and call.has("A"):
        value, mark = scope.get(option.name), "*"
    if value is None:
        return []
    keys: list[ArrayKey | None] = [*in_order(value)] if isinstance(value, dict) and index is None else [index]
    if call.has("F") or call.has("B"):
        return _formatted(call, scope, option, value, keys, inherited=bool(mark))
    if not keys:
        return [] if call.has("v") else [option.name + mark]
    lines = []
    for key in keys:
        text = display_value(option.name, value, key)
        label = option.name if key is None else f"{option.name}[{key}]"
        quoted = option.kind in ("string", "style") or (option.kind == "colour" and (not text or "#{" in text))
        lines.append(text if call.has("v") else f"{label}{mark} {quote(text) if quoted else text}")
    return lines


def _lists_user_option(call: CommandCall, scope: Options, name: str) -> bool:
    monitored = call.tmux.monitors.get(_key(call, scope), name) is not None
    if call.command.name == "show-hooks":
        return monitored or name in call.tmux.hooks.of_users
    return call.has("H") or not monitored


def _key(call: CommandCall, scope: Options) -> str:
    return key_of_scope(call.world, scope, call.found)


def _formatted(
    call: CommandCall, scope: Options, option: Option, value: Value, keys: list[ArrayKey | None], inherited: bool
) -> list[str]:
    """For `-F`, and for `show-hooks -B`, which gives a hook's monitor in place of its commands."""
    name = option.name
    variables: dict[str, str | int | None] = {
        "option_name": name,
        "option_has_value": bool(keys),
        "option_is_array": option.is_array,
        "option_is_hook": option.is_hook or call.has("B"),
        "option_is_parent": inherited,
        "option_is_string": option.kind in ("string", "style", "colour"),
        "option_is_user": name not in OPTIONS,
        "option_value_only": call.has("v"),
    }
    if call.command.name == "show-hooks":
        variables["hook_fire_count"], variables["hook_fire_time"] = call.tmux.hooks.fired(_key(call, scope), name)
    if call.has("B"):
        if (monitor := call.tmux.monitors.get(_key(call, scope), name)) is None:
            return []
        variables |= {"hook_monitor_target": monitor.subject, "hook_monitor_format": monitor.template}
        value = f"{name}:{monitor.subject}:{monitor.template}"
    lines = []
    for key in keys or [None]:
        variables["option_value"] = display_value(name, value, key)
        variables |= {"option_array_key": key, "option_has_array_key": key is not None}
        lines.append(call.expand(call.template("#{option_value}"), extra=variables))
    return lines
