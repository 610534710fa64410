"""Wheels, with the launcher and without, installed outside the checkout. Their dependencies are this environment's."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support.releases import ROOT, Installation

needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def install(box, name, build_env):
    """Builds with the interpreter that it installs for, as `pip install .` does."""
    installation = Installation(box.root / name)
    build = (installation.python, "-m", "hatchling", "build", "-t", "wheel", "-d", box.work)
    box.run(*build, cwd=ROOT, env=build_env, check=True)
    [wheel] = box.work.glob("*.whl")
    installation.install(wheel)
    installation.put_on_path(box)
    return installation.home, wheel


@pytest.mark.parametrize(
    ("name", "compiler"),
    [pytest.param("with spaces é", "cc", marks=needs_compiler), ("plain", "no-such-cc"), ("with spaces", "false")],
)
def test_a_wheel_runs_sessions_under_both_names(box, name, compiler):
    home, wheel = install(box, name, {"CC": compiler})
    assert (home / "bin" / "shimux").read_bytes().startswith(b"#!") == (compiler != "cc")
    assert wheel.name.endswith("-py3-none-any.whl") == (compiler != "cc")
    tops = {path.partition("/")[0].partition("-")[0] for path in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"shimux", "shimux_core"}

    box.shimux("new", "-n", "work")
    assert box.shimux("exec", "work", "echo $((6 * 7))") == "42\n"
    if "SHIMUX_ENGINE" not in box.env:
        assert (box.json("status")["engine"] == "compiled") == (compiler == "cc")
    box.tmux("load-buffer", "-", input="through Python")
    assert box.tmux("show-buffer") == "through Python"
    assert str(home) in box.shimux("doctor")


@needs_compiler
def test_the_launcher_compiles_cleanly_and_needs_no_virtual_environment(box):
    code = "import hatch_build as h, sys; sys.exit(h.compile_launcher(sys.argv[1], ('-Wall', '-Wextra', '-Werror')))"
    subprocess.run([sys.executable, "-Bc", code, box.work / "shimux"], cwd=ROOT / "shim" / "launcher", check=True)
    assert "cannot read" in box.run("./shimux", "--version").stderr
    entry = (ROOT / "shim" / "launcher" / "shimux-python").read_text().partition("\n")[2]
    (box.work / "shimux-python").write_text(f"#!{os.path.abspath(sys.executable)}\n{entry}")
    assert box.run("./shimux", "--version").stdout == box.shimux("--version")
