"""`exec` gives what the same script gives as a file: output, status and files. SHIMUX_SCRIPTS sets how many."""

import os
import random
import shlex
import subprocess

import pytest

from support.installed import installed
from support.panes import shell

SCRIPTS = int(os.environ.get("SHIMUX_SCRIPTS", "10"))

ANY_SHELL = [
    "echo plain@",
    "printf '%s\\n' 'a\tb  ' ' é 日本 !x 100% \\n @'",
    "printf 'no newline@'",
    "printf 'dos@ \\r\\n\\f\\n'",
    "echo kept@ >> file@",
    "sh -c 'exit 3'",
    "false",
    "false && echo never@",
    "false || echo instead@",
    "echo piped@ | cat # it's a comment",
    "seq 300",
    "echo one \\\n  two@",
]
POSIX = [
    *ANY_SHELL,
    "echo status $?",
    'v@="x  y"; echo "$v@"',
    "cat <<'END'\n\there $v !\nEND",
    'set -- a "b c"; echo $# "$2"',
    "set -e",
    "set -eu",
    "set +e",
    ': "${missing:?}"',
    'echo "$unset"',
]
POSIX_BLOCKS = [
    "if true; then\nBODY\nfi",
    "if {\nBODY\n}; then echo yes; else echo no; fi",
    "for i in 1 2; do\nBODY\ndone",
    "f@() {\nBODY\n}\nf@",
    "g@() {\nBODY\n}\ng@ || echo caught",
    "(\nBODY\n)",
    "{\nBODY\n} | cat",
    'r=$(\nBODY\n)\necho "$r"',
    "case a in (a)\nBODY\n;; esac",
]
FISH = [*ANY_SHELL, "echo status $status", "set v@ 'x  y'; echo $v@"]
FISH_BLOCKS = ["if true\nBODY\nend", "for i in 1 2\nBODY\nend", "function f@\nBODY\nend\nf@", "begin\nBODY\nend | cat"]


def generate(rng, name, depth=0):
    commands, blocks = (FISH, FISH_BLOCKS) if name == "fish" else (POSIX, POSIX_BLOCKS)
    lines = []
    for _ in range(rng.randint(1, 3) if depth else rng.randint(3, 7)):
        nests = depth < 2 and rng.random() < 0.35
        line = rng.choice(blocks if nests else commands).replace("@", str(rng.randrange(10**6)))
        lines.append(line.replace("BODY", generate(rng, name, depth + 1)) if nests else line)
    return "\n".join(lines)


def files_in(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("name", ["bash", "zsh", "fish", "dash"])
def test_exec_equals_a_file(box, name):
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    pane = shell(box, name)
    for seed in range(SCRIPTS):
        rng = random.Random(seed)
        script = generate(rng, name)
        if name != "fish":
            # A shell's complaints name the file, so they are left out.
            script = f"set {rng.choice(['+eu', '+eu', '+u -e'])}\n{{\n{script}\n}} 2>/dev/null"
        as_file, in_pane = box.work / f"file-{seed}", box.work / f"pane-{seed}"
        as_file.mkdir()
        in_pane.mkdir()
        (box.work / "script").write_text(script + "\n")
        expected = subprocess.run(
            [installed(name), "../script"],
            cwd=as_file,
            env={"HOME": str(box.home), "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        output, status = pane.exec(f"cd {shlex.quote(str(in_pane))}\n{script}")
        got = (output, status, files_in(in_pane))
        assert got == (expected.stdout.decode(), expected.returncode, files_in(as_file)), f"seed {seed}:\n{script}"
