"""choose-buffer."""

from __future__ import annotations

import os
import tempfile
from functools import partial

from shimux.state.buffers import Buffer
from shimux.state.client import Client
from shimux.tmux_engine.spawn import session_environment
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.quoting import visible
from shimux.tty.lines import Line, mask_controls
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.tree import Node
from shimux.ui.modes.popup import Box, Popup, PopupSettings
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.protocol import Run
from shimux_core.terminal import Launch


class BufferChooser(Chooser):
    """The mode of `choose-buffer`."""

    name = "buffer-mode"
    sort_fields = ("time", "name", "size")
    default_template = "paste-buffer -p -b '%%'"
    menu = (("Paste", "p"), ("Paste Tagged", "P"), *TAG_MENU, ("Delete", "d"), ("Delete Tagged", "D"), ("", ""))

    def build(self) -> list[Node]:
        buffers = sorted(self.server.buffers, key=lambda it: it.name)
        buffers.sort(key=lambda it: {"time": -it.order, "size": -len(it.data)}.get(self.sort, 0))
        template = "#{E:buffer_mode_format}" if self.request.format is None else self.request.format
        return [
            Node(buffer.name, buffer, buffer.name, partial(self.expand, template, context))
            for buffer in buffers[:: -1 if self.reversed else 1]
            if self.admits(context := self._about(buffer))
        ]

    def _about(self, buffer: Buffer) -> FormatContext:
        context = FormatContext(self.tmux, self.request.target if self.request.target.valid else None)
        context.buffer = buffer
        return context

    def context(self, node: Node) -> FormatContext:
        return self._about(node.subject)

    def matches(self, node: Node, text: str) -> bool:
        content = node.subject.data.decode(errors="surrogateescape")
        return super().matches(node, text) or text in (content.lower() if text.islower() else content)

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        lines = (line[: 4 * cols].decode(errors="surrogateescape") for line in node.subject.data.split(b"\n", rows))
        return [(Run(mask_controls(visible(line))),) for line in lines]

    def act(self, key: str, client: Client) -> None:
        nodes = self.tree.tagged() if key in ("P", "D") else [self.tree.current]
        if key in ("Enter", "p", "P"):
            self.leave()
            for node in nodes:
                self.run(client, node.name)
        elif key in ("d", "D"):
            for node in nodes:
                self.server.buffers.delete(node.name)
        elif key == "e":
            try:
                self._edit(nodes[0].subject, client)
            except (OSError, ShimuxError) as error:
                client.caller.error(f"cannot edit the buffer: {error}")

    def _edit(self, buffer: Buffer, client: Client) -> None:
        """In a popup, through a private file."""
        directory = tempfile.TemporaryDirectory(prefix="shimux-")
        path = os.path.join(directory.name, "buffer")
        with open(path, "wb") as file:
            file.write(buffer.data)

        def done(status: int) -> None:
            with directory:
                if status == 0 and os.path.isfile(path) and self.server.buffers.get(buffer.name) == buffer:
                    with open(path, "rb") as edited:
                        data = edited.read()
                    # Editors end a file with a newline.
                    if data := data if buffer.data.endswith(b"\n") else data.removesuffix(b"\n"):
                        self.server.buffers.replace(buffer, data)
            self.changed()

        command = self.world.server_options.text("editor") + ' "$1"'
        env = session_environment(self.tmux, client.session)
        launch = Launch(["/bin/sh", "-c", command, "sh", path], directory.name, env)
        width, height = max(3, client.cols * 9 // 10), max(3, client.rows * 9 // 10)
        box = Box(client.cols // 2 - width // 2, client.rows // 2 - height // 2, width, height)
        settings = PopupSettings.of(client)
        settings.close_on_exit, settings.may_become_pane = True, False
        client.set_overlay(Popup(client, box, settings, launch, done))
