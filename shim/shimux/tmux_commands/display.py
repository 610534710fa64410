"""display-message."""

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.errors import TmuxError

_DEFAULT = "[#{session_name}] #{window_index}:#{window_name}, current pane #{pane_index} - (%H:%M %d-%b-%y)"


def display_message(call: CommandCall) -> Waiting | None:
    if call.has("I"):
        return _forward_input(call) if call.found else None
    if call.args and call.has("F"):
        raise TmuxError("only one of -F or argument must be given")
    delay = call.number("d", 0, 2**32 - 1, "delay")
    template = next(text for text in (*call.args, call.get("F"), _DEFAULT) if text is not None)
    context = _context(call)
    if call.has("a"):
        from shimux.tmux_formats.lookup import all_variables

        call.print("\n".join(f"{name}={value}" for name, value in all_variables(context).items()))
        return None
    message = template if call.has("l") else context.expand(template)
    if call.has("j"):
        from shimux.tmux_lang.strict_json import normalized

        message = normalized(message)
    if call.has("v") and not call.has("l"):
        call.print(f"# expanding format: {template}\n# result is: {message}")
    if not (call.connection or call.client) and call.statement.file:
        call.tmux.config.add_error(f"{call.statement.file}:{call.statement.line}: {message}")
    elif call.has("p") and (call.connection or call.client):
        call.print(message)
    elif client := call.found_client:
        client.show_message(message, delay=delay, ignore_keys=call.has("N"), freeze=not call.has("C"))
    return None


def _context(call: CommandCall) -> FormatContext:
    """The client variables describe the target client only if it is attached to the target's session."""
    context = call.context(time=True)
    session = call.found.session if call.found else None
    if not (context.client and context.client.session is session):
        context.client = call.tmux.best_client(session) if session else None
    return context.focus(call.found)


async def _forward_input(call: CommandCall) -> None:
    from shimux.tmux_commands.stdin import show_stdin

    if not call.pane.empty:
        raise TmuxError("pane is not empty")
    call.begin()
    await show_stdin(call, call.pane)
