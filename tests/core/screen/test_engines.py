import importlib.util
import subprocess
import sys

import pytest

from shimux_core.base.errors import ShimuxError
from shimux_core.screen import engine_name, is_installed, make_screen, restore_screen
from shimux_core.screen.protocol import Rules
from support.screen_cases import RECORDINGS

needs_ghostty = pytest.mark.skipif(not importlib.util.find_spec("pyghostty"), reason="pyghostty has no wheel here")


@pytest.mark.parametrize("name", ["compiled", "ghostty"])
def test_a_fast_engine_is_loaded_without_parsing_c(monkeypatch, name):
    if not is_installed(name):
        pytest.skip("it is not installed")
    monkeypatch.setenv("SHIMUX_ENGINE", name)
    script = (
        "import sys; from shimux_core.screen import *; make_screen(80, 24, 0).feed(b'a')\n"
        "print(engine_name(), {'pyghostty', 'cffi', 'pyte', 'wcwidth'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{name} set()\n"


def test_the_default_is_the_first_that_is_installed(monkeypatch):
    monkeypatch.delenv("SHIMUX_ENGINE", raising=False)
    assert engine_name() == next(filter(is_installed, ["compiled", "ghostty", "pyte"]))


@needs_ghostty
def test_the_parsed_declarations_are_current():
    from shimux_core.screen.ghostty import generate_abi

    assert (generate_abi.HERE / "_abi.py").read_text() == generate_abi.generate()


def test_the_environment_chooses_the_engine(monkeypatch):
    monkeypatch.setenv("SHIMUX_ENGINE", "pyte")
    assert engine_name() == "pyte"
    monkeypatch.setenv("SHIMUX_ENGINE", "xterm")
    with pytest.raises(ShimuxError, match="SHIMUX_ENGINE is 'xterm'"):
        engine_name()


@pytest.mark.parametrize("path", sorted(RECORDINGS.glob("*.checkpoint")), ids=lambda path: path.stem)
def test_checkpoints_of_every_released_format_open(engine, path):
    """These files are never made anew: a new format adds one."""
    screen = restore_screen(path.read_bytes(), engine)
    screen.feed(b"1mred\x1b[m")
    assert screen.capture(-9, styles=True).decode() == "one\n\x1b[1m日本\x1b[0m\tx\n\x1b[31mred\x1b[39m\n\n"
    assert (screen.title, screen.modes.bracketed_paste) == ("title", True)
    screen.feed(b"\x1b[?1049l!")
    assert screen.text() == "three\n$ !"


DENY_EXECUTABLE_MEMORY = (
    "import ctypes, os, sys\n"
    "if ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0))): sys.exit(77)\n"
    "os.execvp(sys.argv[1], sys.argv[1:])"
)
"""PR_SET_MDWE, which systemd's MemoryDenyWriteExecute sets. Children inherit it."""


@pytest.mark.skipif(sys.platform != "linux", reason="it is a rule of Linux")
def test_screens_work_where_executable_memory_is_denied(box):
    started = box.run(sys.executable, "-c", DENY_EXECUTABLE_MEMORY, "tmux", "new", "-d", "-s", "a", "echo 日本; cat")
    if started.returncode == 77:
        pytest.skip("the kernel has no PR_SET_MDWE")
    assert (started.returncode, started.stderr) == (0, "")
    box.shimux("wait", "a", "--screen", "日本")
    box.shimux("server", "restart")
    assert box.tmux("capture-pane", "-p", "-E", "0") == "日本\n"


@needs_ghostty
@pytest.mark.skipif(sys.platform != "linux", reason="it is a rule of Linux")
def test_pyte_stands_in_for_ghostty_there_unless_that_was_asked_for(box):
    script = (
        "import os, shimux_core.screen.compiled as compiled; from shimux_core.screen import *\n"
        "compiled.LIBRARY = 'not built'; os.environ.pop('SHIMUX_ENGINE', None); print(engine_name())\n"
        "os.environ['SHIMUX_ENGINE'] = 'ghostty'; make_screen(1, 1, 0)"
    )
    done = box.run(sys.executable, "-c", DENY_EXECUTABLE_MEMORY, sys.executable, "-c", script)
    if done.returncode == 77:
        pytest.skip("the kernel has no PR_SET_MDWE")
    assert done.stdout == "pyte\n"
    assert "the ghostty engine cannot be loaded" in done.stderr and "unset SHIMUX_ENGINE" in done.stderr


@pytest.mark.skipif(not is_installed("compiled"), reason="the compiled engine is not built")
def test_rows_keep_their_scroll_numbers_through_resizes():
    """As the rows' times do in tmux 3.6a."""

    def numbered(screen):
        rows = range(-screen.history_size, screen.rows)
        return " ".join(f"{screen.text(y, y)}{screen.scroll_number(y) or ''}" for y in rows)

    screen = make_screen(4, 2, 100, "compiled")
    screen.set_rules(Rules(as_tmux=True))
    screen.feed(b"a\r\nbbbbbbb\r\nc\r\nd\r\ne")
    assert numbered(screen) == "a1 bbbb2 bbb3 c4 d e"
    screen.resize(3, 1)
    assert numbered(screen) == "a1 bbb2 bbb b3 c4 d e"
    screen.feed(b"\r\nf")
    screen.resize(9, 3)
    assert numbered(screen.copy()) == "a1 bbbbbbb2 c4 d e5 f"
    screen.feed(b"\x1b[A\x1b[2K\r\n\ng")
    assert numbered(screen) == "a1 bbbbbbb2 c4 d6  f g"
