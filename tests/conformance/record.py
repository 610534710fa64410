"""Records what the real tmux prints for the cases named, or for all.

SHIMUX_REFERENCE_TMUX=/path/to/tmux-3.6a python tests/conformance/record.py [CASE...]

The cases whose names begin with v38_ need SHIMUX_REFERENCE_TMUX_38.
"""

import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.conformance import CASES, recording_of, run_case, version_of
from support.reference import REFERENCES, reference_sandbox

cases = sys.argv[1:] or CASES
if not all(case in CASES and REFERENCES[version_of(case)] for case in cases):
    sys.exit(__doc__)
for case in cases:
    with closing(reference_sandbox(version_of(case))) as box:
        recording_of(case).write_bytes(run_case(box, case).encode())
    print(recording_of(case))
