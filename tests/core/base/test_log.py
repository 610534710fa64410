import subprocess
import sys

from shimux_core.base.limits import LOG_BYTES
from shimux_core.keeper.loop import Log

PROGRAM = """if True:
    import asyncio, logging, sys
    from shimux_core.base import log
    log.configure()
    secret = sys.argv[1]
    try:
        int(secret)
    except ValueError:
        logging.exception("a command failed")
    async def main():
        asyncio.get_running_loop().call_soon(float, secret)
        await asyncio.sleep(0)
    asyncio.run(main())
    {}[secret]
"""


def test_faults_are_logged_by_kind_and_place_without_the_text_that_caused_them():
    log = subprocess.run([sys.executable, "-c", PROGRAM, "s3cret"], capture_output=True, text=True).stderr
    assert "s3cret" not in log
    assert "a command failed" in log and "line 7" in log
    assert (log.count("ValueError"), log.count("KeyError")) == (2, 1)


def test_the_log_keeps_its_newest_whole_lines():
    log = Log()
    for number in range(100_000):
        log.add(b"line %d\n" % number)
    assert len(log.text) <= LOG_BYTES
    assert log.text.startswith(b"line ") and log.text.endswith(b"line 99999\n")
    log.add(b"x" * 2 * LOG_BYTES)
    assert len(log.text) == LOG_BYTES
