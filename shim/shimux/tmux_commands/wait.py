"""wait-for."""

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError


def wait_for(call: CommandCall) -> Waiting | None:
    channels, name = call.server.channels, call.args[0]
    if call.has("S"):
        call.begin()
        channels.signal(name)
    elif call.has("U") and not call.has("L"):
        call.begin()
        channels.unlock(name)
    elif not (call.connection or call.client):
        raise TmuxError(f"not able to {'lock' if call.has('L') else 'wait'}")
    else:
        # A control client takes up its own line again.
        resumable = call.queue.resume_from(call.statement) or bool(call.client and call.client.control)
        return channels.wait(name, call.connection.hello.pid if resumable and call.connection else None, call.has("L"))
    return None
