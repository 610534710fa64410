"""A program's side of `tmux -C`."""

import contextlib
import os
import re

_MARK = "caught-up"


class ControlClient:
    def __init__(self, box, *arguments):
        self.process = box.start("tmux", "-C", *arguments)
        self.ended = False
        self._unasked = self.read_until("%session-changed")

    def send(self, line):
        with contextlib.suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), os.fsencode(line) + b"\n")

    def read_until(self, start):
        """The lines up to one that starts so, or up to `%exit`."""
        lines = []
        while not (lines and (lines[-1].startswith(start) or lines[-1].startswith("%exit"))):
            line = self.process.stdout.readline()
            assert line, f"no line starts with {start}: {lines[-5:]}"
            lines.append(line.removesuffix("\n"))
        self.ended = lines[-1].startswith("%exit")
        return lines

    def ask(self, line):
        """All that a command line causes, without what differs from run to run."""
        lines, self._unasked = self._unasked, []
        self.send(line)
        lines += self.read_until("%begin")
        # Notifications come after the replies to the commands that were sent with theirs, so it takes two rounds.
        for _ in range(2):
            if not self.ended:
                self.send(f"display-message -p {_MARK}")
                lines += self.read_until(_MARK)
            if not self.ended:
                del lines[-2:]
                self.read_until("%end")
        return [re.sub(r"^(%(?:begin|end|error)) \d+ \d+|client-\d+", r"\1", line) for line in lines]


def output_in(lines):
    text = "".join(line.split(" ", 2)[2] for line in lines if line.startswith("%output"))
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), text)
