"""One run of shimux on another machine."""

import contextlib
import os
import re
import selectors
import subprocess
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from shimux.remote import script, ssh
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

Sink = Callable[[bytes], object]
Input = bytes | Literal["stdin", "terminal"]
"""One line for the remote stdin, or the way in which it gets this process's own."""

_PATIENCE = 0.5
"""How long ssh's remarks are kept for an error message, before they are shown as something to act on."""
_CHATTER = re.compile(
    rb"(?m)^((Shared c|C)onnection to \S+ closed\.|ControlSocket .* already exists, disabling multiplexing"
    rb"|mux_client_request_session: .* refused by peer)\r?\n"
)


class SshCall:
    """One run of shimux on another machine, through ssh."""

    def __init__(self, host: str, words: Sequence[str], env: Mapping[str, str], input: Input) -> None:
        self._host, self._env, self._input = host, env, input
        token = os.urandom(8).hex()
        variables = {name: env[name] for name in ["COLORTERM"] if name in env and input == "terminal"}
        self._command = script.command(words, variables, token, lifeline=isinstance(input, bytes))
        self._answer = script.Answer(token)
        self._remarks = b""
        self._process: subprocess.Popen[bytes] | None = None
        self._abandoned = False

    def run(self, out: Sink, err: Sink) -> int:
        """The remote shimux's exit status."""
        try:
            argv = [*ssh.invocation(self._host, self._env, terminal=self._input == "terminal"), self._command]
            stdin = subprocess.PIPE if isinstance(self._input, bytes) else None
            process = self._process = subprocess.Popen(
                argv, env=self._env, bufsize=0, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
        except OSError as error:
            advice = "--host needs OpenSSH's client"
            raise ShimuxError(
                ErrorCode.SSH, f"cannot run {error.filename or 'ssh'}: {error.strerror}; {advice}"
            ) from None
        with process:
            try:
                if not self._abandoned:
                    self._relay(process, out, err)
                    process.wait()
            finally:
                process.terminate()
        if not self._answer.finished:
            raise self._failure(process.returncode)
        return process.returncode

    def abandon(self) -> None:
        """From another thread: ends `run`, and with it the remote shimux."""
        self._abandoned = True
        if self._process:
            self._process.terminate()

    def _relay(self, process: "subprocess.Popen[bytes]", out: Sink, err: Sink) -> None:
        assert process.stdout and process.stderr
        unsent = memoryview(self._input + b"\n" if isinstance(self._input, bytes) else b"")
        with selectors.DefaultSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            selector.register(process.stderr, selectors.EVENT_READ)
            if process.stdin:
                os.set_blocking(process.stdin.fileno(), False)
                selector.register(process.stdin, selectors.EVENT_WRITE)
            while selector.get_map():
                ready = selector.select(_PATIENCE)
                for key, _ in ready:
                    if key.fileobj is process.stdin:
                        unsent = more = _send(key.fd, unsent)
                    elif key.fileobj is process.stdout:
                        more = memoryview(data := os.read(key.fd, 1 << 16))
                        output, other = self._answer.feed(data)
                        self._remarks += other
                        out(output)
                    else:
                        more = memoryview(data := os.read(key.fd, 1 << 16))
                        self._remarks += data
                    if not more:
                        selector.unregister(key.fileobj)
                # A shared connection or a proxy may keep stderr open after ssh has ended.
                if not ready and process.poll() is not None and not selector.select(0):
                    break
                if self._remarks and (self._answer.found or not ready):
                    err(_CHATTER.sub(b"", self._remarks))
                    self._remarks = b""

    def _failure(self, status: int) -> ShimuxError:
        host = self._host
        if self._answer.found:
            advice = "sessions there go on, but this call's outcome is unknown"
            return ShimuxError(ErrorCode.OUTCOME_UNKNOWN, f"the connection to {host} was lost; {advice}")
        if self._answer.found is False:
            places = "on the PATH of `ssh HOST COMMAND`, in ~/.local/bin, /usr/local/bin or /opt/homebrew/bin"
            return ShimuxError(ErrorCode.NOT_INSTALLED, f"{host} has no shimux {places}; run install.sh there")
        said = _CHATTER.sub(b"", self._remarks).decode(errors="replace").replace("\r", "").strip()
        what = f"cannot reach {host}" if status == 255 else f"cannot run a command on {host}"
        return ShimuxError(ErrorCode.SSH, f"{what}: {said or f'ssh ended with status {status}'}")


def _send(fd: int, unsent: memoryview) -> memoryview:
    with contextlib.suppress(BrokenPipeError):
        return unsent[os.write(fd, unsent) :]
    return memoryview(b"")
