"""choose-buffer."""

from __future__ import annotations

from functools import partial

from shimux.state.buffers import Buffer
from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tmux_lang.quoting import visible
from shimux.tty.lines import Line, drawable
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.editing import edit
from shimux.ui.modes.choose.tree import Node
from shimux_core.screen.protocol import Run


class BufferChooser(Chooser):
    """The mode of `choose-buffer`."""

    name = "buffer-mode"
    sort_fields = ("time", "name", "size")
    default_template = "paste-buffer -p -b '%%'"
    menu = (("Paste", "p"), ("Paste Tagged", "P"), *TAG_MENU, ("Delete", "d"), ("Delete Tagged", "D"), ("", ""))
    keys = (
        ("Enter", "Choose"),
        ("p P", "Paste this buffer, those tagged"),
        ("d D", "Delete this buffer, those tagged"),
        ("e", "Open it in the editor"),
    )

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
        return [(Run(drawable(visible(line))),) for line in lines]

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
            buffer: Buffer = nodes[0].subject
            edit(self.tmux, client, "buffer", buffer.data, partial(self._replace, buffer))

    def _replace(self, buffer: Buffer, data: bytes) -> None:
        if data and self.server.buffers.get(buffer.name) == buffer:
            self.server.buffers.replace(buffer, data)
            self.changed()
