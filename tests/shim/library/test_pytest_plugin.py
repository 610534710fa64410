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


SNAPSHOT = r"""
import os, re, shimux

def test_it(module_terminals):
    script = rf"printf '\033[{os.environ['SGR']}mpid\033[m %s ' $$; stty size; exec cat"
    with shimux.launch(["sh", "-c", script], name="app") as t:
        shimux.expect(t).to_contain("7 33", timeout=60)
        shimux.expect(t).to_match_snapshot(styles=True, mask=[re.compile(r"(?<=pid )\d+")])
"""


def test_snapshots_settings_and_the_report_of_a_failure(box):
    (box.work / "test_app.py").write_text(SNAPSHOT)
    (box.work / "pytest.ini").write_text("[pytest]\nshimux_size = 33x7\nshimux_timeout = 200ms\n")
    box.env["SGR"] = "1"
    assert "there is no snapshot" in run_pytest(box).stdout
    assert run_pytest(box, "--shimux-update-snapshots").returncode == 0
    stored = (box.work / "__snapshots__/test_app/test_it.txt").read_text()
    assert stored == "pid <masked> 7 33\n--- styles ---\nrow 0 'pid': bold\n"
    assert run_pytest(box).returncode == 0
    box.env["SGR"] = "31"
    report = run_pytest(box).stdout
    assert "-row 0 'pid': bold" in report and "+row 0 'pid': fg=red" in report and "(after 0.2s)" in report, report
    assert "test_app.py:8: AssertionError" in report and "shimux/library" not in report, report
    trace = box.work / "shimux-traces/test_app/test_it.app.html"
    assert f"Trace: {trace}" in report and "pid" in trace.read_text()
