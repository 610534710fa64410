"""set-hook and show-hooks."""

from shimux.tmux_commands.options import level_of, scope_of, set_option, show_options
from shimux.tmux_engine import payloads
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.hook_scopes import key_of_scope
from shimux.tmux_engine.monitors import Monitor
from shimux.tmux_engine.queue import QueueState
from shimux.tmux_lang.errors import TmuxError

show_hooks = show_options


def set_hook(call: CommandCall) -> None:
    if (subscription := call.get("B")) is not None and not call.has("E"):
        _set_monitor(call, subscription)
        return
    if not call.args:
        raise TmuxError("missing argument")
    name, target = call.expand(call.args[0]), call.found or call.current
    if call.has("E"):
        _fire(call, name)
    elif call.has("R"):
        for commands in call.tmux.hooks.commands(name, target):
            call.insert(commands, QueueState(target, variables={"hook": name}, in_hook=True))
    else:
        set_option(call)
        if name.startswith("@") and not call.has("u"):
            call.tmux.hooks.of_users[name] = True


def _fire(call: CommandCall, name: str) -> None:
    if len(call.args) > 1:
        raise TmuxError("too many arguments")
    if not name.startswith("@"):
        raise TmuxError("event name must start with @")
    target = call.found
    subjects = payloads.Subjects(target.session, target.window, target.pane) if target else payloads.Subjects()
    call.tmux.hooks.fire(name, subjects, {"client": call.caller_name, **payloads.place(target)})


def _set_monitor(call: CommandCall, subscription: str) -> None:
    if len(call.args) > 1:
        raise TmuxError("too many arguments")
    monitor = None if call.has("u") else Monitor.parse(subscription)
    name = subscription.partition(":")[0]
    if not name.startswith("@"):
        raise TmuxError("monitor hook name must start with @")
    scope = scope_of(call, level_of(call, None))
    key = key_of_scope(call.world, scope, call.found)
    if monitor is None:
        call.tmux.monitors.remove(key, name)
        return
    own = scope.text(name) if name in scope.local else ""
    scope.set(name, own * call.has("a") + call.args[0] if call.args else own)
    monitor.scope, monitor.only_true = key, call.has("T")
    monitor.session = None if key in ("session", "window") else call.session.id
    call.tmux.monitors.add(monitor)
