"""Runs the test suites of libtmux and tmuxp, unchanged, with shimux as their `tmux`.

    python tests/peers/run.py [libtmux|tmuxp ...] [-k EXPRESSION]

The suites are fetched with pip into the user's cache. A few of their tests fail on some machines whatever the tmux: if
SHIMUX_REFERENCE_TMUX names a tmux 3.6a, the tests that fail are run on it too, and those that fail there do not count.
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import venv
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.reference import REFERENCE_TMUX, reference_sandbox
from support.sandbox import Sandbox

RELEASES = {"libtmux": "0.62.0", "tmuxp": "1.76.0"}
REQUIREMENTS = [f"{name}=={version}" for name, version in RELEASES.items()]
TEST_TOOLS = [
    "pytest<9.1",
    "pytest-mock",
    "pytest-rerunfailures",
    "pytest-timeout",
    "pytest-xdist",
    "typing-extensions",
]
LEFT_OUT = [
    # It selects on a pipe that it has already read into a buffer, so it fails by chance on tmux itself.
    "--deselect=tests/test_control_mode.py::test_control_mode_stdout_preserves_non_ascii_output",
    # It tests a Sphinx extension of tmuxp's documentation, and runs no tmux.
    "--ignore=tests/test_docs_tmux_layout.py",
]
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shimux-peers", "-".join(RELEASES.values()))
PYTHON = HOME / "venv" / "bin" / "python"


def fetch(suite):
    """The directory of the suite's source. Its tests are only in the source distribution."""
    source = HOME / f"{suite}-{RELEASES[suite]}"
    if not source.exists():
        venv.create(HOME / "venv", with_pip=True)
        pip = [PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.check_call([*pip, "install", *REQUIREMENTS, *TEST_TOOLS])
        wanted = f"{suite}=={RELEASES[suite]}"
        subprocess.check_call([*pip, "download", "--no-deps", "--no-binary", suite, "--dest", HOME, wanted])
        with tarfile.open(f"{source}.tar.gz") as archive:
            archive.extractall(HOME, filter="data")
    return source


def run(box, source, arguments):
    """pytest's status. Its cache keeps the failures, for a later `--last-failed`."""
    env = box.env | {"PATH": os.pathsep.join([str(box.bin), str(PYTHON.parent), box.env["PATH"]])}
    options = ["-q", "--tb=short", "--override-ini=addopts=", "--timeout=60", "--reruns=1"]
    command = [PYTHON, "-m", "pytest", *options, *LEFT_OUT, *arguments, "tests"]
    return subprocess.call(command, cwd=source, env=env, stdin=subprocess.DEVNULL)


def failures(source):
    record = source / ".pytest_cache" / "v" / "cache" / "lastfailed"
    return set(json.loads(record.read_text())) if record.exists() else set()


def check(suite, selection):
    source = fetch(suite)
    with closing(Sandbox()) as box:
        box.tmux("new-session", "-d")
        box.shimux("server", "stop")  # Only a server of ours can be stopped so.
        status = run(box, source, ["--cache-clear", "--numprocesses=auto", *selection])
        if status == 1:
            # Many of the tests allow a shell only a second or two, which a busy machine can miss. Two of tmuxp's
            # also misread the terminal's size in a parallel run.
            status = run(box, source, ["--last-failed", *selection])
    failed = failures(source)
    if status not in (0, 1):
        sys.exit(f"{suite}: pytest ended with status {status}")
    if failed and REFERENCE_TMUX:
        with closing(reference_sandbox()) as box:
            run(box, source, ["--last-failed", *selection])
        failed -= failures(source)
    print(*(f"FAILED {test}" for test in sorted(failed)), f"{suite}: {len(failed)} failures count", sep="\n")
    return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="|".join(RELEASES))
    parser.add_argument("-k", metavar="EXPRESSION", help="as for pytest")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(RELEASES):
        parser.error(f"no such suite: {min(unknown)}")
    selection = ["-k", arguments.k] if arguments.k else []
    results = [check(suite, selection) for suite in arguments.suites or RELEASES]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
