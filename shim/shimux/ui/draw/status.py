"""The status lines, and the message that can cover one."""

from __future__ import annotations

from shimux.state.client import Client
from shimux.tmux_lang.styles import color_value
from shimux.tty import markup
from shimux.tty.lines import Line
from shimux.ui.draw.option_styles import style_option


def draw_status(client: Client) -> list[markup.Drawn]:
    if not (count := client.status_lines):
        return []
    options, target = client.options, client.target
    style = style_option(client.expand, "status-style", target)
    if options.text("status-fg") != "default":
        style = style._replace(fg=color_value(options.text("status-fg")))
    if options.text("status-bg") != "default":
        style = style._replace(bg=color_value(options.text("status-bg")))
    formats = options.get("status-format")
    templates = [formats.get(line, "") if isinstance(formats, dict) else "" for line in range(count)]
    texts = [client.expand(template, target, time=True) for template in templates]
    return [markup.draw(text, client.cols, style) for text in texts]


def draw_message(client: Client, text: str) -> Line:
    return markup.draw(text, client.cols, style_option(client.expand, "message-style", client.target)).line


def message_row(client: Client) -> int:
    """The row of the terminal where messages and prompts show, also when there is no status line."""
    lines = max(1, client.status_lines)
    line = min(int(client.options.text("message-line")), lines - 1)
    return line if client.options.text("status-position") == "top" else client.rows - lines + line
