"""set-environment and show-environment."""

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.quoting import backslash
from shimux_core.model.environment import Environment, Variable


def _environment(call: CommandCall) -> Environment:
    if call.has("g"):
        return call.world.environment
    if call.found is None:
        raise TmuxError("no current session" if call.get("t") is None else f"no such session: {call.get('t')}")
    return call.session.environment


def set_environment(call: CommandCall) -> None:
    name, *values = call.args
    if not name:
        raise TmuxError("empty variable name")
    if "=" in name:
        raise TmuxError("variable name contains =")
    environment = _environment(call)
    if call.has("u") or call.has("r"):
        if values:
            raise TmuxError(f"can't specify a value with -{'u' if call.has('u') else 'r'}")
        if call.has("u"):
            environment.unset(name)
        else:
            old = environment.get(name)
            environment.set(name, None, bool(old and old.hidden))
    elif values:
        environment.set(name, call.expand(values[0]) if call.has("F") else values[0], call.has("h"))
    else:
        raise TmuxError("no value specified")


def show_environment(call: CommandCall) -> None:
    if call.found is None and call.has("t"):
        raise TmuxError(f"no such session: {call.get('t')}")
    variables = _environment(call).variables
    if call.args and call.args[0] not in variables:
        raise TmuxError(f"unknown variable: {call.args[0]}")
    for name in call.args or sorted(variables):
        if variables[name].hidden == call.has("h"):
            call.print(_line(name, variables[name], call.has("s")))


def _line(name: str, variable: Variable, for_shell: bool) -> str:
    if variable.value is None:
        return f"unset {name};" if for_shell else f"-{name}"
    if not for_shell:
        return f"{name}={variable.value}"
    value = backslash(variable.value, '$`"\\')
    return f'{name}="{value}"; export {name};'
