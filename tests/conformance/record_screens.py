"""Records what the real tmux's client shows in the scenes named, or in all.

SHIMUX_REFERENCE_TMUX=/path/to/tmux-3.6a python tests/conformance/record_screens.py [SCENE...]

The scenes whose names begin with v38_ also need SHIMUX_REFERENCE_TMUX_38.
"""

import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.conformance import version_of
from support.reference import REFERENCE_TMUX, REFERENCES, reference_sandbox
from support.stage import SCENES, TmuxTerminal, play, recording_of

scenes = sys.argv[1:] or SCENES
if not REFERENCE_TMUX or not all(scene in SCENES and REFERENCES[version_of(scene)] for scene in scenes):
    sys.exit(__doc__)
for scene in scenes:
    with closing(reference_sandbox(version_of(scene))) as box:
        recording_of(scene).write_text(play(scene, box, TmuxTerminal))
    print(recording_of(scene))
