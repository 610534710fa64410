"""The default `status-format`: a line of windows, a line of panes and a line of sessions."""

_LIST = "#[list=on align=#{status-justify}]#[list=left-marker]<#[list=right-marker]>#[list=on]"


def _side(side: str) -> str:
    return f"#[push-default]#{{T;=/#{{status-{side}-length}}:status-{side}}}#[pop-default]#[norange default]"


def _style_if(flag: str, name: str, otherwise: str = "") -> str:
    style = f"#{{E:window-status-{name}-style}}"
    return "#{?#{&&:" + flag + ",#{!=:" + style + ",default}}, " + style + "," + otherwise + "}"


def _current_style(kind: str) -> str:
    current = f"#{{E:{kind}-status-current-style}}"
    return "#{?#{!=:" + current + ",default}," + current + f",#{{E:{kind}-status-style}}" + "}"


def _windows() -> str:
    alert = _style_if("#{||:#{window_activity_flag},#{window_silence_flag}}", "activity")
    flags = _style_if("#{window_last_flag}", "last") + _style_if("#{window_bell_flag}", "bell", alert)
    separator = "#{?loop_last_flag,,#{window-status-separator}}"
    other = (
        "#[range=window|#{window_index} #{E:window-status-style}" + flags + "]"
        "#[push-default]#{T:window-status-format}#[pop-default]#[norange default]" + separator
    )
    current = (
        "#[range=window|#{window_index} list=focus " + _current_style("window") + flags + "]"
        "#[push-default]#{T:window-status-current-format}#[pop-default]#[norange list=on default]" + separator
    )
    left = "#[align=left range=left #{E:status-left-style}]" + _side("left")
    right = "#[nolist align=right range=right #{E:status-right-style}]" + _side("right")
    return left + _LIST + "#{W:" + other + "," + current + "}" + right


def _extra_line(kind: str, other: str, current: str, gaps: tuple[str, str] = ("  ", " ")) -> str:
    letter = kind[0].upper()
    start, end = f"#[range={kind}|#{{{kind}_id}} ", "#[pop-default]#[norange list=on default]"
    other = f"{start}#{{E:{kind}-status-style}}]#[push-default]{other}{end}{gaps[0]}"
    current = f"{start}list=focus {_current_style(kind)}]#[push-default]{current}{end}{gaps[1]}"
    label = "#[align=left]#{R: ,#{n:#{session_name}}}" + letter + ": #[norange default]"
    return f"{label}{_LIST}#{{{letter}:{other},{current}}}"


PANES_BY_OPTIONS = _extra_line(
    "pane",
    "#{T:window-pane-status-format}",
    "#{T:window-pane-current-status-format}",
    ("#{?loop_last_flag,,#{E:window-status-separator}}",) * 2,
)
"""Stands in for the line of panes once one of those options has been changed."""

STATUS_FORMAT = (
    _windows(),
    _extra_line("pane", "#P[#{pane_width}x#{pane_height}]", "#P[#{pane_width}x#{pane_height}]*"),
    _extra_line("session", "#S#{session_alert}", "#S*#{session_alert}"),
)
