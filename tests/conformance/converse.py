"""Talks to `tmux ARGS` in control mode and prints the dialogue, without what differs from run to run.

Each line of stdin is a command for tmux, which is answered before the next is sent, or one of:

    ! COMMAND     runs a shell command
    ? REGEX       waits for a line from tmux that matches
    . TEXT        sends the text and does not wait; `\\n` in it is a line end

`-CC` gets a terminal, and its dialogue must end the client. Output of one pane in several lines is printed as one.
"""

import os
import re
import subprocess
import sys

MARK = "caught-up"


class Dialogue:
    def __init__(self, arguments):
        if "-CC" in arguments:
            ours, theirs = os.openpty()
            self.process = subprocess.Popen(["tmux", *arguments], stdin=theirs, stdout=theirs)
            os.close(theirs)
            self.reader, self.writer = os.fdopen(ours, "rb"), os.fdopen(os.dup(ours), "wb", 0)
        else:
            self.process = subprocess.Popen(["tmux", *arguments], stdin=-1, stdout=-1, bufsize=0)
            self.reader, self.writer = self.process.stdout, self.process.stdin
        self.lines = []
        self.step_began = 0

    def send(self, text):
        try:
            self.writer.write(os.fsencode(text))
        except OSError:
            self.read_until("^%exit")

    def read_until(self, pattern):
        """Or until the client ends."""
        while not any(re.search(pattern, line) for line in self.lines[self.step_began :]):
            try:
                line = os.fsdecode(self.reader.readline())
            except OSError:
                line = ""
            if not line:
                return
            self._note(line.removesuffix("\n").replace("\r", "<CR>").replace("\x1b", "<ESC>"))

    def _note(self, line):
        line = re.sub(r"(%(?:begin|end|error)) \d+ \d+", r"\1", line)
        line = re.sub(r"^(%extended-output %\d+) \d+ :", r"\1 AGE :", line)
        line = re.sub(r"client-\d+|/dev/(pts/|ttys)\d+", "CLIENT", line)
        start = re.match(r"%output %\d+ |%extended-output %\d+ AGE : ", line)
        if start and self.lines and self.lines[-1].startswith(start[0]):
            self.lines[-1] += line[start.end() :]
        else:
            self.lines.append(line)

    def catch_up(self):
        """Notifications come after the replies to commands sent with theirs, so it takes two rounds."""
        for _ in range(2):
            if any(line.startswith("%exit") for line in self.lines):
                return
            self.send(f"display-message -p {MARK}\n")
            self.read_until(f"^{MARK}|^%exit")
            if self.lines[-1].startswith(MARK):
                began, self.step_began = self.step_began, len(self.lines)
                self.read_until("^%end")
                del self.lines[-3:]
                self.step_began = began


dialogue = Dialogue(sys.argv[1:])
dialogue.read_until("^%session-changed|^%exit")
dialogue.catch_up()
for step in sys.stdin.read().splitlines():
    kind, rest = step[:2], step[2:]
    if kind == "? ":
        dialogue.read_until(rest)
        continue
    dialogue.lines.append(f"> {step}")
    dialogue.step_began = len(dialogue.lines)
    if kind == ". ":
        dialogue.send(rest.replace("\\n", "\n"))
        continue
    if kind == "! ":
        dialogue.lines += subprocess.getoutput(rest).splitlines()
    else:
        dialogue.send(step + "\n")
    dialogue.catch_up()
if "-CC" not in sys.argv:
    dialogue.send("\n")
dialogue.read_until("(?!)")
print(*dialogue.lines, f"[status {dialogue.process.wait()}]", sep="\n")
