"""Our client shows what tmux's showed. See record_screens.py for recording that again."""

from contextlib import closing, suppress

import pytest

from support.conformance import version_of
from support.reference import REFERENCES, needs_reference, reference_sandbox
from support.stage import SCENES, PtyTerminal, TmuxTerminal, play, recording_of


def check(scene, box, terminal_type):
    recording = recording_of(scene).read_text()
    assert play(scene, box, terminal_type, recording) == recording


@pytest.mark.parametrize("scene", SCENES)
def test_on_a_pty(box, scene):
    check(scene, box, PtyTerminal)
    assert box.json("status")["sessions"]


@needs_reference
@pytest.mark.parametrize("scene", SCENES)
def test_inside_a_real_tmux(box, scene):
    check(scene, box, TmuxTerminal)
    assert box.json("status")["sessions"]


@needs_reference
@pytest.mark.parametrize("scene", SCENES)
def test_real_tmux_still_shows_the_recording(scene):
    """Twice if need be: on a busy machine tmux can draw a dead pane's notice before it knows the status."""
    if not REFERENCES[version := version_of(scene)]:
        pytest.skip(f"no tmux {version} is named")
    with suppress(AssertionError), closing(reference_sandbox(version)) as box:
        return check(scene, box, TmuxTerminal)
    with closing(reference_sandbox(version)) as box:
        return check(scene, box, TmuxTerminal)
