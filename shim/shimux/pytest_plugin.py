"""Fixtures, settings and reports. pytest loads this module in every run, so it imports the library only on use."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from shimux import Client

_FIXTURES = ("terminals", "module_terminals")
_CLIENTS: pytest.StashKey[list[Client]] = pytest.StashKey()
_PATCH: pytest.StashKey[pytest.MonkeyPatch] = pytest.StashKey()
_PACKAGE = os.path.dirname(__file__) + os.sep


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--shimux-update-snapshots", action="store_true", help="write shimux's snapshots, not compare")
    parser.addini("shimux_timeout", "how long waits and assertions wait, such as 20s", default="")
    parser.addini("shimux_size", "the size of launched terminals, such as 80x24", default="")
    parser.addini("shimux_traces", "where failing tests leave trace pages", default="shimux-traces")


@pytest.fixture
def terminals(request: pytest.FixtureRequest) -> Iterator[Client]:
    """A shimux.Client for a server of this test's own, which ends afterwards with every process started in it.

    `shimux.launch` and the `shimux` command use that server too. If the test fails, its report shows the screens.
    """
    with _own_server(request.config) as client:
        yield client


@pytest.fixture(scope="module")
def module_terminals(request: pytest.FixtureRequest) -> Iterator[Client]:
    """As `terminals`, with one server for the module: for a program that is slow to start."""
    with _own_server(request.config) as client:
        yield client


@contextmanager
def _own_server(config: pytest.Config) -> Iterator[Client]:
    import tempfile

    from shimux import Client

    clients = config.stash.setdefault(_CLIENTS, [])
    # Not tmp_path, which is often too long for a socket.
    with tempfile.TemporaryDirectory(prefix="shimux-", dir="/tmp") as directory, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHIMUX_SOCKET", f"{directory}/socket")
        patch.delenv("SHIMUX_INSTANCE", raising=False)
        with Client() as client:
            clients.append(client)
            yield client
            clients.remove(client)
            client.server_stop()


def _uses_us(item: pytest.Item) -> bool:
    return any(name in getattr(item, "fixturenames", ()) for name in _FIXTURES)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    if not _uses_us(item):
        return
    from shimux.library.settings import CurrentTest, file_name, settings
    from shimux.operations.declare import parse_duration
    from shimux.operations.sessions.launch import parse_size

    config, patch = item.config, item.stash.setdefault(_PATCH, pytest.MonkeyPatch())
    if timeout := config.getini("shimux_timeout"):
        patch.setattr(settings, "timeout", parse_duration(str(timeout)))
    if size := config.getini("shimux_size"):
        patch.setattr(settings, "size", parse_size(size))
    file = item.nodeid.partition("::")[0]
    test = CurrentTest(
        name=".".join(node.name for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item)),
        snapshots=item.path.parent / "__snapshots__" / item.path.stem,
        traces=config.rootpath / config.getini("shimux_traces") / file_name(file.removesuffix(".py").replace("/", ".")),
        update_snapshots=config.getoption("shimux_update_snapshots"),
    )
    patch.setattr(settings, "test", test)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, Any, None]:
    yield
    if patch := item.stash.get(_PATCH, None):
        patch.undo()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    for entry in call.excinfo.traceback if call.excinfo else ():
        if str(entry.path).startswith(_PACKAGE):
            # pytest asks this of each frame's module.
            entry.frame.f_globals["__tracebackhide__"] = _is_the_tests_failure
    report = (yield).get_result()
    if report.failed and _uses_us(item):
        for client in item.config.stash.get(_CLIENTS, []):
            report.sections += _screens(client)


def _is_the_tests_failure(failure: pytest.ExceptionInfo[BaseException] | None) -> bool:
    """A fault in the library keeps its frames."""
    from shimux import ShimuxError

    return failure is not None and isinstance(failure.value, AssertionError | ShimuxError)


def _screens(client: Client) -> list[tuple[str, str]]:
    from shimux import ShimuxError
    from shimux.library.settings import settings
    from shimux.operations.summaries import state_text
    from shimux_core.base.text import escape_controls

    sections = []
    try:
        for session in client.tree():
            for pane in (pane for window in session.windows for pane in window.panes):
                name = f"{escape_controls(session.name)} {pane.pane}"
                sections.append((f"Screen of {name} ({state_text(pane)})", client.capture(target=pane.pane).text))
                if settings.test:
                    path = settings.test.trace_path(f"{session.name}-{pane.pane[1:]}")
                    client.export(target=pane.pane, output=path)
                    sections.append((f"Trace of {name}", path))
    except (ShimuxError, OSError) as error:
        sections.append(("Screens", f"could not all be read: {error}"))
    return sections
