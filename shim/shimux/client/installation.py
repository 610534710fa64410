"""Where this installation's executable is, and what PATH makes of its names."""

import os
import sys
from collections.abc import Mapping

from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import is_ours


def on_path(directory: str, env: Mapping[str, str]) -> bool:
    return os.path.realpath(directory) in map(os.path.realpath, os.get_exec_path(env))


def find_executable() -> str:
    """The real path of this installation's `shimux`."""
    import sysconfig

    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    candidates = [os.path.join(sysconfig.get_path("scripts", scheme), "shimux") for scheme in schemes]
    for path in [*sys.argv[:1], *candidates]:
        if os.path.isabs(path) and is_ours(path) and os.path.isfile(path):
            return os.path.realpath(path)
    raise ShimuxError("not_found", f"there is no executable at {candidates[0]}; install shimux again")


def link_atomically(path: str, target: str) -> None:
    temporary = os.path.join(os.path.dirname(path), f".shimux-{os.urandom(6).hex()}")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.symlink(target, temporary)
        try:
            os.replace(temporary, path)
        except OSError:
            os.unlink(temporary)
            raise
    except OSError as error:
        raise ShimuxError("io", f"cannot make {path}: {error.strerror}") from None
