"""Records what the real tmux prints for the cases named, or for all.

SHIMUX_REFERENCE_TMUX=/path/to/tmux-3.6a python tests/conformance/record.py [CASE...]
"""

import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.conformance import CASES, recording_of, run_case
from support.reference import REFERENCE_TMUX, reference_sandbox

if not REFERENCE_TMUX or not set(sys.argv[1:]) <= set(CASES):
    sys.exit(__doc__)
for case in sys.argv[1:] or CASES:
    with closing(reference_sandbox()) as box:
        recording_of(case).write_bytes(run_case(box, case).encode())
    print(recording_of(case))
