"""The default engine: a small C library of our own, from core/engine, that draws exactly as tmux does.

It is there if a compiler was when shimux was installed.
"""

import os

LIBRARY = "engine-5.so"
"""The number changes with the library's interface, so that one left from an earlier build is not loaded."""
DUMP_FORMAT = "rows 1"


def library_path() -> str | None:
    path = os.path.join(os.path.dirname(__file__), LIBRARY)
    return path if os.path.exists(path) else None
