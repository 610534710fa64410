"""Sessions for the tests of input, waiting and reading, each driven through the real command line."""

import itertools
import sys
import textwrap

from support.installed import installed

_numbers = itertools.count()


class Pane:
    def __init__(self, box, name):
        self.box, self.name = box, name

    def run(self, verb, *argv, **options):
        return self.box.run("shimux", verb, self.name, *argv, **options)

    def out(self, verb, *argv, **options):
        """The stdout of a call that must succeed."""
        return self.box.shimux(verb, self.name, *argv, **options)

    def json(self, verb, *argv, **options):
        return self.box.json(verb, self.name, *argv, **options)

    def start(self, verb, *argv):
        return self.box.start("shimux", "--json", verb, self.name, *argv)

    def exec(self, command, *argv):
        result = self.json("exec", command, *argv)
        assert "error" not in result, result["error"]["message"]
        return result["output"], result["exit_code"]

    def times_out(self, *argv):
        return self.json("wait", *argv, "--keep-waiting", "--timeout", "200ms")["outcome"] == "timeout"


def shell(box, name="bash", *options, env=None):
    pane = Pane(box, f"{name}-{next(_numbers)}-")
    box.shimux("new", "-n", pane.name, *options, env={"SHELL": installed(name), **(env or {})})
    return pane


def program(box, *argv, options=()):
    pane = Pane(box, f"program-{next(_numbers)}-")
    box.shimux("run", "-d", "-n", pane.name, *options, "--", *argv)
    return pane


def far_shell(box, name):
    """A shell behind another program, as behind ssh."""
    relay = f"import pty; pty.spawn([{installed(name)!r}, {'-f' if name == 'zsh' else '-i'!r}])"
    return program(box, sys.executable, "-ISc", relay, options=("--env", "PS1=far$ ", "--wait-for", "[$#] ", "--regex"))


def python(box, source, *, raw=False, options=()):
    """Runs a script, and returns once it has set its terminal up. `say` and `hear` are its output and input."""
    preamble = f"""
        import os, select, sys, time, tty
        def say(text): os.write(1, text if isinstance(text, bytes) else text.encode())
        def hear(size=1 << 16): return os.read(0, size)
        if {raw}: tty.setraw(0)
        say("up\\r\\n")
    """
    script = textwrap.dedent(preamble) + textwrap.dedent(source)
    return program(box, sys.executable, "-ISc", script, options=("--wait-for", "up", *options))
