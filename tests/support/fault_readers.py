"""Those who read and type during a fault run. Each is started, works until `over` is set, and is then checked."""

import itertools
import re
import sys
from contextlib import contextmanager

from support.family import until
from support.person import Person

_STREAM = """
import os, sys, time
os.system("tmux wait-for streaming")
lines = 0
while not os.path.exists("over"):
    sys.stdout.write("".join(f"{lines + n} {'é' * 30}\\n" for n in range(1, 41)))
    sys.stdout.flush()
    lines += 40
    time.sleep(0.04)
print("end", lines, flush=True)
input()
"""
_JOB = "echo began >> job; until [ -e over ]; do echo alive || exit; sleep .2; done; touch 'job ended'"


@contextmanager
def stream_readers(box, counts):
    """`read --follow`, `pipe-pane` and a control client, all on one pane, and a `run-shell -b` job that prints."""
    pane = box.tmux("new", "-dP", "-F", "#{pane_id}", "-s", "stream", sys.executable, "-ISc", _STREAM).strip()
    box.tmux("pipe-pane", "-t", pane, f"cat > {box.work / 'piped'}")
    with open(box.work / "followed", "w") as followed, open(box.work / "controlled", "w") as controlled:
        follower = box.start("shimux", "read", pane, "--all", "--follow", stdout=followed)
        control = box.start("tmux", "-C", "attach", "-t", "=stream", stdout=controlled)
    until(lambda: b"%session-changed" in (box.work / "controlled").read_bytes())
    box.tmux("run-shell", "-b", "-c", box.work, "-t", "=job:", _JOB, ";", "wait-for", "-S", "streaming")
    yield
    (box.work / "over").touch()
    lines = int(until(lambda: re.search(r"end (\d+)", box.tmux("capture-pane", "-p", "-t", pane)))[1])
    expected = [f"{number} {'é' * 30}" for number in range(1, lines + 1)] + [f"end {lines}"]
    for name, process, decode in [
        ("followed", follower, bytes),
        ("piped", None, bytes),
        ("controlled", control, _unescape),
    ]:
        _check_stream(box.work / name, process, decode, expected)
    until((box.work / "job ended").exists)
    assert (box.work / "job").read_text() == "began\n"
    counts["streamed lines"] = lines


def read_pages(box, name, bursts):
    """Several run at once, on one reader."""
    return [_page(box, name) for _ in bursts]


def check_pages(box, name, pages):
    pages = sorted([*pages, _page(box, name)])
    assert "".join(text for _, text in pages).splitlines() == box.shimux("read", name, "--all").splitlines()
    return len(pages)


def _page(box, name):
    page = box.json("read", name, "--reader", "shared", "--timeout", "10m")
    assert page.get("dropped_bytes") == 0, page
    return page["next_cursor"], page["text"]


def _check_stream(path, process, decode, expected):
    def ended():
        assert process is None or process.poll() is None, f"{path.name}: {process.stderr.read()}"
        with open(path, "rb") as file:
            file.seek(max(path.stat().st_size - 65536, 0))
            return decode(file.read()).rstrip().endswith(expected[-1].encode())

    until(ended)
    got = decode(path.read_bytes()).decode().splitlines()
    wrong = next((pair for pair in itertools.zip_longest(got, expected) if pair[0] != pair[1]), None)
    assert wrong is None, f"{path.name}: {wrong}"


def _unescape(notifications):
    output = b"".join(re.findall(rb"(?m)^%output %\d+ (.*)\n", notifications))
    return output.decode("unicode_escape").encode("latin-1")


def prepare(box):
    box.shimux("new", "-n", "scripts")
    box.tmux("new", "-d", "-s", "job", "cat")
    box.shimux("run", "-d", "-n", "ticks", "--", "sh", "-c", 'n=0; while sleep .2; do echo "tick $((n += 1))."; done')
    box.tmux("new", "-d", "-s", "typed", "stty raw -echo; printf ready; exec cat > typed")


def run_scripts(box, over):
    """A script runs once and its caller gets all its output and its status, or is told that it may not have run."""
    finished = []
    for number in itertools.count():
        if over.is_set():
            break
        script = f"echo {number} >> ran; seq 3000; sleep .2; seq 3001 6000; (exit 7)"
        done = box.run("shimux", "exec", "scripts", script, "--timeout", "10m")
        if "outcome is unknown" in done.stderr and not done.stdout:
            continue
        assert (done.returncode, done.stderr) == (7, ""), (number, done.returncode, done.stderr)
        assert done.stdout.split("\n") == [*map(str, range(1, 6001)), ""], number
        finished.append(number)
    box.shimux("exec", "scripts", "touch ran", "--timeout", "10m")
    ran = list(map(int, (box.work / "ran").read_text().split()))
    assert ran == sorted({*ran, *finished})
    return len(finished)


def wait_for_ticks(box, over):
    for number in itertools.count(1):
        if over.is_set():
            return number - 1
        box.shimux("wait", "ticks", f"tick {3 * number}.", "--timeout", "10m")


def type_attached(box, person: Person, over):
    text = ""
    while not over.wait(0.02):
        assert person.process.poll() is None, person.text
        person.type(word := f"<{len(text)}>")
        text += word
    person.type("end")
    until(lambda: (box.work / "typed").read_text().endswith("end") or person.process.poll() is not None)
    got = (box.work / "typed").read_text()
    at = next((at for at, pair in enumerate(zip(got, text, strict=False)) if pair[0] != pair[1]), len(text))
    around = slice(max(at - 20, 0), at + 40)
    assert got == text + "end", f"{got[around]} for {text[around]}; {len(got) - len(text) - 3:+} characters"
    return len(text)
