"""The table of format variables. Their values are pinned by the conformance cases."""

from shimux.tmux_formats.lookup import VARIABLES
from shimux.tmux_formats.variables import buffer, client, mode, mouse, pane, session, window
from shimux.ui.modes.copy import variables as copy_mode


def expand_without_subjects(box, names):
    """In a server with no session, client or buffer, whose environment has every name."""
    template = "".join(f"{name}=#{{{name}}}\n" for name in names)
    environment = dict.fromkeys([*VARIABLES, "not_a_variable"], "environment")
    printed = box.tmux("start", ";", "list-commands", "-F", template, "kill-server", env=environment)
    return dict(line.split("=", 1) for line in printed.splitlines() if line)


def test_a_variable_without_its_subject_is_empty(box):
    tables = [buffer.OF_BUFFER, client.OF_CLIENT, mouse.OF_MOUSE, pane.OF_PANE]
    tables += [session.OF_SESSION, session.OF_GROUP, window.OF_WINDOW, window.OF_LINK]
    names = [name for table in tables for name in table]
    assert expand_without_subjects(box, names) == dict.fromkeys(names, "")


def test_only_copy_modes_and_other_names_are_looked_up_in_the_environment(box):
    values = expand_without_subjects(box, [*VARIABLES, "not_a_variable"])
    found = {name for name, value in values.items() if value == "environment"}
    assert found == {*mode.OF_PANE, "not_a_variable"} - {"pane_unseen_changes"}


def test_copy_mode_gives_a_value_for_exactly_the_mode_variables():
    assert mode.OF_PANE.keys() == copy_mode.VARIABLES.keys()


def test_the_cursors_colour_may_be_a_format(box):
    box.tmux("new", "-d", "cat", ";", "set", "-g", "cursor-colour", "#{@c}")
    for value, colour in [("Red", "red"), ("nope", "default"), ("", "none")]:
        assert box.tmux("set", "-g", "@c", value, ";", "display", "-p", "#{cursor_colour}") == f"{colour}\n"


def test_a_scrollbars_width_may_be_a_format(box):
    box.tmux("new", "-d", "cat", ";", "set", "-g", "@w", "3", ";", "set", "-g", "pane-scrollbars", "on")
    box.tmux("set", "-g", "pane-scrollbars-style", "width=#{@w},pad=1")
    box.tmux("splitw", "cat", ";", "neww", "cat", ";", "new", "-d", "cat")
    widths = ("list-panes", "-a", "-F", "#{pane_width}")
    assert box.tmux(*widths).split() == ["76"] * 4
    box.kill_server()
    assert box.tmux(*widths).split() == ["76"] * 4
