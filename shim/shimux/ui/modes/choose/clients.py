"""choose-client."""

from __future__ import annotations

from functools import partial

from shimux.state.client import Client
from shimux.tmux_formats import FormatContext
from shimux.tty.lines import Line
from shimux.ui.draw.status import draw_status
from shimux.ui.modes.choose.chooser import TAG_MENU, Chooser
from shimux.ui.modes.choose.previews import glimpse
from shimux.ui.modes.choose.sheets import CLIENT_FACTS, Sheet
from shimux.ui.modes.choose.tree import Node
from shimux_core.screen.protocol import Run


class ClientChooser(Chooser):
    """The mode of `choose-client`."""

    name = "client-mode"
    sort_fields = ("name", "size", "creation", "activity")
    default_template = "detach-client -t '%%'"
    menu = (("Detach", "d"), ("Detach Tagged", "D"), *TAG_MENU)
    keys = (
        ("Enter", "Choose"),
        ("d D", "Detach this client, those tagged"),
        ("x X", "The same, and hang up"),
        ("z Z", "Suspend this client, those tagged"),
        ("i", "Show facts or the preview"),
    )

    def build(self) -> list[Node]:
        def rank(client: Client) -> tuple[float, ...]:
            times = {"creation": (-client.created_at,), "activity": (-client.activity_at,)}
            return (client.cols, client.rows) if self.sort == "size" else times.get(self.sort, ())

        clients = sorted(self.server.clients, key=lambda client: (rank(client), client.name))
        template = "#{E:client_mode_format}" if self.request.format is None else self.request.format
        return [
            Node(client, client, client.name, partial(self.expand, template, context))
            for client in clients[:: -1 if self.reversed else 1]
            if self.admits(context := FormatContext(self.tmux, client=client))
        ]

    def context(self, node: Node) -> FormatContext:
        return FormatContext(self.tmux, client=node.subject)

    def facts(self, node: Node) -> Sheet:
        return CLIENT_FACTS

    def preview(self, node: Node, cols: int, rows: int) -> list[Line]:
        client: Client = node.subject
        if client.session is None:
            return []
        status = [drawn.line for drawn in draw_status(client)] if client.status_lines < rows - 1 else []
        pane, rule = glimpse(self.stand_in(client.active_pane), cols, rows - 1 - len(status)), (Run("─" * cols),)
        return [*status, rule, *pane] if client.viewport.top else [*pane, rule, *status]

    def act(self, key: str, client: Client) -> None:
        if key == "Enter":
            self.leave()
            self.run(client, self.tree.current.name)
        elif key.lower() in ("d", "x", "z"):
            for node in self.tree.tagged() if key.isupper() else [self.tree.current]:
                if key in "zZ":
                    node.subject.suspend()
                else:
                    node.subject.detach(hang_up=key in "xX")
