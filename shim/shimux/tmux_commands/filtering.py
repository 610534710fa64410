"""`-f` of the commands that kill all but one."""

from collections.abc import Iterable, Iterator

from shimux.tmux_engine.call import CommandCall
from shimux.tmux_formats import is_true
from shimux.tmux_lang.errors import TmuxError
from shimux_core.model import Target


def check_filter(call: CommandCall) -> None:
    if call.has("f") and (not call.has("a") or call.has("C")):
        raise TmuxError("-f only valid with -a")


def passing(call: CommandCall, targets: Iterable[Target]) -> Iterator[Target]:
    """Each is tested when it is reached, so that the filter sees what was killed before it, as in tmux."""
    condition = call.get("f")
    return (target for target in targets if condition is None or is_true(call.expand(condition, target)))
