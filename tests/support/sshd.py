"""A real sshd on loopback, with throwaway keys, whose logins land in a sandbox of their own."""

import contextlib
import os
import shlex
import socket
import subprocess

import psutil

from support.installed import installed
from support.sandbox import EXECUTABLE, Sandbox


class Sshd:
    def __init__(self):
        self._program = installed("sshd")
        self.box = box = Sandbox()
        # As after install.sh: in a place that a command run through ssh does not have on its PATH.
        self.installed = box.home / ".local/bin/shimux"
        self.installed.parent.mkdir(parents=True)
        self.installed.symlink_to(EXECUTABLE)
        for key in ("host_key", "user_key"):
            box.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", box.root / key, check=True)
        (box.root / "known_hosts").write_text("sandbox " + (box.root / "host_key.pub").read_text())
        if os.getuid() == 0:
            # Debian's sshd, as root, wants this empty directory, which otherwise its service makes.
            os.makedirs("/run/sshd", mode=0o755, exist_ok=True)
        self._log = box.root / "log"
        self._process = next(process for _ in range(5) if (process := self._listen()))

    def _listen(self):
        """None if another process took the port first."""
        root = self.box.root
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        env = self.box.env | {"PATH": "/usr/bin:/bin"}
        del env["TERM"]
        # The account's own login shell only starts the one that the client names.
        login = f'cd && echo "$SSH_CONNECTION" >>{self._log} && exec "${{LOGIN_SHELL:-sh}}" -c "$SSH_ORIGINAL_COMMAND"'
        (root / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{self.port}
            HostKey {root}/host_key
            AuthorizedKeysFile {root}/user_key.pub
            AuthenticationMethods publickey
            StrictModes no
            PidFile none
            PermitUserRC no
            LogLevel VERBOSE
            AcceptEnv LOGIN_SHELL
            SetEnv {" ".join(f"{name}={value}" for name, value in env.items())}
            ForceCommand exec sh -c '{login}'
        """)
        process = self.box.start(self._program, "-D", "-e", "-f", root / "sshd_config", stdin=subprocess.DEVNULL)
        if not any("Server listening" in line for line in iter(process.stderr.readline, "")):
            return None
        self.box.start("cat", stdin=process.stderr, stdout=subprocess.DEVNULL)
        return process

    def admit(self, client, first=""):
        """Makes every destination of that sandbox this sshd. `first` is ssh configuration that wins over ours."""
        config = client.home / "ssh config"
        config.write_text(f"""{first}
            Host *
                HostName 127.0.0.1
                Port {self.port}
                HostKeyAlias sandbox
                UserKnownHostsFile {self.box.root}/known_hosts
                GlobalKnownHostsFile none
                IdentityFile {self.box.root}/user_key
                IdentitiesOnly yes
                IdentityAgent none
                BatchMode yes
        """)
        client.env["SHIMUX_SSH"] = shlex.join(["ssh", "-F", str(config)])

    def connections(self):
        """For each command so far, the TCP connection that it came by."""
        return self._log.read_text().splitlines() if self._log.exists() else []

    def cut(self):
        """Drops every connection, as a network does."""
        for process in psutil.Process(self._process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if process.name().startswith("sshd"):
                    process.kill()

    def close(self):
        self.cut()
        self.box.close()
