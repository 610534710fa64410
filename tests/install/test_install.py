"""Installing as a user does. What downloads packages runs only with SHIMUX_TEST_DOWNLOADS=1."""

import os
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from shimux.extras import EXTRAS

ROOT = Path(__file__).parents[2]
downloads = pytest.mark.skipif(not os.environ.get("SHIMUX_TEST_DOWNLOADS"), reason="SHIMUX_TEST_DOWNLOADS is not set")
pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def source(box):
    """A copy of what is built from, in a sandbox that has no shimux yet and keeps this machine's settings for pip."""
    copy = box.root / "the source"
    for name in ("core", "shim"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    for name in ("pyproject.toml", "install.sh", "README.md"):
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, copy)
    for link in box.bin.iterdir():
        link.unlink()
    box.env |= {name: value for name, value in os.environ.items() if name.startswith(("PIP_", "SSL_", "REQUESTS_"))}
    box.env |= {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    box.env["XDG_CONFIG_HOME"] = os.environ.get("XDG_CONFIG_HOME") or str(Path.home() / ".config")
    box.env["XDG_CACHE_HOME"] = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    box.env |= {"PYTHON": sys.executable, "PATH": f"{box.bin}:/usr/bin:/bin"}
    return copy


def test_bad_input_is_named_and_changes_nothing(box, source):
    script = ("sh", source / "install.sh")
    assert "--tmux-alias" in box.run(*script, "--help", check=True).stdout
    assert box.run(*script, "--nonsense").returncode == box.run(*script, "--prefix").returncode == 2
    assert "no Python 3.11" in box.run(*script, env={"PYTHON": "false"}).stderr
    assert "not installed" in box.run(*script, "--uninstall", check=True).stdout
    assert list(box.home.iterdir()) == []

    (box.bin / "tmux").write_text("theirs")
    done = box.run(*script, "--prefix", box.root, "--tmux-alias")
    assert f"{box.bin}/tmux exists" in done.stderr and not (box.root / "share").exists()
    box.run(*script, "--prefix", box.root, "--uninstall", check=True)
    assert (box.bin / "tmux").read_text() == "theirs"


def test_errors_name_the_requirements_that_the_extras_have():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    del declared["dev"]
    assert declared.pop("all") == [f"shimux[{','.join(EXTRAS)}]"]
    assert declared == {extra: list(modules.values()) for extra, modules in EXTRAS.items()}


def extras_check(box):
    return next(check for check in box.json("doctor")["checks"] if check["name"] == "extras")


@downloads
def test_install_repeat_and_uninstall(box, source):
    prefix = box.work / "my tools"
    box.env["PATH"] = f"{prefix}/bin:{box.env['PATH']}"
    script = ("dash", source / "install.sh", "--prefix", "my tools")
    # As on musl, the pinned engine has no wheel; and there is no compiler.
    project = (source / "pyproject.toml").read_text()
    (source / "pyproject.toml").write_text(project.replace('"pyghostty==', '"pyghostty==0.0.0.'))
    assert "will use pyte" in box.run(*script, env={"CC": "false"}, check=True).stdout
    box.shimux("new", "-n", "work")
    assert box.json("status")["engine"] == "pyte" and not (prefix / "bin" / "tmux").exists()

    (source / "pyproject.toml").write_text(project)
    assert "pyte" not in box.run(*script, "--tmux-alias", check=True).stdout
    source.rename(box.root / "moved")
    assert box.json("status")["engine"] != "pyte"
    assert box.shimux("exec", "work", "tmux -V") == "tmux 3.6a\n"
    assert extras_check(box)["status"] == "ok"
    box.shimux("server", "stop")

    box.run("dash", box.root / "moved" / "install.sh", "--prefix", prefix, "--uninstall", check=True)
    assert sorted(path.name for path in prefix.rglob("*")) == ["bin", "share"]


@downloads
def test_pip_installs_from_a_git_url_without_the_extras(box, source):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    repository = source.rename(box.root / "repository")
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Source"]):
        box.run("git", *words, cwd=repository, check=True)
    box.run(sys.executable, "-m", "venv", box.root / "venv", check=True)
    box.run(box.root / "venv/bin/pip", "install", f"git+file://{repository}", check=True)
    shutil.rmtree(repository)
    box.env["PATH"] = f"{box.root}/venv/bin:{box.env['PATH']}"
    box.shimux("new", "-n", "work")
    assert box.shimux("exec", "work", "echo $((6 * 7))") == "42\n"
    box.shimux("screenshot", "work", "-o", "screen.svg")
    assert box.json("api", "describe", "new") and box.json("mcp", "ls")

    names = {path.name.partition("-")[0].lower() for path in (box.root / "venv").glob("lib/*/*/*.dist-info")}
    assert "pyte" in names and not names & {"mcp", "pillow", "pymupdf_fonts"}
    assert extras_check(box)["detail"] == "not installed: mcp, png"
    refused = box.run("shimux", "mcp", "serve")
    assert refused.returncode == 1 and refused.stderr.endswith("-m pip install 'mcp>=2.4,<3'\n")
    refused = box.run("shimux", "screenshot", "work", "-o", "screen.png")
    assert refused.returncode == 1 and not (box.work / "screen.png").exists()
    box.run(*shlex.split(refused.stderr.partition("run: ")[2]), check=True)
    box.shimux("screenshot", "work", "-o", "screen.png")
    assert (box.work / "screen.png").read_bytes().startswith(b"\x89PNG")
