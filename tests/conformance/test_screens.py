"""Random output, resizes and copy-mode motions leave the same screens as in tmux.

SHIMUX_SCREENS sets how many, and SHIMUX_FIRST_SCREEN the first seed.
"""

import os

import pytest

from shimux_core.screen import engine_name
from support.random_screens import Server, differing, random_script, shrunk
from support.reference import needs_reference, reference_sandbox

COUNT = int(os.environ.get("SHIMUX_SCREENS", "40"))
FIRST = int(os.environ.get("SHIMUX_FIRST_SCREEN", "0"))
AT_ONCE = 50


@pytest.fixture
def reference():
    box = reference_sandbox()
    yield box
    box.close()


@needs_reference
@pytest.mark.skipif(engine_name() != "compiled", reason="only the compiled engine has all of tmux's rules")
@pytest.mark.timeout(120 + COUNT)
def test_random_screens(box, reference):
    ours, theirs = Server(box), Server(reference)
    for first in range(FIRST, FIRST + COUNT, AT_ONCE):
        scripts = [random_script(seed) for seed in range(first, min(first + AT_ONCE, FIRST + COUNT))]
        for found in differing(scripts, ours, theirs):
            script, seen, expected = shrunk(found, ours, theirs)
            assert seen == expected, script
