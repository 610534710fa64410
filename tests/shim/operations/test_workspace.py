"""The verbs with which an agent arranges its own session."""

import pytest

from support.agents import env_in, eventually
from support.person import Person


@pytest.fixture
def own(box):
    """The environment of a caller in the session `me`."""
    box.shimux("run", "-n", "me", "--size", "60x12", "--wait-for", "left", "--", "sh", "-c", "echo left; exec cat")
    return env_in(box, "me")


def panes(box):
    return [pane for window in box.json("tree")[0]["windows"] for pane in window["panes"]]


def test_a_label_is_text_and_outlives_the_server(box, own):
    text = "née #{pid} $(id)\x1b[2J"
    box.shimux("label", text, env=own)
    box.kill_server()
    assert box.json("ls")[0]["label"] == text
    assert "née #{pid} $(id)" in box.shimux("ls") and "\x1b" not in box.shimux("ls") + box.shimux("tree")
    box.shimux("label", "me", "")
    assert "LABEL" not in box.shimux("ls")
    assert "TARGET is needed" in box.run("shimux", "label", "nobody's").stderr
    assert "at most 1000" in box.run("shimux", "label", "me", "x" * 1001).stderr


def test_windows_geometry_and_focus(box, own):
    right = box.shimux("split", ".", "--right", "--", "cat", env=own).strip()
    tab = box.shimux("split", "me", "--window", "--", "cat").strip()
    places = [(pane["x"], pane["y"], pane["cols"], pane["rows"], pane["focused"]) for pane in panes(box)]
    assert places == [(0, 0, 30, 12, True), (31, 0, 29, 12, False), (0, 0, 60, 12, False)]
    assert "29x12+31+0" in box.shimux("tree")
    for target, expected in ((tab, tab), (right, right), (".", own["SHIMUX_PANE"])):
        box.shimux("focus", target, env=own)
        assert [pane["pane"] for pane in panes(box) if pane["focused"]] == [expected]


def test_focus_takes_a_person_to_another_session(box, own):
    box.shimux("run", "-n", "other", "--", "sh", "-c", "echo elsewhere; exec cat")
    with Person(box, "shimux", "attach", "me") as person:
        person.sees("left")
        box.shimux("focus", "other", env=own)
        person.sees("elsewhere")


def test_mark_is_on_the_callers_pane(box, own):
    box.shimux("mark", env=own)
    box.shimux("send", "me", "later", "Enter", "--wait-for", "later")
    assert box.shimux("read", "me", "--since-mark").split() == ["later", "later"]


def test_a_picture_of_a_window(box, own):
    box.shimux("split", "me", "--right", "--wait-for", "right", "--", "sh", "-c", "echo right; exec cat")
    one, both = (box.shimux("screenshot", "me", "--format", "svg", *more) for more in ([], ["--window"]))
    assert "left" in one and "right" not in one
    assert "left" in both and "right" in both


def test_an_editor_beside_the_caller(box, own):
    editor = box.bin / "editor"
    editor.write_text('#!/bin/sh\necho "editing $1"; read status; exit $status\n')
    editor.chmod(0o755)
    env = own | {"SHIMUX_EDITOR": str(editor)}
    pane = box.shimux("open", "--split", "a.txt", env=env).strip()
    assert [(one["pane"], one["focused"]) for one in panes(box)] == [(own["SHIMUX_PANE"], True), (pane, False)]
    box.shimux("send", pane, "0", "Enter")
    eventually(lambda: len(panes(box)) == 1)

    waiting = box.start("shimux", "open", "--split", "--wait", "a.txt", env=env)
    pane = waiting.stderr.readline().split()[-1]
    box.shimux("ping")
    box.kill_server()
    box.shimux("send", pane, "3", "Enter")
    assert waiting.wait(30) == 3
    assert len(panes(box)) == 1
    assert "in no session" in box.run("shimux", "open", "--split", "a.txt", env={"SHIMUX_EDITOR": "cat"}).stderr
