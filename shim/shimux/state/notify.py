"""Telling people something, at their terminals and on the desktop."""

import asyncio
import html
import sys
from collections.abc import Mapping

from shimux.state.server_state import ServerState
from shimux.tty.lines import mask_controls

_MESSAGE_MILLISECONDS = 5000
_DESKTOP_SECONDS = 3.0
_MAX_NOTICE = 4096


async def notify_people(server: ServerState, title: str, body: str, env: Mapping[str, str]) -> tuple[int, bool]:
    """Gives how many clients were shown it, and whether the desktop took it.

    `env` is that of someone on the desktop: it says where the notifier and the display are.
    """
    title, body = (mask_controls(" ".join(text[:_MAX_NOTICE].split())) for text in (title, body))
    clients = [client for client in server.clients if not client.control]
    for client in clients:
        text = f"{title}: {body}" if title else body
        client.show_message(text.replace("#", "##"), _MESSAGE_MILLISECONDS, freeze=False)
    desktop = await _notify_desktop(title or "shimux", body, env)
    for client in () if desktop else clients:
        client.notify_desktop(title, body)
    return len(clients), desktop


async def _notify_desktop(title: str, body: str, env: Mapping[str, str]) -> bool:
    # notify-send reads backslash escapes in the body, and the desktop reads markup.
    argv = ["notify-send", "--app-name=shimux", "--", title, html.escape(body, quote=False).replace("\\", "\\\\")]
    if sys.platform == "darwin":
        script = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")
        argv = ["osascript", *(word for line in script for word in ("-e", line)), "--", title, body]
    quiet = asyncio.subprocess.DEVNULL
    try:
        process = await asyncio.create_subprocess_exec(*argv, env=dict(env), stdin=quiet, stdout=quiet, stderr=quiet)
    except OSError:
        return False
    try:
        return await asyncio.wait_for(process.wait(), _DESKTOP_SECONDS) == 0
    except TimeoutError:
        return False
    finally:
        if process.returncode is None:
            process.kill()
