import os

import pytest
from hypothesis import settings

from support.releases import Installation, build_once, copy_current, copy_released
from support.sandbox import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests spend part of their time waiting for programs, so one worker for each core would leave cores idle."""
    return os.cpu_count() + 2


@pytest.fixture
def box():
    sandbox = Sandbox()
    yield sandbox
    sandbox.close()


@pytest.fixture(scope="module")
def shared_box():
    """One sandbox for a whole module, for tests that leave the server as they found it."""
    sandbox = Sandbox()
    yield sandbox
    sandbox.close()


@pytest.fixture
def inside(box, monkeypatch):
    """The sandbox, with this process in it too: for the library, which uses its own environment and directory."""
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(box.work)
    return box


@pytest.fixture(scope="session")
def released_wheel(tmp_path_factory):
    return build_once(tmp_path_factory, "released", copy_released)


@pytest.fixture(scope="session")
def current_wheel(tmp_path_factory):
    return build_once(tmp_path_factory, "current", copy_current)


@pytest.fixture
def released(box, released_wheel):
    """An installation of the released version, which is now the sandbox's `shimux` and `tmux`.

    `released.install(current_wheel)` upgrades it in place.
    """
    installation = Installation(box.root / "released", released_wheel)
    installation.put_on_path(box)
    return installation
