"""The user's ssh, and the options that shimux adds to it."""

import hashlib
import os
import pwd
import re
import shlex
import subprocess
import tempfile
from collections.abc import Mapping

from shimux_core.base import sockets
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

_FIXED = ("RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no")
"""Meant for the user's logins. scp overrides them too."""
_DEFAULTS = {"connecttimeout": "15", "serveraliveinterval": "15", "controlmaster": "auto", "controlpersist": "60"}
_UNSET = "/shimux-chooses"
_ADDED_TO_CONTROL_PATH = 17
"""ssh binds its socket under a longer name first."""


def check_destination(host: str) -> None:
    """ssh may put the destination into a ProxyCommand, which a shell reads."""
    if not re.fullmatch(r"(ssh://)?[\w\[][\w.@:%+\[\]-]*", host) or "@-" in host:
        advice = "write HOST, USER@HOST, ssh://USER@HOST:PORT or a name from ~/.ssh/config"
        raise ShimuxError(ErrorCode.USAGE, f"{host!r} is not an ssh destination; {advice}")


def invocation(host: str, env: Mapping[str, str], *, terminal: bool) -> list[str]:
    """The words before the remote command."""
    check_destination(host)
    try:
        ssh = shlex.split(env.get("SHIMUX_SSH", "")) or ["ssh"]
    except ValueError as error:
        raise ShimuxError(ErrorCode.USAGE, f"cannot read SHIMUX_SSH: {error}") from None
    options = [word for option in (*_FIXED, *_defaults(ssh, host, env)) for word in ("-o", option)]
    return [*ssh, *options, "-tt" if terminal else "-T", "--", host]


def _defaults(ssh: list[str], host: str, env: Mapping[str, str]) -> list[str]:
    """Connection sharing and timeouts, as far as the user's configuration is silent on them.

    An option on the command line would override that configuration, and `ssh -G` alone prints "no" and "not set"
    alike. So it is asked about a file that includes the user's and ends with our values.
    """
    directory = os.path.dirname(sockets.labelled("default", env.get("TMUX_TMPDIR")))
    sockets.secure_directory(directory, create=True)
    lines = [f"Include {_quoted(path)}" for path in _configuration_files(ssh)]
    lines += ["Match all", f"ControlPath {_UNSET}", *(f"{name} {value}" for name, value in _DEFAULTS.items())]
    with tempfile.NamedTemporaryFile(dir=directory, prefix=".ssh-") as file:
        file.write(os.fsencode("\n".join(lines) + "\n"))
        file.flush()
        argv = [*ssh, "-F", file.name, "-G", "--", host]
        listing = subprocess.run(argv, env=env, stdin=subprocess.DEVNULL, capture_output=True).stdout
    settings = dict(line.partition(" ")[::2] for line in os.fsdecode(listing).splitlines())
    chosen = [name for name, value in _DEFAULTS.items() if settings.get(name) == value]
    options = [f"{name}={_DEFAULTS[name]}" for name in chosen]
    # Named after every setting, so that another key or jump host never gets this connection.
    path = f"{directory}/.ssh-{hashlib.sha256(listing).hexdigest()[:20]}"
    fits = len(os.fsencode(path)) + _ADDED_TO_CONTROL_PATH <= sockets.MAX_PATH_BYTES
    if settings.get("controlpath") == _UNSET and settings.get("controlmaster") != "false" and fits:
        return [*options, f"controlpath={_quoted(path.replace('%', '%%'))}"]
    return [option for option in options if not option.startswith("control")]


def _configuration_files(ssh: list[str]) -> list[str]:
    given = [word[2:] or following for word, following in zip(ssh, [*ssh[1:], ""], strict=True) if word[:2] == "-F"]
    if given:
        return [] if given[-1] == "none" else [os.path.abspath(given[-1])]
    # ssh does not look at $HOME for this.
    return [os.path.join(pwd.getpwuid(os.getuid()).pw_dir, ".ssh/config"), "/etc/ssh/ssh_config"]


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
