"""A user's project, outside the checkout, that tests its curses program with the plugin."""

import shutil
import sys
from pathlib import Path

import psutil
import pytest

SAMPLE = Path(__file__).with_name("sample_project")
FAILING = """
def test_fails(terminals):
    t = terminals.launch(["sh", "-c", "setsid sleep 1000 & echo $! > pid; echo seen in the report; cat"])
    t.wait_for("seen")
    assert False
"""


@pytest.fixture
def project(box):
    shutil.copytree(SAMPLE, box.work, dirs_exist_ok=True)
    (box.work / "check_counter.py").rename(box.work / "test_counter.py")
    return box


def run_pytest(box, *arguments):
    return box.run(sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments)


def test_the_sample_passes_under_xdist(project):
    done = run_pytest(project, "-n", "2")
    assert "3 passed" in done.stdout, done.stdout
    assert not project.socket.exists()


def test_the_sample_passes_strict_mypy_and_mistakes_do_not(project):
    (project.work / "wrong.py").write_text(
        "import shimux\n"
        "shimux.launch(['cat']).type(3)\n"
        "shimux.Client().capture(targt='x')\n"
        "text: str = shimux.AsyncClient().version()\n"
    )
    done = project.run(sys.executable, "-m", "mypy", "--strict", ".")
    errors = [line.split(": error")[0] for line in done.stdout.splitlines() if ": error" in line]
    assert errors == ["wrong.py:2", "wrong.py:3", "wrong.py:4"], done.stdout


def test_a_failure_shows_the_screen_and_leaves_no_process(box):
    (box.work / "test_failing.py").write_text(FAILING)
    done = run_pytest(box, "-n", "1")
    assert "seen in the report" in done.stdout.partition("Screen of sh-")[2], done.stdout
    pid = int((box.work / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_run_without_the_fixture_imports_no_more_than_the_plugin(box):
    (box.work / "test_other.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    assert {name for name in sys.modules if 'shimux' in name} == {'shimux', 'shimux.pytest_plugin'}\n"
    )
    done = run_pytest(box)
    assert done.returncode == 0, done.stdout
