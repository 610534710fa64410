"""Whether a terminal's own processes listen on a TCP port."""

import os
from contextlib import suppress

import psutil

from shimux_core.base import process_tag


def listens(port: int, leaders: set[int], tags: set[int]) -> bool:
    """Of the processes in the sessions of these leaders, or with these tags. It is slow, so call it in a thread."""
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid and (process_tag.tag_of(pid) in tags or os.getsid(pid) in leaders):
                sockets = psutil.Process(pid).net_connections("tcp")
                if any(one.status == psutil.CONN_LISTEN and one.laddr and one.laddr.port == port for one in sockets):
                    return True
    return False
