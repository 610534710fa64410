"""What real programs print on an 80x24 pty, recorded on first use into the user's cache, and floods of one sequence."""

import contextlib
import os
import select
import shutil
import sysconfig
import time
from pathlib import Path

from support.entries import OnPty
from support.sandbox import Sandbox

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shimux-dev", "samples")
_ENOUGH = 1_000_000
_LONGEST_SECONDS = 5
_KEY_SECONDS = 0.01

_BAD_C = 'for i in $(seq 700); do echo "int f$i(char *p) { int x = p; return y$i + *x; }"; done > bad.c'
_ROWS = "with recursive n(i) as (select 1 union all select i + 1 from n limit 6000) select "
_TWO_VERSIONS = 'cat "$LIB"/[a-h]*.py > old; sed "s/self/this/" old > new'
_SYNCHRONIZED = '--cmd \'let &t_vi="\\e[?2026h\\e[?25l" | let &t_ve="\\e[?25h\\e[?2026l"\''
_FRAMES = (
    "const r = require('readline'), o = process.stdout; for (let i = 0; i < 4000; i++) { if (i) r.moveCursor(o, 0, -4);"
    "for (let k = 0; k < 4; k++) { r.clearLine(o, 0); r.cursorTo(o, 0);"
    "console.log('layer', k, '='.repeat(i % 50), i) } }"
)

# A name, the program that it needs, its bash command, and keys that are typed in turn while it runs.
PROGRAMS = {
    "Python sources": ("cat", 'cat "$LIB"/*.py', []),
    "C headers, with tabs": ("gcc", "cat /usr/include/linux/*.h", []),
    "sqlite3's wide tab-separated rows": (
        "sqlite3",
        f"sqlite3 -tabs :memory: '{_ROWS}{', '.join(f'i * {k} % 9973' for k in range(30))} from n'",
        [],
    ),
    "sqlite3's boxes": ("sqlite3", f"sqlite3 -box :memory: '{_ROWS} i, i * i, hex(i * 7919) from n'", []),
    "gcc's errors": ("gcc", f"{_BAD_C}; gcc -Wall -fdiagnostics-urls=always -c bad.c", []),
    "ls --hyperlink": ("ls", 'ls -R --color --hyperlink "$LIB"', []),
    "ls -lR": ("ls", 'ls -lR --color "$LIB"', []),
    "clear and a listing": ("clear", 'for i in $(seq 100); do clear; ls --color "$LIB"/email; done', []),
    "grep --color": ("grep", 'grep --color -n self "$LIB"/*.py', []),
    "git diff": ("git", f"{_TWO_VERSIONS}; git --no-pager diff --no-index old new", []),
    "find": ("find", 'find "$LIB"', []),
    "xxd": ("xxd", 'xxd "$LIB"/typing.py', []),
    "jq": ("jq", """jq -n '[range(6000) | {id: ., name: "item \\(.)", tags: ["a", null, true]}]'""", []),
    "pytest -v": (
        "pytest",
        "echo \"import pytest\n@pytest.mark.parametrize('n', range(600))\ndef test_it(n): assert n % 40\" > test_it.py;"
        "pytest -v",
        [],
    ),
    "curl's progress bar": ("curl", "for i in $(seq 60); do curl -# -o copy \"file://$LIB/typing.py\"; done", []),
    "node's redrawn rows": ("node", f'node -e "{_FRAMES}"', []),
    "CJK from iconv": ("iconv", 'for i in gbk big5; do iconv -t utf-8 -f $i "$LIB"/test/cjkenc*/$i.txt; done', []),
    "vim, in synchronized frames": (
        "vim",
        f"vim -Nu NONE -n {_SYNCHRONIZED} -c 'syntax on | set number' \"$LIB\"/_pydecimal.py",
        [b"\x06", b"\x04", b"j"],
    ),
    "less": ("less", 'less -N "$LIB"/_pydecimal.py', [b" ", b" ", b"b"]),
    "nano": ("nano", 'nano -v "$LIB"/_pydecimal.py', [b"\x16"]),
    "htop": ("htop", "htop -d 1", [b"\x1b[6~", b"\x1b[5~"]),
    "top": ("top", "top -d 0.05", []),
    "fzf": ("fzf", 'ls "$LIB" | fzf', [b"e", b"s", b"\x7f", b"\x7f"]),
    "typing in fish": ("fish", "fish --private", [bytes([key]) for key in b"echo hello $HOME\r"]),
}  # fmt: skip

