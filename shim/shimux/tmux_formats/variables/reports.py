"""The format variables of what a pane's program has printed and reported."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shimux.state.pane_reports import Reported
from shimux.tmux_formats.context import FormatContext, Value
from shimux_core.model import Pane


def _private_modes(pane: Pane) -> str:
    screen = pane.terminal.screen
    modes = screen.modes
    enabled = {
        1: modes.application_cursor,
        6: modes.origin,
        7: modes.wrap,
        12: modes.cursor_blink,
        25: screen.cursor.visible,
        **{number: modes.mouse_tracking == number for number in (1000, 1002, 1003)},
        1004: modes.focus_events,
        1005: modes.mouse_utf8,
        1006: modes.mouse_sgr,
        2004: modes.bracketed_paste,
        2026: modes.synchronized,
    }
    return ",".join(str(number) for number, is_on in enabled.items() if is_on)


def _single_quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _last_output_time(pane: Pane) -> int | None:
    return int(pane.terminal.last_output_at) if pane.terminal.offset else None


OF_PANE: Mapping[str, Callable[[Pane], Value]] = {
    "bracket_paste_flag": lambda pane: pane.terminal.screen.modes.bracketed_paste,
    "history_added": lambda pane: pane.terminal.screen.scrolled,
    "pane_last_output_time": lambda pane: _last_output_time(pane) or "",
    "pane_output_generation": lambda pane: pane.terminal.offset,
    "pane_private_modes": _private_modes,
    "pane_start_command_list": lambda pane: " ".join(map(_single_quoted, pane.command)),
    "synchronized_output_flag": lambda pane: pane.terminal.screen.modes.synchronized,
}

OF_REPORTED: Mapping[str, Callable[[Reported], Value]] = {
    "pane_command_duration": lambda reported: reported.duration,
    "pane_command_end_time": lambda reported: reported.ended_at,
    "pane_command_running": lambda reported: reported.running,
    "pane_command_start_time": lambda reported: reported.started_at,
    "pane_command_status": lambda reported: reported.status,
    "pane_last_prompt_time": lambda reported: reported.prompt_at,
    "pane_pb_progress": lambda reported: reported.progress,
    "pane_pb_state": lambda reported: reported.progress_state,
}

OF_CONTEXT: Mapping[str, Callable[[FormatContext], Value]] = {
    "history_collected": lambda context: context.host.reports.history(context.pane).collected if context.pane else None,
    "history_generation": lambda context: (
        context.host.reports.history(context.pane).generation if context.pane else None
    ),
    "pane_pipe_pid": lambda context: context.host.pipe_pid(context.pane) if context.pane else None,
}
