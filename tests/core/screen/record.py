"""Records what the real tmux shows for each case, and with --programs first records the programs' output anew.

SHIMUX_REFERENCE_TMUX=/path/to/tmux python tests/core/screen/record.py [--programs]
"""

import json
import select
import sys
from pathlib import Path

from ptyprocess import PtyProcess

sys.path.insert(0, str(Path(__file__).parents[2]))

from support import screen_cases as cases
from support.reference import reference_sandbox

SAMPLE = "".join(
    f'def step_{n}(value):\n\t"""Étape {n}: 日本語 {"and so on " * (n % 12)}"""\n\treturn value + {n}  # add\n\n'
    for n in range(30)
)
# Only columns and meters that say nothing of the machine.
HTOPRC = "fields=2 18 17 1\nleft_meters=Blank\nleft_meter_modes=2\nright_meters=Blank\nright_meter_modes=2\n"
SESSIONS = {
    "vim": (
        "vim -u NONE -i NONE -n -N --cmd 'syntax on' --cmd 'set number laststatus=2' sample.py",
        ["\x06", ":vsplit\r", "/step_9\r", "Otyped\x1b", "\x05\x05\x05"],
    ),
    "less": ("less -R sample.py", [" ", "/value\r", "kkk", "G"]),
    "nano": ("nano --ignorercfiles sample.py", ["typed", "\x16", "\x0b", "\x17step"]),
    "htop": ("sh -c 'sleep 20 & exec htop -p $!'", ["t", "\x1bOQ"]),
}


def record_program(box, name):
    command, keys = SESSIONS[name]
    (box.work / "sample.py").write_text(SAMPLE)
    (box.home / "htoprc").write_text(HTOPRC)
    env = box.env | {"HTOPRC": str(box.home / "htoprc")}
    program = PtyProcess.spawn(["sh", "-c", f"exec {command}"], str(box.work), env, dimensions=cases.PROGRAM_SIZE[::-1])
    output = b""
    for typed in [*keys, ""]:
        while select.select([program.fd], [], [], 0.7)[0]:
            output += program.read(65536)
        program.write(typed.encode())
    program.terminate(force=True)
    (cases.RECORDINGS / f"{name}.vt").write_bytes(output)


def observe(box, output, size, flags, resizes=()):
    (box.work / "output").write_bytes(output)
    # The answer to the query shows that tmux has taken in all that came before it.
    script = r"stty raw -echo; cat output; printf '\033[5n'; until [ $c = n ]; do c=$(head -c1); done 2>&-; "
    box.tmux("new", "-d", "-s", "case", "-x", size[0], "-y", size[1], f"{script}tmux wait -S fed; cat >/dev/null")
    box.tmux("wait", "fed")
    for cols, rows in resizes:
        box.tmux("resize-window", "-t", "case", "-x", cols, "-y", rows)
    seen = {flag: box.tmux("capture-pane", f"-p{flag}", "-S-", "-t", "case") for flag in flags}
    seen["state"] = box.tmux("display", "-p", "-t", "case", cases.FORMAT).strip()
    box.tmux("kill-session", "-t", "case")
    return seen


def main():
    box = reference_sandbox()
    try:
        for name in cases.PROGRAMS if "--programs" in sys.argv else ():
            record_program(box, name)
        box.tmux("new", "-d", "-s", "keep", "cat")
        screens = {}
        for name in cases.PROGRAMS:
            output = (cases.RECORDINGS / f"{name}.vt").read_bytes()
            screens[name] = observe(box, output, cases.PROGRAM_SIZE, cases.flags_of(name))
        for name, text in cases.CASES.items():
            screens[name] = observe(box, text.encode(errors="surrogateescape"), cases.CASE_SIZE, cases.flags_of(name))
        for name, (text, sizes) in cases.RESIZES.items():
            screens[name] = observe(box, text.encode(), cases.CASE_SIZE, cases.flags_of(name), sizes)
        (cases.RECORDINGS / "screens.json").write_text(json.dumps(screens, indent=1, ensure_ascii=False) + "\n")
    finally:
        box.close()


if __name__ == "__main__":
    main()
