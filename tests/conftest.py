import os

import pytest
from hypothesis import settings

from support.sandbox import Sandbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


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
