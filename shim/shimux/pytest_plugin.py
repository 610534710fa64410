"""The `terminals` fixture. pytest loads this module in every run, so it imports the library only inside the fixture."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from shimux import Client

_CLIENT: pytest.StashKey[Client] = pytest.StashKey()


@pytest.fixture
def terminals(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[Client]:
    """A shimux.Client for a server of this test's own, which ends afterwards with every process started in it.

    `shimux.launch` and the `shimux` command use that server too. If the test fails, its report shows the screens.
    """
    import tempfile

    from shimux import Client

    # Not tmp_path, which is often too long for a socket.
    with tempfile.TemporaryDirectory(prefix="shimux-", dir="/tmp") as directory:
        monkeypatch.setenv("SHIMUX_SOCKET", f"{directory}/socket")
        monkeypatch.delenv("SHIMUX_INSTANCE", raising=False)
        with Client() as client:
            request.node.stash[_CLIENT] = client
            yield client
            del request.node.stash[_CLIENT]
            client.server_stop()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if report.failed and (client := item.stash.get(_CLIENT, None)):
        report.sections += _screens(client)


def _screens(client: Client) -> list[tuple[str, str]]:
    from shimux import ShimuxError
    from shimux.operations.summaries import state_text
    from shimux_core.base.text import escape_controls

    try:
        return [
            (
                f"Screen of {escape_controls(session.name)} {pane.pane} ({state_text(pane)})",
                client.capture(target=pane.pane).text,
            )
            for session in client.tree()
            for window in session.windows
            for pane in window.panes
        ]
    except ShimuxError as error:
        return [("Screens", f"could not be read: {error.message}")]
