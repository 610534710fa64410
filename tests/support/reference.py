"""Sandboxes in which `tmux` is the real tmux, for comparing with."""

import os

import pytest

from support.sandbox import Sandbox

REFERENCE_TMUX = os.environ.get("SHIMUX_REFERENCE_TMUX")
needs_reference = pytest.mark.skipif(not REFERENCE_TMUX, reason="SHIMUX_REFERENCE_TMUX does not name a tmux 3.6a")


def reference_sandbox():
    box = Sandbox()
    (box.bin / "tmux").unlink()
    (box.bin / "tmux").symlink_to(os.path.abspath(REFERENCE_TMUX))
    # A login shell's /etc/profile resets PATH. shimux repairs that by itself; the real tmux needs telling.
    (box.home / ".profile").write_text(f"PATH={box.bin}:$PATH\n")
    assert box.tmux("-V") == "tmux 3.6a\n"
    return box
