"""Programs that a machine may lack."""

import os
import shutil

import pytest


def installed(program):
    """Its path. Without it the test is skipped, or fails where SHIMUX_TEST_ALL_PROGRAMS says that all must be there."""
    if path := shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin"):
        return path
    unavailable(f"{program} is not installed")


def unavailable(reason):
    give_up = pytest.fail if os.environ.get("SHIMUX_TEST_ALL_PROGRAMS") else pytest.skip
    give_up(reason)
