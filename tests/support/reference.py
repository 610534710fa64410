"""Sandboxes in which `tmux` is the real tmux, for comparing with."""

import os
import shlex

import pytest

from support.sandbox import Sandbox

REFERENCE_TMUX = os.environ.get("SHIMUX_REFERENCE_TMUX")
needs_reference = pytest.mark.skipif(not REFERENCE_TMUX, reason="SHIMUX_REFERENCE_TMUX does not name a tmux 3.6a")
REFERENCES = {"3.6a": REFERENCE_TMUX, "3.8": os.environ.get("SHIMUX_REFERENCE_TMUX_38")}
needs_reference_38 = pytest.mark.skipif(
    not REFERENCES["3.8"], reason="SHIMUX_REFERENCE_TMUX_38 does not name a tmux 3.8"
)
_MAX_KILOBYTES = 2_000_000
"""Of address space: tmux 3.8 can allocate without end over a floating pane that is outside its window."""


def reference_sandbox(version="3.6a"):
    box = Sandbox()
    (box.bin / "tmux").unlink()
    program = shlex.quote(os.path.abspath(REFERENCES[version]))
    (box.bin / "tmux").write_text(f'#!/bin/sh\nulimit -v {_MAX_KILOBYTES}\nexec {program} "$@"\n')
    (box.bin / "tmux").chmod(0o755)
    # A login shell's /etc/profile resets PATH. shimux repairs that by itself; the real tmux needs telling.
    (box.home / ".profile").write_text(f"PATH={box.bin}:$PATH\n")
    assert box.tmux("-V") == f"tmux {version}\n"
    return box
