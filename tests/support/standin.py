"""A stand-in for a coding agent: standin.py [--model=M] [PROMPT].

Like the real ones it reads keys in raw mode, shows a dim hint in its empty prompt, and takes an Enter that comes right
after text for part of a paste. All that it is given goes into ~/NAME.heard, NAME being its session's id, as JSON lines.

    !COMMAND   runs it in a shell, in silence but for "(working)"
    ask        asks for permission, and takes the next key for the answer
    ambush     asks for permission as soon as the next text arrives, keeping that text
    pause N T  keeps its empty prompt on the screen for N seconds, and then answers T
    think FILE does so until that file exists, and listens for keys meanwhile

With $REPORTS, it calls `agent report` for the states named there, as a turn begins and ends.
"""

import json
import os
import re
import select
import subprocess
import sys
import time
import tty


def say(text):
    os.write(1, text.encode())


def note(what, value):
    with open(os.path.expanduser(f"~/{os.environ['SHIMUX_SESSION']}.heard"), "a") as file:
        file.write(json.dumps([what, value]) + "\n")


def ask():
    say("\r\x1b[KAllow this? (y/n)")
    note("answer", os.read(0, 4096).decode())


def report(state, *options):
    if state in os.environ.get("REPORTS", ""):
        subprocess.run(["shimux", "agent", "report", state, *options], stdin=subprocess.DEVNULL, check=True)


def act(line):
    note("prompt", line)
    report("working")
    answer = "finished"
    say("\r\x1b[K* " + line.replace("\n", "\r\n") + "\r\n")
    if line.startswith("!"):
        say("(working)")
        subprocess.run(line[1:], shell=True, stdin=subprocess.DEVNULL, capture_output=True)
    elif line.strip() == "ask":
        ask()
    elif line.startswith("pause "):
        _, seconds, answer = line.split(" ", 2)
        say("agent> ")
        time.sleep(float(seconds))
    elif line.startswith("think "):
        say("agent> ")
        while not os.path.exists(line.split()[1]):
            select.select([0], [], [], 0.5)
    say(f"\r\x1b[K{answer}\r\n")
    report("idle", "--answer", f"reported {answer}")


def main():
    tty.setraw(0)
    say("\x1b[?2004h")
    note("argv", sys.argv[1:])
    if sys.argv[1:] and not sys.argv[-1].startswith("-"):
        act(sys.argv[-1])
    line, last, typed_at = "", "", 0
    while True:
        say("\r\x1b[Kagent> " + (line.replace("\n", " ")[-100:] or "\x1b7\x1b[2mAsk me anything\x1b[m\x1b8"))
        for key in re.findall(r"(?s)\x1b\[200~.*?\x1b\[201~|.", os.read(0, 1 << 16).decode()):
            if key == "\r" and time.monotonic() - typed_at > 0.1:
                last, line = line, ""
                act(last)
            elif key == "\x04":
                return
            else:
                line = "" if key == "\x15" else line + re.sub(r"\x1b\[20[01]~", "", key).replace("\r", "\n")
                typed_at = time.monotonic()
                if last == "ambush":
                    last = ""
                    ask()


main()