FLOODS = {
    "newlines": "\n",
    "tabs": "a\t",
    "carriage returns": "50%\r",
    "backspaces": "_\ba",
    "corrections": "x\ba",
    "bells": "\a",
    "colours": "\x1b[38;2;1;2;3ma\x1b[38;2;3;2;1mb",
    "moves and erasures": "\x1b[5;5H\x1b[m\x1b[Kab",
    "clearing the screen": "a\x1b[H\x1b[2J",
    "clearing the history": "a\n\x1b[3J",
    "alternate-screen flips": "\x1b[?1049ha\x1b[?1049l",
    "cursor queries": "\x1b[6n",
    "clipboard queries": "\x1b]52;c;?\a",
    "clipboard and cursor queries": "\x1b]52;c;?\a\x1b[6n",
    "passthrough and cursor queries": "\x1bPtmux;\x1b\x1b_Ga=q;AAAA\x1b\x1b\\\x1b\\\x1b[6n",
    "line drawing": "\x1b(0qqx\x1b(B",
    "OSC 133 marks": "\x1b]133;A\a$ \x1b]133;B\a\x1b]133;C\a\n\x1b]133;D;0\a",
    "OSC 133 marks with ids": "".join(f"\x1b]133;A;aid={n}\a$ \x1b]133;D;0;aid={n}\a\n" for n in range(5000)),
    "progress reports": "".join(f"\x1b]9;4;1;{n}\x1b\\\r{n}%" for n in range(100)),
    "notifications": "".join(f"\x1b]9;step {n}\a\n" for n in range(1000)),
    "sixels": "\x1bPq" + "#1~~@@vv@@~~$-" * 1000 + "\x1b\\\n",
    "titles": "\x1b]2;one\a\x1b]2;two\a",
    "pushed and popped titles": "\x1b[22t\x1b[23t",
    "hyperlinks": "\x1b]8;;http://example.com\x1b\\a\x1b]8;;\x1b\\",
    "synchronized frames": "\x1b[?2026ha\x1b[?2026l",
    "cursor visibility": "\x1b[?25la\x1b[?25h",
    "saving the cursor": "\x1b7a\x1b8",
    "scroll regions": "\x1b[2;20r\x1b[Sa\x1b[r",
    "inserted lines": "a\x1b[L",
    "repeats": "a\x1b[70b",
    "resets": "a\x1bc",
    "combining marks": "e\u0301",
    "joined emoji": "\U0001f469\u200d\U0001f4bb",
}


def recorded():
    """By name, for the programs that are installed."""
    samples = {}
    for name, (program, command, keys) in PROGRAMS.items():
        path = CACHE / "".join(letter if letter.isalnum() else "-" for letter in name)
        if not path.exists() and shutil.which(program, path=f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"):
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_record(command, keys))
        if path.exists():
            samples[name] = path.read_bytes()
    return samples


def _record(command, keys):
    data, typed = b"", 0
    env = {"LIB": str(Path(os.__file__).parent), "TERM": "tmux-256color"}
    with contextlib.closing(Sandbox()) as box, OnPty(box, "bash", "-c", command, env=env) as pty:
        deadline = time.monotonic() + _LONGEST_SECONDS
        while len(data) < _ENOUGH and (time.monotonic() < deadline or len(data) < 5000):
            if select.select([pty.master], [], [], _KEY_SECONDS)[0]:
                data += os.read(pty.master, 65536)
            elif pty.process.poll() is not None:
                return data
            elif keys and data:
                pty.type(keys[typed % len(keys)])
                typed += 1
    # Not in the middle of a sequence, since the recording is repeated.
    return data[: max(data.rfind(b"\n") + 1, data.rfind(b"\x1b["))]
