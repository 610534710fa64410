"""A private HOME, socket directory and PATH in which a test runs the real executable under both names."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil

EXECUTABLE = Path(os.environ.get("SHIMUX_TEST_EXECUTABLE") or Path(sys.executable).with_name("shimux"))


def _new_root():
    """Not pytest's tmp_path: a socket's path must fit in about 100 bytes.

    The name shows in prompts and files, so its letters cannot spell a word or a number that a test looks for.
    """
    while True:
        root = Path("/tmp", "sx" + "".join(random.SystemRandom().choices("JKQVWZ", k=8))).resolve()
        with contextlib.suppress(FileExistsError):
            root.mkdir(0o700)
            return root


class Sandbox:
    def __init__(self):
        self.root = _new_root()
        self.home, self.bin, self.work = (self.root / name for name in ("home", "bin", "work"))
        for directory in (self.home, self.bin, self.work):
            directory.mkdir()
        for name in ("shimux", "tmux"):
            (self.bin / name).symlink_to(EXECUTABLE)
        self.socket = self.root / f"shimux-{os.getuid()}" / "default"
        self.env = {
            "PATH": f"{self.bin}:{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin",
            "HOME": str(self.home),
            "TMUX_TMPDIR": str(self.root),
            "SHELL": shutil.which("bash"),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        } | {name: os.environ[name] for name in ["SHIMUX_ENGINE", "SHIMUX_PORTABLE"] if name in os.environ}
        self._started = []

    def _options(self, env, cwd):
        merged = {name: value for name, value in (self.env | (env or {})).items() if value is not None}
        return {"env": merged, "cwd": cwd or self.work, "encoding": "utf-8", "errors": "surrogateescape"}

    def run(self, *argv, env=None, cwd=None, input="", check=False):
        """Runs any program to its end. A None in `env` removes that variable."""
        words = [os.fsdecode(word) if isinstance(word, bytes) else str(word) for word in argv]
        options = self._options(env, cwd) | {"encoding": None, "errors": None}
        done = subprocess.run(words, input=os.fsencode(input), capture_output=True, **options)
        # Decoded here because text mode would turn CR into LF.
        done.stdout, done.stderr = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        assert not check or done.returncode == 0, f"{words} exited {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def start(self, *argv, env=None, cwd=None, **popen):
        """Starts a program, with pipes unless told otherwise. It is killed with the sandbox."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([str(word) for word in argv], **(pipes | self._options(env, cwd) | popen))
        self._started.append(process)
        return process

    def shimux(self, *argv, **options):
        """The stdout of a call that must succeed."""
        return self.run("shimux", *argv, check=True, **options).stdout

    def tmux(self, *argv, **options):
        """The stdout of a call that must succeed."""
        return self.run("tmux", *argv, check=True, **options).stdout

    def json(self, *argv, **options):
        """What a native call prints with --json, whether it succeeds or not."""
        done = self.run("shimux", "--json", *argv, **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def kill_server(self):
        """SIGKILLs the server process, as a crash would, and returns when it is dead. The keeper starts another."""
        server = psutil.Process(self.json("status")["server_pid"])
        server.kill()
        server.wait(30)

    def close(self):
        for process in self._started:
            process.kill()
            with contextlib.suppress(OSError), process:
                pass
        # The private HOME marks what this sandbox started, servers and their daemonised children included.
        while survivors := [process for process in psutil.process_iter() if self._owns(process)]:
            for process in survivors:
                with contextlib.suppress(psutil.Error):
                    process.send_signal(signal.SIGKILL)
        shutil.rmtree(self.root, ignore_errors=True)

    def _owns(self, process):
        try:
            environment = process.environ()
        except (psutil.Error, OSError):
            return False
        marked = environment.get("HOME") == str(self.home) or environment.get("TMUX_TMPDIR") == str(self.root)
        return marked and process.pid != os.getpid()
