"""Installing wheels over, and beside, a running installation."""

import functools
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support.family import is_alive, keeper_of, server_of, wait_gone
from support.installed import installed
from support.person import Person
from support.releases import UNOPTIMISED, dependency_directories

PROJECT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Builds this project as any version. A broken one has a client that works and a server that cannot start."""

    @functools.cache
    def build(version, broken=False):
        source = tmp_path_factory.mktemp("build") / "source"
        shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__", "dist", "build"))
        declaration = source / "core/shimux_core/__init__.py"
        declaration.write_text(re.sub(r'__version__ = ".*"', f'__version__ = "{version}"', declaration.read_text()))
        if broken:
            (source / "shim/shimux/daemon/server.py").write_text("import a_forgotten_dependency\n")
        env = os.environ | UNOPTIMISED
        subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, env=env, check=True)
        return next((source / "dist").glob("*.whl"))

    return build


def install(box, wheel, name="venv"):
    """Into that virtual environment, which becomes the one on the sandbox's PATH."""
    environment = box.root / name
    if not environment.exists():
        venv.create(environment, symlinks=True)
        # The dependencies are borrowed from this interpreter, so that no package index is needed.
        packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
        (packages / "dependencies.pth").write_text("\n".join(dependency_directories()))
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "--disable-pip-version-check"]
    options = ["-q", "--no-index", "--no-deps", "--no-compile", "--force-reinstall"]
    subprocess.run([*pip, "install", *options, wheel], check=True)
    for link in (box.bin / "shimux", box.bin / "tmux"):
        link.unlink()
        link.symlink_to(environment / "bin/shimux")


def test_vim_and_a_shell_carry_on_through_an_upgrade(box, wheel):
    install(box, wheel("900.0.0"))
    box.shimux("new", "-n", "shell")
    box.shimux("exec", "shell", "kept=yes")
    box.tmux("new", "-d", "-s", "vim", f"{installed('vim')} -u NONE -N note")
    box.shimux("wait", "vim", "--screen", "note")
    box.shimux("send", "vim", "ibefore", "--wait-for", "before")
    waiter = box.start("shimux", "wait", "vim", "--exit", "--timeout", "2m")
    before = box.json("status")
    screen = box.tmux("capture-pane", "-pe", "-t", "vim")
    assert before["version"] == "900.0.0"

    install(box, wheel("901.0.0"))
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


def start_shell(box):
    box.shimux("new", "-n", "shell")
    box.shimux("exec", "shell", "kept=yes")


def shell_goes_on(box):
    return box.shimux("exec", "shell", "echo $kept") == "yes\n"


def test_the_same_version_installed_again_replaces_the_server_before_it_mixes_two_builds(box, wheel):
    install(box, wheel("900.0.0"))
    start_shell(box)
    before = box.json("ping")
    install(box, wheel("900.0.0"))
    after = box.json("ping")
    assert after != before and shell_goes_on(box) and box.json("ping") == after

    # With no call to tell it, the server finds out when a key needs code that it has not loaded.
    with Person(box, "tmux", "attach") as person:
        person.sees("kept=yes")
        server = server_of(keeper_of(box))
        install(box, wheel("900.0.0"))
        person.type("\x02t")
        wait_gone(server)
        assert "the installation was replaced" in box.shimux("server", "log")
        person.type("q")
        box.shimux("exec", "shell", "echo still $kept")
        person.sees("still yes")


def test_a_broken_version_installed_over_a_good_one_ends_no_session(box, wheel):
    install(box, wheel("900.0.0"))
    start_shell(box)
    install(box, wheel("901.0.0", broken=True))
    log = box.socket.with_suffix(".shimux-log")
    assert str(log) in box.json("ls")["error"]["message"] and "a_forgotten_dependency" in log.read_text()
    install(box, wheel("900.0.0"))
    assert shell_goes_on(box)


def test_another_installation_takes_over_from_one_that_was_deleted(box, wheel):
    install(box, wheel("900.0.0"), "first")
    start_shell(box)
    keeper = keeper_of(box)
    shutil.rmtree(box.root / "first")
    install(box, wheel("900.0.0"), "second")
    box.kill_server()
    # None of the keeper's files is left, so this also shows that it imports nothing late.
    box.socket.unlink()
    assert shell_goes_on(box) and is_alive(keeper)
    assert box.json("run", "-d", "--wait-exit", "--", "sh", "-c", "exit 3")["exit_code"] == 3
    assert box.json("run", "-d", "--", "/dev/null")["error"]["code"] == "no_such_program"
    assert "Error" not in box.shimux("server", "log")
    box.shimux("server", "stop")
    wait_gone(keeper)


def test_files_that_moved_under_the_same_command_are_followed(box, wheel):
    """As when the virtual environment is made anew for another version of Python."""
    install(box, wheel("900.0.0"))
    start_shell(box)
    before = box.json("ping")
    (core,) = (box.root / "venv").glob("lib/*/site-packages/shimux_core")
    (core.parent / "moved").mkdir()
    (core.parent / "a.pth").write_text("moved")
    core.rename(core.parent / "moved/shimux_core")
    assert box.json("ping") != before and shell_goes_on(box)
