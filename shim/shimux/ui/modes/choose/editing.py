"""Hands text to the user's editor."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable

from shimux.state.client import Client
from shimux.tmux_engine.runtime import Tmux
from shimux.tmux_engine.spawn import session_environment
from shimux.ui.modes.popup import Box, Popup, PopupSettings
from shimux_core.base.errors import ShimuxError
from shimux_core.terminal import Launch


def edit(tmux: Tmux, client: Client, what: str, data: bytes, then: Callable[[bytes], None]) -> None:
    """In a popup, through a private file. `then` is called only if the editor succeeds and has changed the text."""
    try:
        _open_editor(tmux, client, what, data, then)
    except (OSError, ShimuxError) as error:
        client.caller.error(f"cannot edit the {what}: {error}")


def _open_editor(tmux: Tmux, client: Client, what: str, data: bytes, then: Callable[[bytes], None]) -> None:
    directory = tempfile.TemporaryDirectory(prefix="shimux-")
    path = os.path.join(directory.name, what)
    with open(path, "wb") as file:
        file.write(data)

    def done(status: int) -> None:
        with directory:
            if status or not os.path.isfile(path):
                return
            with open(path, "rb") as file:
                edited = file.read()
        # Editors end a file with a newline.
        edited = edited if data.endswith(b"\n") else edited.removesuffix(b"\n")
        if edited != data:
            then(edited)

    command = tmux.world.server_options.text("editor") + ' "$1"'
    launch = Launch(["/bin/sh", "-c", command, "sh", path], directory.name, session_environment(tmux, client.session))
    width, height = max(3, client.cols * 9 // 10), max(3, client.rows * 9 // 10)
    box = Box(client.cols // 2 - width // 2, client.rows // 2 - height // 2, width, height)
    settings = PopupSettings.of(client)
    settings.close_on_exit, settings.may_become_pane = True, False
    client.set_overlay(Popup(client, box, settings, launch, done))
