"""Installing a newer wheel over a running installation."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[3]


def build(source, version):
    declaration = source / "core/shimux_core/__init__.py"
    declaration.write_text(re.sub(r'__version__ = ".*"', f'__version__ = "{version}"', declaration.read_text()))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    return next((source / "dist").glob(f"shimux-{version}-*.whl"))


def install(environment, wheel):
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "-q", "--no-index", "--no-deps", "--no-compile", wheel], check=True)


@pytest.mark.skipif(not shutil.which("vim"), reason="needs vim")
def test_vim_and_a_shell_carry_on_through_an_upgrade(box):
    source, environment = box.root / "source", box.root / "venv"
    shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__", "dist", "build"))
    venv.create(environment, symlinks=True)
    # The dependencies are borrowed from this interpreter, so that no package index is needed.
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    borrowed = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    (packages / "dependencies.pth").write_text("\n".join(borrowed))
    for name in ("shimux", "tmux"):
        (box.bin / name).unlink()
        (box.bin / name).symlink_to(environment / "bin/shimux")

    install(environment, build(source, "900.0.0"))
    box.shimux("new", "-n", "shell")
    box.shimux("exec", "shell", "kept=yes")
    box.tmux("new", "-d", "-s", "vim", "vim -u NONE -N note")
    box.shimux("wait", "vim", "--screen", "note")
    box.shimux("send", "vim", "ibefore", "--wait-for", "before")
    waiter = box.start("shimux", "wait", "vim", "--exit", "--timeout", "2m")
    before = box.json("status")
    screen = box.tmux("capture-pane", "-pe", "-t", "vim")
    assert before["version"] == "900.0.0"

    install(environment, build(source, "901.0.0"))
    after = box.json("status")
    assert (after["version"], after["keeper_pid"]) == ("901.0.0", before["keeper_pid"])
    assert after["server_pid"] != before["server_pid"]
    assert [one["pid"] for one in after["sessions"]] == [one["pid"] for one in before["sessions"]]
    assert box.tmux("capture-pane", "-pe", "-t", "vim") == screen
    assert box.shimux("exec", "shell", "echo $kept") == "yes\n"
    assert box.shimux("run", "-d", "--wait-exit", "--", "echo", "spawned").strip().endswith("spawned")
    box.shimux("type", "vim", " and after")
    box.shimux("send", "vim", "Escape", ":wq", "Enter")
    assert waiter.wait() == 0
    assert (box.work / "note").read_text() == "before and after\n"
