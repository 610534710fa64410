"""Records what the real tmux's client shows in the scenes named, or in all.

SHIMUX_REFERENCE_TMUX=/path/to/tmux-3.6a python tests/conformance/record_screens.py [SCENE...]
"""

import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.reference import REFERENCE_TMUX, reference_sandbox
from support.stage import SCENES, TmuxTerminal, play, recording_of

if not REFERENCE_TMUX or not set(sys.argv[1:]) <= set(SCENES):
    sys.exit(__doc__)
for scene in sys.argv[1:] or SCENES:
    with closing(reference_sandbox()) as box:
        recording_of(scene).write_text(play(scene, box, TmuxTerminal))
    print(recording_of(scene))
