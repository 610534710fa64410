import re

import pytest

from support.releases import Installation

FAULTS = {
    "no checkpoint can be read": "def restore_screen(*_):\n    raise ValueError\n",
    "the engine does not load": "def engine_fault():\n    return 'broken'\n",
    "the engine crashes": "def restore_screen(*_):\n    os.abort()\n",
}
ROWS = [str(number) for number in range(1, 50_001)]


def spoil(installation, fault):
    (package,) = installation.home.glob("lib/*/site-packages/shimux_core")
    version, screen = package / "__init__.py", package / "screen" / "__init__.py"
    version.write_text(re.sub(r"(?m)^__version__ = .*", '__version__ = "99.0"', version.read_text()))
    screen.write_text(
        screen.read_text()
        + FAULTS[fault]
        + "\nmake_screen = lambda *_: restore_screen(b'')\n" * ("restore" in FAULTS[fault])
    )


def fill(box):
    box.shimux("run", "-d", "-n", "s", "--wait-for", ROWS[-1], "--", "sh", "-c", f"seq {len(ROWS)}; cat")
    box.shimux("server", "restart")
    return box.shimux("capture", "s", "--all")


def call(box, installation, *argv):
    return box.run(installation.python, "-c", "from shimux.entry import main; main()", *argv)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_keeper_goes_back_from_an_upgrade_that_cannot_restore_the_screens(box, current_wheel, fault):
    before = fill(box)
    new = Installation(box.root / "new", current_wheel)
    spoil(new, fault)
    call(box, new, "ls")
    call(box, new, "server", "restart")
    assert box.json("status")["version"] != "99.0"
    assert box.shimux("capture", "s", "--all") == before


def test_a_bad_upgrade_over_the_last_release_leaves_the_screens_for_a_good_one(box, released, current_wheel):
    before = fill(box)
    released.install(current_wheel)
    spoil(released, "no checkpoint can be read")
    assert "cannot start" in call(box, released, "ls").stderr
    released.install(current_wheel)
    while box.run("shimux", "ping").returncode:
        pass
    assert box.shimux("capture", "s", "--all") == before
