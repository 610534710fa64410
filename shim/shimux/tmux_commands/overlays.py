"""Menus, popups and pane numbers."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from shimux.tmux_commands.outcome import Outcome
from shimux.tmux_commands.placement import place
from shimux.tmux_engine import spawn
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import QueueState, Waiting
from shimux.tmux_engine.sizes import INT_MAX, cells_or_percentage
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.styles import apply_style
from shimux.tmux_lang.syntax import Word
from shimux.ui.modes import stack
from shimux.ui.modes.boxes import BORDERS
from shimux.ui.modes.menu import Item, Menu
from shimux.ui.modes.panes.mode import PanesMode, PanesRequest
from shimux.ui.modes.panes.overlay import PaneNumbers
from shimux.ui.modes.popup import Box, Popup, PopupSettings
from shimux_core.keys import parse_key
from shimux_core.model import Pane, Target, pane_layout, targets
from shimux_core.model.environment import exported
from shimux_core.model.targets import TargetError
from shimux_core.screen.protocol import Style
from shimux_core.terminal import Launch


def display_menu(call: CommandCall) -> Waiting | None:
    client = call.target_client
    if client.overlay:
        return None
    start = None if call.get("C") == "-" else call.number("C", 0, INT_MAX, "starting choice") or 0
    outcome = Outcome(call, client, waits=True)
    menu = Menu(client, call.expand(call.get("T") or ""), _items(call, outcome))
    look = menu.look
    look.border = _border(call, look.border, "menu")
    look.style, look.selected = _style(call, "s", look.style), _style(call, "H", look.selected)
    look.border_style = _style(call, "S", look.border_style)
    if not menu.fits:
        return None
    menu.x, menu.y = place(call, client, menu.width, menu.height)
    client.last_menu = (menu.x, menu.y + menu.height)
    menu.takes_mouse, menu.stays_open, menu.done = bool(call.mouse) or call.has("M"), call.has("O"), outcome.finish
    if start is not None and not menu.takes_mouse:
        menu.start_at(start)
    client.set_overlay(menu)
    return outcome.waiting()


def _items(call: CommandCall, outcome: Outcome) -> Iterator[Item]:
    words = list(reversed(call.statement.args))
    while words:
        if not (name := str(words.pop())):
            yield Item()
            continue
        if len(words) < 2:
            raise TmuxError("not enough arguments")
        key, command = parse_key(str(words.pop())), words.pop()
        if name := call.expand(name):
            text = call.expand(command if isinstance(command, str) else command.source())
            action = partial(outcome.run, text, state=QueueState(call.target, call.mouse))
            yield Item(name, None if key and key.code == "None" else key, action)


def _border(call: CommandCall, default: str, what: str) -> str:
    kind = call.get("b")
    if kind is not None and kind not in BORDERS:
        raise TmuxError(f"{what}-border-lines unknown value: {kind}")
    return kind or default


def _style(call: CommandCall, flag: str, default: Style) -> Style:
    """The flag's colours replace the option's."""
    if (text := call.get(flag)) is None:
        return default
    style = apply_style(text)
    return default._replace(fg=style.fg, bg=style.bg)


def display_popup(call: CommandCall) -> Waiting | None:
    client = call.target_client
    if call.has("C"):
        client.clear_overlay()
    elif isinstance(client.overlay, Popup):
        _configure(call, client.overlay.settings)
        client.overlay.resized()
    elif not client.overlay:
        settings = _configure(call, PopupSettings.of(client))
        height, width = _extent(call, "h", client.rows, "height"), _extent(call, "w", client.cols, "width")
        if min(width, height) > 2 * settings.margin:
            outcome = Outcome(call, client, waits=True)
            box = Box(*place(call, client, width, height), width, height)
            client.set_overlay(Popup(client, box, settings, _launch(call), outcome.finish))
            return outcome.waiting()
    return None


def _configure(call: CommandCall, settings: PopupSettings) -> PopupSettings:
    settings.border = "none" if call.has("B") else _border(call, settings.border, "popup")
    settings.style, settings.border_style = _style(call, "s", settings.style), _style(call, "S", settings.border_style)
    if (title := call.get("T")) is not None:
        settings.title = call.expand(title)
    if any(map(call.has, "NEk")):
        settings.close_on_exit, settings.close_on_success = call.count("E") == 1, call.count("E") > 1
        settings.close_on_any_key = call.has("k")
    return settings


def _extent(call: CommandCall, flag: str, whole: int, what: str) -> int:
    if (text := call.get(flag)) is None:
        return whole // 2
    if (cells := cells_or_percentage(text, whole, what)) < 1 or cells > whole:
        raise TmuxError(f"{what} too {'small' if cells < 1 else 'large'}")
    return cells


def _launch(call: CommandCall) -> Launch:
    session = call.target_client.target.session
    env = spawn.session_environment(call.tmux, session) | exported(spawn.flag_variables(call))
    wanted = os.path.join(session.cwd, call.expand(call.get("d") or ""))
    cwd = os.path.normpath(next(path for path in (wanted, env.get("HOME", "/"), "/") if os.path.isdir(path)))
    shell = spawn.default_shell(call.tmux, session)
    env |= {"PWD": cwd, "SHELL": shell}
    if len(call.args) > 1:
        return Launch(call.args, cwd, env, ignores_terminal_stops=True)
    command = call.args[0] if call.args else session.options.text("default-command")
    argv = [os.path.basename(shell), *(["-c", command] if command else [])]
    return Launch(argv, cwd, env, shell, ignores_terminal_stops=True)


def display_panes(call: CommandCall) -> Waiting | None:
    """An overlay as in 3.6a, unless the arguments are ones that only 3.8 takes."""
    template, aimed = call.statement.args[0] if call.args else 'select-pane -t "%%%"', call.get("t")
    target = None
    if any(map(call.has, "ksZ")):
        target = call.found_client.target if aimed and call.found_client else _resolve(call, aimed, "pane")
    elif aimed and not call.found_client:
        with suppress(TargetError):
            target = _resolve(call, aimed, "pane")
    if target is None:
        return _show_pane_numbers(call, template)
    _enter_panes_mode(call, target, template)
    return None


def _resolve(call: CommandCall, text: str | None, kind: targets.Kind) -> Target:
    return targets.resolve(call.world, text, kind, call.origin)


def _delay(call: CommandCall, target: Target) -> int:
    delay = call.number("d", 0, 2**32 - 1, "delay")
    return target.session.options.number("display-panes-time") if delay is None else delay


def _enter_panes_mode(call: CommandCall, target: Target, template: Word) -> None:
    source = _resolve(call, call.get("s"), "window") if call.has("s") else target
    request = PanesRequest(source.link, template, _delay(call, target), not call.has("N"), not call.has("Z"))
    if stack.bring_back(target.pane, PanesMode) is None:
        mode = PanesMode(call.tmux, target.pane, request)
        mode.kills_pane = call.has("k")
        mode.open()


def _show_pane_numbers(call: CommandCall, template: Word) -> Waiting | None:
    client = call.target_client
    if client.overlay:
        return None
    delay = _delay(call, client.target)
    outcome = Outcome(call, client, waits=not call.has("b"))

    def done(pane: Pane | None) -> None:
        if pane:
            pane_layout.unzoom(call.world, pane.window)
            outcome.run(template, [f"%{pane.id}"])
        outcome.finish()

    client.set_overlay(PaneNumbers(client, delay, not call.has("N"), done))
    return outcome.waiting()
