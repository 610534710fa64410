"""The optional parts of an installation, and the command that adds a missing one."""

import shlex
import sys
from importlib.util import find_spec

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

EXTRAS = {
    "mcp": {"mcp": "mcp>=2.4,<3"},
    "png": {"PIL": "pillow>=10.1", "pymupdf_fonts": "pymupdf-fonts==1.0.5"},
}
"""For each extra of pyproject.toml, its modules and the requirements that provide them."""


def is_installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def install_command(*extras: str) -> str:
    """It names the requirements, never `shimux[extra]`: that name on PyPI is not this project's."""
    requirements = [requirement for extra in extras for requirement in EXTRAS[extra].values()]
    return shlex.join([sys.executable, "-m", "pip", "install", *requirements])


def require_extra(extra: str, purpose: str) -> None:
    if not is_installed(extra):
        message = f"{purpose} needs the extra '{extra}', which is not installed; run: {install_command(extra)}"
        raise ShimuxError(ErrorCode.NOT_INSTALLED, message)
