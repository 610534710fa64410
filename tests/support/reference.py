"""Sandboxes in which `tmux` is the real tmux, for comparing with."""

import os

import pytest

from support.sandbox import Sandbox

REFERENCE_TMUX = os.environ.get("SHIMUX_REFERENCE_TMUX")
needs_reference = pytest.mark.skipif(not REFERENCE_TMUX, reason="SHIMUX_REFERENCE_TMUX does not name a tmux 3.6a")
REFERENCES = {"3.6a": REFERENCE_TMUX, "3.8": os.environ.get("SHIMUX_REFERENCE_TMUX_38")}
needs_reference_38 = pytest.mark.skipif(
    not REFERENCES["3.8"], reason="SHIMUX_REFERENCE_TMUX_38 does not name a tmux 3.8"
)


def reference_sandbox(version="3.6a"):
    box = Sandbox()
    (box.bin / "tmux").unlink()
    (box.bin / "tmux").symlink_to(os.path.abspath(REFERENCES[version]))
    # A login shell's /etc/profile resets PATH. shimux repairs that by itself; the real tmux needs telling.
    (box.home / ".profile").write_text(f"PATH={box.bin}:$PATH\n")
    assert box.tmux("-V") == f"tmux {version}\n"
    return box
