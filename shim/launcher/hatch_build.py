"""Puts the `shimux` executable into the wheel: the C launcher if it can be compiled, else the Python entry.

The compiled screen engine is built along with the launcher. SHIMUX_LAUNCHER=0 builds without both, and
SHIMUX_LAUNCHER=1 fails rather than do without either.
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
_ENGINE_PACKAGE = "shimux_core/screen/compiled"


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
    launch = _constants("core/shimux_core/keeper/launch.py")
    descriptors = {name: value for name, value in launch.items() if name.endswith("_FD")}
    numbers = [name for name, value in wire.items() if isinstance(value, int) and name != "PROTOCOL"]
    return {
        **{name: wire[name] for name in numbers},
        **descriptors,
        "MAGIC": json.dumps(wire["MAGIC"]),
        "PROTOCOL": f'"{wire["PROTOCOL"]}"',
        "VERSION": json.dumps(_constants("core/shimux_core/__init__.py")["__version__"]),
        "TMUX_VERSION": json.dumps(_constants("shim/shimux/client/flags.py")["TMUX_VERSION"]),
        "BOUND_PREFIX": json.dumps(sockets["BOUND_PREFIX"]),
        "UNSAFE_MODE": sockets["UNSAFE_MODE"],
        "SERVER_ARGUMENTS": ",".join(map(json.dumps, arguments)),
        "SERVER_COMMAND_WORDS": f'"{2 + len(arguments)}"',
    }


def _compile(*arguments: str) -> str | None:
    """Returns why it failed."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    try:
        done = subprocess.run([*compiler, "-std=gnu11", "-O2", *arguments], capture_output=True, text=True)
    except OSError as error:
        return f"{compiler[0]}: {error.strerror}"
    return (done.stderr or f"{compiler[0]} failed") if done.returncode else None


def compile_launcher(output: Path, extra_flags: tuple[str, ...] = ()) -> str | None:
    """Returns why it could not be built."""
    definitions = [f"-D{name}={value}" for name, value in _definitions().items()]
    arguments = [*extra_flags, *definitions, *map(str, sorted(_HERE.glob("*.c"))), "-o", str(output)]
    # Linked statically it starts in two thirds of the time, but not every system has a static C library.
    return _compile(*arguments, "-static", "-s") and _compile(*arguments)


def compile_engine(output: Path, extra_flags: tuple[str, ...] = ("-shared",)) -> str | None:
    """Returns why it could not be built. As one unit, so that calls between its files can be inlined."""
    with tempfile.TemporaryDirectory() as scratch:
        sources, unit = _ROOT / "core/engine", Path(scratch, "engine.c")
        unit.write_text("".join(f'#include "{path.name}"\n' for path in sorted(sources.glob("*.c"))))
        flags = ("-fPIC", "-fvisibility=hidden", "-fsigned-char", f"-I{sources}")
        return _compile(*flags, str(unit), *extra_flags, "-o", str(output))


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
            self._add_engine(version == "editable", wanted == "1", build_data)
        else:
            self.app.display_warning(f"building without the launcher ({obstacle}); each call will start Python")
            if " " in sys.executable:
                # pip would write a first line that the kernel cannot run. The wrapper that it makes for an entry
                # point copes with spaces, but is slower to start.
                self.metadata.core.scripts["shimux"] = "shimux.entry:main"
                return
            shutil.copy(_HERE / "shimux-python", executable)
        build_data["shared_scripts"][str(executable)] = "shimux"

    def _add_engine(self, editable: bool, required: bool, build_data: dict[str, Any]) -> None:
        name = _constants(f"core/{_ENGINE_PACKAGE}/__init__.py")["LIBRARY"]
        library = Path(self._scratch.name, name)
        if obstacle := compile_engine(library):
            if required:
                raise RuntimeError(f"cannot build the screen engine: {obstacle}")
            self.app.display_warning(f"building without the compiled screen engine ({obstacle})")
        elif editable:
            # A running server has the old file mapped, so it must not be written over.
            target = _ROOT / "core" / _ENGINE_PACKAGE / name
            target.unlink(missing_ok=True)
            shutil.copy(library, target)
        else:
            build_data["force_include"][str(library)] = f"{_ENGINE_PACKAGE}/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
