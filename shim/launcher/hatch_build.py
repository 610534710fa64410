"""Puts the `shimux` executable into the wheel: the C launcher if it can be compiled, else the Python entry.

SHIMUX_LAUNCHER=0 builds without the launcher, and SHIMUX_LAUNCHER=1 fails rather than do without it.
"""

import ast
import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).parent
_ROOT = _HERE.parent.parent


def _constants(path: str) -> dict[str, Any]:
    """A module's plain constants, read without importing it: its package's dependencies are not installed yet."""
    found: dict[str, Any] = {}
    for statement in ast.parse((_ROOT / path).read_bytes()).body:
        if isinstance(statement, ast.Assign):
            with contextlib.suppress(NameError):
                exec(compile(ast.Module([statement], []), path, "exec"), {}, found)
    return found


def _definitions() -> dict[str, object]:
    wire, sockets = _constants("core/shimux_core/base/wire.py"), _constants("core/shimux_core/base/sockets.py")
    arguments = _constants("shim/shimux/client/connection.py")["SERVER_ARGUMENTS"]
    numbers = [name for name, value in wire.items() if isinstance(value, int) and name != "PROTOCOL"]
    return {name: wire[name] for name in numbers} | {
        "MAGIC": json.dumps(wire["MAGIC"]),
        "PROTOCOL": f'"{wire["PROTOCOL"]}"',
        "VERSION": json.dumps(_constants("core/shimux_core/__init__.py")["__version__"]),
        "TMUX_VERSION": json.dumps(_constants("shim/shimux/client/flags.py")["TMUX_VERSION"]),
        "BOUND_PREFIX": json.dumps(sockets["BOUND_PREFIX"]),
        "UNSAFE_MODE": sockets["UNSAFE_MODE"],
        "SERVER_ARGUMENTS": ",".join(map(json.dumps, arguments)),
        "SERVER_COMMAND_WORDS": f'"{2 + len(arguments)}"',
    }


def compile_launcher(output: Path, extra_flags: tuple[str, ...] = ()) -> str | None:
    """Returns why it could not be built."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    definitions = [f"-D{name}={value}" for name, value in _definitions().items()]
    command = [*compiler, "-std=gnu11", "-O2", *extra_flags, *definitions, str(_HERE / "launcher.c"), "-o", str(output)]
    # Linked statically it starts in two thirds of the time, but not every system has a static C library.
    for linking in (["-static", "-s"], []):
        try:
            done = subprocess.run([*command, *linking], capture_output=True, text=True)
        except OSError as error:
            return f"{compiler[0]}: {error.strerror}"
        if done.returncode == 0:
            return None
    return done.stderr or f"{compiler[0]} failed"


class LauncherHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        executable = Path(self._scratch.name, "shimux")
        wanted = os.environ.get("SHIMUX_LAUNCHER")
        obstacle = "SHIMUX_LAUNCHER is 0" if wanted == "0" else compile_launcher(executable)
        if obstacle and wanted == "1":
            raise RuntimeError(f"cannot build the launcher: {obstacle}")
        if not obstacle:
            from packaging.tags import platform_tags

            platform = next(tag for tag in platform_tags() if not tag.startswith(("manylinux", "musllinux")))
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")
            build_data["shared_scripts"][str(_HERE / "shimux-python")] = "shimux-python"
        else:
            self.app.display_warning(f"building without the launcher ({obstacle}); each call will start Python")
            if " " in sys.executable:
                # pip would write a first line that the kernel cannot run. The wrapper that it makes for an entry
                # point copes with spaces, but is slower to start.
                self.metadata.core.scripts["shimux"] = "shimux.entry:main"
                return
            shutil.copy(_HERE / "shimux-python", executable)
        build_data["shared_scripts"][str(executable)] = "shimux"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
