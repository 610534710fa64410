"""The status lines, and the message that can cover one."""

from __future__ import annotations

from collections.abc import Mapping

from shimux.state.client import Client
from shimux.tmux_lang.options.status_format import PANES_BY_OPTIONS, STATUS_FORMAT
from shimux.tmux_lang.options.table import OPTIONS
from shimux.tmux_lang.styles import Look, parse_style
from shimux.tty import markup
from shimux.tty.lines import Line
from shimux.ui.draw.option_styles import color_option, style_option, style_text


def draw_status(client: Client) -> list[markup.Drawn]:
    if not (count := client.status_lines):
        return []
    options, target = client.options, client.target
    style = style_option(client.expand, "status-style", target)
    if options.text("status-fg") != "default":
        style = style._replace(fg=color_option(client.expand, "status-fg", target))
    if options.text("status-bg") != "default":
        style = style._replace(bg=color_option(client.expand, "status-bg", target))
    formats = options.get("status-format")
    templates = [formats.get(line, "") if isinstance(formats, dict) else "" for line in range(count)]
    names = ("window-pane-status-format", "window-pane-current-status-format")
    if count > 1 and any(target.pane.options.get(name) != OPTIONS[name].default for name in names):
        templates = [PANES_BY_OPTIONS if template == STATUS_FORMAT[1] else template for template in templates]
    texts = [client.expand(template, target, time=True) for template in templates]
    return [markup.draw(text, client.cols, style) for text in texts]


def draw_message(client: Client, text: str, width: int, under: Line | None = None) -> Line:
    """The default `message-format` covers all that is `under` it; another, only with a `fill`."""
    style, shown = style_option(client.expand, "message-style", client.target), dressed(client, text)
    return markup.draw(shown, width, style, None if shown == text else under).line


def dressed(client: Client, text: str, prompt: Mapping[str, str | int] | None = None) -> str:
    """A message, or the label of a prompt with these variables, in `message-format`."""
    if (template := client.options.text("message-format")) == OPTIONS["message-format"].default:
        return text
    return client.expand(template, client.target, {"message": text, "command_prompt": 0, **(prompt or {})})


def message_span(client: Client) -> tuple[int, int]:
    """The first column and the width of messages and prompts."""
    look = parse_style(style_text(client.expand, "message-style", client.target)) or Look()
    asked = client.cols * int(look.width[:-1]) // 100 if look.width.endswith("%") else int(look.width or 0)
    width = min(asked, client.cols) or client.cols
    spare = client.cols - width
    return spare if look.align == "right" else spare // 2 if look.align.endswith("centre") else 0, width


def message_row(client: Client) -> int:
    """The row of the terminal where messages and prompts show, also when there is no status line."""
    lines = max(1, client.status_lines)
    line = min(int(client.options.text("message-line")), lines - 1)
    return line if client.options.text("status-position") == "top" else client.rows - lines + line
