"""The default engine: libghostty-vt, from the pyghostty wheel. Its ABI moves, so nothing else may know of it."""

import os
from functools import cache
from importlib.util import find_spec

VERSION = "0.1.3"
SNAPSHOT_FORMAT = "pyghostty 0.1.3"
"""Names the snapshots that `snapshot` reads. Another version of the library may not take them as they are."""


@cache
def library_path() -> str | None:
    """None unless the very version is installed whose declarations are in `_abi`."""
    spec = find_spec("pyghostty")
    if spec is None or spec.origin is None:
        return None
    package = os.path.dirname(spec.origin)
    if not os.path.isdir(f"{package}-{VERSION}.dist-info"):
        return None
    paths = (os.path.join(package, "_lib", f"libghostty-vt.{suffix}") for suffix in ("so", "dylib"))
    return next(filter(os.path.exists, paths), None)
