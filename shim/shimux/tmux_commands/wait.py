"""wait-for."""

from shimux.tmux_engine import pane_waiters
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.event_waiters import EventWaiter
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.options.table import OPTIONS
from shimux_core.model import Pane


def wait_for(call: CommandCall) -> Waiting | None:
    channels, name = call.server.channels, call.args[0]
    if call.has("E"):
        return _wait_for_event(call, name)
    if name.startswith(pane_waiters.PREFIX):
        return call.tmux.pane_waiters.wait(call, name)
    if call.has("l"):
        for waiting in channels.clients(name):
            call.print(waiting)
    elif (waiter := call.get("w")) is not None:
        call.begin()
        channels.wake(name, waiter)
    elif call.has("S"):
        if not call.caller.client and (pane := call.caller.own_pane(call.world)):
            return _signal_after_output(call, name, pane)
        call.begin()
        channels.signal(name)
    elif call.has("U") and not call.has("L"):
        call.begin()
        channels.unlock(name)
    else:
        client = call.caller_name
        if client is None:
            raise TmuxError(f"not able to {'lock' if call.has('L') else 'wait'}")
        return channels.wait(name, _returning_pid(call), call.has("L"), client)
    return None


async def _signal_after_output(call: CommandCall, name: str, pane: Pane) -> None:
    """Output comes by way of the keeper, so the signal could overtake what its sender printed before it."""
    await pane.terminal.catch_up()
    call.begin()
    call.server.channels.signal(name)


def _wait_for_event(call: CommandCall, name: str) -> Waiting | None:
    if not (name.startswith("@") or (name in OPTIONS and OPTIONS[name].is_hook)):
        raise TmuxError(f"invalid event: {name}")
    waiters = call.tmux.hooks.waiters
    if call.has("l"):
        for waiter in waiters.waiting_for(name).values():
            call.print(waiter.client)
    elif (wanted := call.get("w")) is not None:
        key = next((key for key, waiter in waiters.waiting_for(name).items() if waiter.client == wanted), None)
        if key is None:
            raise TmuxError(f"waiter {wanted} not found")
        call.begin()
        waiters.wake(key)
    elif (client := call.caller_name) is None:
        raise TmuxError("not able to wait")
    else:
        return waiters.wait(call, EventWaiter(name, client, call.get("F"), call.has("v")), _returning_pid(call))
    return None


def _returning_pid(call: CommandCall) -> int | None:
    """The caller's process, if it would come back to a new server. A control client takes up its own line again."""
    resumable = call.queue.resume_from(call.statement) or bool(call.client and call.client.control)
    return call.connection.hello.pid if resumable and call.connection else None
