"""Wheels of the released version and of this work tree, and environments to install them in.

Nothing is downloaded: an environment borrows this one's dependencies. The fixtures `released_wheel`, `current_wheel`
and `released` in conftest.py build each wheel once in a run.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

from filelock import FileLock

from support.installed import installed, unavailable

ROOT = Path(__file__).parents[2]
RELEASED_COMMIT = "10070d0"
_SOURCES = ("core", "shim", "pyproject.toml", "README.md")
UNOPTIMISED = {"CC": """sh -c 'exec cc "$@" -O0' cc"""}
"""Optimising the screen engine is most of a build's time."""


class Installation:
    """A virtual environment with one of the wheels in it."""

    def __init__(self, home, wheel=None):
        self.home, self.python, self.executable = home, home / "bin" / "python", home / "bin" / "shimux"
        venv.create(home, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
        (packages / "borrowed.pth").write_text("\n".join(dependency_directories()))
        if wheel:
            self.install(wheel)

    def install(self, wheel):
        """Replaces the version that is there, whatever its number."""
        options = ["--no-index", "--no-deps", "--no-compile", "--force-reinstall", "--disable-pip-version-check"]
        _run(self.python, "-I", "-m", "pip", "install", *options, wheel)

    def put_on_path(self, box):
        """Makes it the sandbox's `shimux` and `tmux`."""
        for name in ("shimux", "tmux"):
            (box.bin / name).unlink()
            (box.bin / name).symlink_to(self.executable)


def dependency_directories():
    return [path for path in sys.path if any(Path(path).glob("*.dist-info"))]


def copy_released(source):
    git = [installed("git"), "-C", ROOT, "archive", RELEASED_COMMIT, *_SOURCES]
    archive = subprocess.run(git, capture_output=True)
    if archive.returncode:
        unavailable(f"the git history has no commit {RELEASED_COMMIT}: {archive.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(source)


def copy_current(source, version=None):
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, source)
    if version:
        module = source / "core" / "shimux_core" / "__init__.py"
        module.write_text(re.sub(r"(?m)^__version__ = .*", f'__version__ = "{version}"', module.read_text()))


def build_once(tmp_path_factory, name, copy_source):
    """The wheel of what `copy_source(directory)` writes. The workers of pytest-xdist share it."""
    base = tmp_path_factory.getbasetemp()
    output = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"{name}-wheel"
    with FileLock(f"{output}.lock"):
        if not any(output.glob("*.whl")):
            build(tmp_path_factory.mktemp(f"{name}-source"), copy_source, output, os.environ | UNOPTIMISED)
    return next(output.glob("*.whl"))


def build(source, copy_source, output, env=None):
    copy_source(source)
    _run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", output, cwd=source, env=env)
    return next(output.glob("*.whl"))


def _run(*argv, cwd=None, env=None):
    done = subprocess.run(argv, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
