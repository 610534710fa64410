"""State that an earlier release stored opens whole. If a rename fails here, keep the stored name."""

from pathlib import Path

import pytest

from shimux_core.base import codec
from shimux_core.base.store import Store
from support.agents import env_in
from support.stored_state import declared_kinds, entries_of, start_server_on, state_files

RECORDINGS = Path(__file__).with_name("recordings")


def known_part(now, stored):
    """Leaves out the fields that were added since."""
    if isinstance(now, dict) and isinstance(stored, dict):
        return {name: known_part(value, stored[name]) for name, value in now.items() if name in stored}
    if isinstance(now, list) and isinstance(stored, list) and len(now) == len(stored):
        return [known_part(*pair) for pair in zip(now, stored, strict=True)]
    return now


@pytest.mark.parametrize("sample", sorted(RECORDINGS.glob("*.state")), ids=lambda path: path.stem)
def test_every_kind_and_field_is_still_read(sample):
    kinds, stored = declared_kinds(), entries_of(sample)
    assert {kind for kind, _ in stored} <= set(kinds)
    classes = [cls for kind, cls in kinds.items() if not kind.startswith("table:")]
    with state_files(sample) as files:
        store = Store(files)
    store.load(*classes)
    opened = {(cls.entity_kind, str(one.id)): codec.fields_of(one) for cls in classes for one in store.all(cls)}
    for kind, hint in kinds.items():
        if kind.startswith("table:"):
            opened |= {(kind, key): value for key, value in store.table(kind.removeprefix("table:"), hint).items()}
    assert {place: known_part(codec.to_json(value), stored[place]) for place, value in opened.items()} == stored


def test_a_server_carries_on_from_version_1(box):
    start_server_on(box, RECORDINGS / "version-1.state")
    assert {"shell", "main", "twin"} <= {session["name"] for session in box.json("ls")}
    panes = box.tmux("list-panes", "-s", "-t", "main", "-F", "#W #{window_zoomed_flag} #{pane_marked} #{@pane}")
    assert panes.splitlines() == ["first 1 1 1", "first 1 0 ", "first 1 0 ", "second 0 0 "]
    facts = "#{session_group} #{@mine} #{escape-time} #{history-limit} #{GLOBAL} #{LOCAL} #T"
    assert box.tmux("display", "-p", "-t", "main:0.0", facts) == "main é x 7 333 1 2 titled\n"
    layout = "80x23,0,0{26x23,0,0,2,53x23,27,0[53x11,27,0,3,53x11,27,12,4]}\n"
    assert box.tmux("display", "-p", "-t", "main:0", "#{window_layout}")[5:] == layout
    assert box.tmux("list-buffers", "-F", "#{buffer_name}=#{buffer_sample}") == "buffer0=automatic\nnamed=text\n"
    assert box.tmux("show-hooks", "-g", "window-renamed") == "window-renamed[0] set-option -g @renamed 1\n"
    assert box.tmux("list-keys", "-T", "mine") == "bind-key -r -T mine x display-message hello\n"
    assert box.run("tmux", "list-keys", "-T", "prefix", "c").returncode == 1
    box.tmux("wait", "early", ";", "wait", "-U", "locked")

    commands = [(one["command"], one["exit_code"]) for one in box.json("commands", "shell")]
    assert commands == [("echo before; false", 1), ("echo after", 0)]
    for unread in (box.shimux("read", "shell", "--since-mark", "here"), box.shimux("read", "shell")):
        assert "after" in unread and "before" not in unread
    (child,) = box.json("agent", "ls")
    assert (child["name"], child["kind"], child["model"], child["parent"]) == ("child", "plain", "small", "shell")
    assert box.shimux("agent", "inbox", env=env_in(box, "shell")) == "child: still unread\n"
    log = box.shimux("server", "log")
    assert "Traceback" not in log and "wrong shape" not in log
