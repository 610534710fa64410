"""Putting a pane into a chooser or the clock."""

from __future__ import annotations

from shimux.tmux_engine.call import CommandCall
from shimux.ui.modes import stack
from shimux.ui.modes.choose.buffers import BufferChooser
from shimux.ui.modes.choose.chooser import Chooser, ChooserRequest
from shimux.ui.modes.choose.clients import ClientChooser
from shimux.ui.modes.choose.options import OptionChooser
from shimux.ui.modes.choose.windows import WindowChooser
from shimux.ui.modes.clock import ClockMode
from shimux.ui.modes.switch import SwitchMode


def _request(call: CommandCall) -> ChooserRequest:
    return ChooserRequest(
        call.target,
        template=call.statement.args[0] if call.args else None,
        format=call.get("F"),
        key_format=call.get("K"),
        filter=call.get("f"),
        sort=call.get("O"),
        flags="".join(flag * call.count(flag) for flag in "GhikNrswyZ"),
    )


def _open(call: CommandCall, kind: type[Chooser], request: ChooserRequest) -> None:
    if stack.bring_back(call.pane, kind) is None:
        kind(call.tmux, request).open()


def choose_tree(call: CommandCall) -> None:
    _open(call, WindowChooser, _request(call))


def choose_buffer(call: CommandCall) -> None:
    if any(call.server.buffers):
        _open(call, BufferChooser, _request(call))


def choose_client(call: CommandCall) -> None:
    if call.tmux.best_client(None):
        _open(call, ClientChooser, _request(call))


def customize_mode(call: CommandCall) -> None:
    _open(call, OptionChooser, _request(call))


def switch_mode(call: CommandCall) -> None:
    if stack.bring_back(call.pane, SwitchMode) is None:
        SwitchMode(call.tmux, _request(call)).open()


def find_window(call: CommandCall) -> None:
    text = call.args[0].replace("#", "##").replace(",", "#,").replace("}", "#}")
    flags = "".join(filter(call.has, "ri"))
    suffix, pattern = f"/{flags}" if flags else "", text if call.has("r") else f"*{text}*"
    tests = {
        "C": f"#{{C{suffix}:{text}}}",
        "N": f"#{{m{suffix}:{pattern},#{{window_name}}}}",
        "T": f"#{{m{suffix}:{pattern},#{{pane_title}}}}",
    }
    *others, condition = [test for flag, test in tests.items() if call.has(flag) or not any(map(call.has, tests))]
    for test in reversed(others):
        condition = f"#{{||:{test},{condition}}}"
    _open(call, WindowChooser, ChooserRequest(call.target, filter=condition, flags="Z" * call.has("Z")))


def clock_mode(call: CommandCall) -> None:
    if stack.bring_back(call.pane, ClockMode) is None:
        ClockMode(call.tmux, call.pane).enter()
