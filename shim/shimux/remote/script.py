"""The command that ssh hands to the other machine's login shell, and what comes back on its stdout. No I/O.

The login shell may be of any family, so it sees only two single-quoted words in which nothing is special to any of
them. The first has /bin/sh decode and run the second.

The script sets marks in its output, because the exit status cannot tell a failure of ssh (255) or a missing program
(127) from a command in a session that exited so, and because start-up files print things too:

    what start-up files print,  MARK and + (or - if there is no shimux),  shimux's output,  MARK
"""

import os
import re
import shlex
from collections.abc import Mapping, Sequence

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

MAX_COMMAND_BYTES = 120_000
"""The command is one argument of the login shell, and Linux allows 128 KiB for that."""

_SCRIPT = """\
case :$PATH: in *:"$HOME/.local/bin":*) ;; *) PATH=$PATH:$HOME/.local/bin ;; esac
for _place in /usr/local/bin /opt/homebrew/bin; do command -v shimux >/dev/null || PATH=$PATH:$_place; done
command -v shimux >/dev/null || {{ printf '{mark}-'; exit 127; }}
export PATH {variables}
set -- {words}
trap : INT QUIT
printf '{mark}+'
{run}
_status=$?
printf '{mark}'
exit $_status"""
_WITH_STDIN = 'shimux "$@"'
# Without a terminal, sshd signals nothing when its client goes, and an orphaned `wait` would stay until its timeout.
# So stdin carries one line of input and then stays open, and its end is the sign to stop.
_WITH_LIFELINE = """\
_given=$(head -n 1)
{ printf %s "$_given" | /bin/sh -c '{ read _ <&3; kill $$; } >/dev/null 2>&1 & exec shimux "$@" 3<&-' sh "$@"; } 3<&0"""


def command(words: Sequence[str], variables: Mapping[str, str], token: str, *, lifeline: bool) -> str:
    script = _SCRIPT.format(
        mark=f"\\000{token}",
        variables=shlex.join(f"{name}={value}" for name, value in variables.items()),
        words=shlex.join(words),
        run=_WITH_LIFELINE if lifeline else _WITH_STDIN,
    )
    data = script.encode("utf-8", "surrogateescape")
    if b"\0" in data:
        raise ShimuxError(ErrorCode.USAGE, "an argument cannot contain a NUL byte")
    escaped = re.sub(rb"[^ -~]|['\\!%]", lambda match: b"\\%03o" % match[0][0], data[: MAX_COMMAND_BYTES + 1])
    if len(escaped) > MAX_COMMAND_BYTES:
        advice = "give long text with --stdin"
        raise ShimuxError(
            ErrorCode.USAGE, f"the arguments are too long for ssh ({MAX_COMMAND_BYTES} bytes, quoted); {advice}"
        )
    return f"""exec /bin/sh -c 'eval "$(printf "$1")"' sh '{os.fsdecode(escaped)}'"""


class Answer:
    """Takes the marks out of the script's stdout."""

    def __init__(self, token: str) -> None:
        self._mark = b"\0" + token.encode()
        self._held = b""
        self.found: bool | None = None
        """Whether there is a shimux; None until the script has said."""
        self.finished = False

    def feed(self, data: bytes) -> tuple[bytes, bytes]:
        """What is shimux's output, and what is not. Empty data is the end."""
        held, before, after = self._held + data, b"", b""
        if self.found is None:
            before, mark, rest = held.partition(self._mark)
            if not rest:
                before, self._held = (before, mark) if mark else self._split(held, at_end=not data)
                return b"", before
            self.found, held = rest[:1] == b"+", rest[1:]
        if self.finished:
            return b"", held
        output, mark, after = held.partition(self._mark)
        self.finished = bool(mark)
        output, self._held = self._split(output, at_end=self.finished or not data)
        return output, before + after

    def _split(self, data: bytes, *, at_end: bool) -> tuple[bytes, bytes]:
        """Keeps back what may be the start of a mark."""
        start = data.rfind(b"\0")
        if at_end or start < 0 or not self._mark.startswith(data[start:]):
            return data, b""
        return data[:start], data[start:]
