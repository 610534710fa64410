"""Many OSC 133 marks at once leave the state and the counts that they would one by one."""

import pytest

MARKS = r"\033]133;C\a\033]133;D;3;aid=1\a\033]133;C;cmd=a\a\033]133;D;aid=2\a\033]133;C\a\033]133;D;3;aid=3\a"


@pytest.mark.parametrize("heard", [False, True])
def test_the_last_mark_counts(box, heard):
    box.tmux("new", "-d", "cat")
    if heard:
        box.tmux("set-hook", "-g", "pane-command-finished", "set -agF @seen '#{hook_command_status}'")
    box.tmux("new", "-d", "-s", "a", rf"stty raw; printf '{MARKS}\033[5n'; head -c 4; tmux wait -S printed; cat")
    box.tmux("wait", "printed")
    facts = box.tmux("display", "-p", "-t", "a:", "#{pane_command_running} #{pane_command_status} #{@seen}")
    assert facts == f"0 3 {'303' * heard}\n"
    assert box.tmux("show-hooks", "-gF", "#{hook_fire_count}", "pane-command-finished") == "3\n"


def test_the_last_valid_reports_count(box):
    progress = "".join(rf"\033]9;4;{report}\a" for report in ("1;10", "2;020;x", "3;30", "4", "1;101", "5;50", "1;6x"))
    cancelled = r"\033]9;4;1;70\030\033]133;D;7\032\033]133;D;8\033[m\033]133;D;9\030\033[5n"
    box.tmux("new", "-d", f"stty raw; printf '{progress}{cancelled}'; head -c 4; tmux wait -S printed; cat")
    box.tmux("wait", "printed")
    assert box.tmux("display", "-p", "#{pane_pb_state} #{pane_pb_progress} #{pane_command_status}") == "paused 20 8\n"


@pytest.mark.parametrize(("in_a_row", "rounds"), [(100, 1), (1, 100)])
def test_each_of_many_queries_is_answered(box, in_a_row, rounds):
    box.tmux("new", "-d", "cat", ";", "set", "-s", "set-clipboard", "on", ";", "set-buffer", "abc")
    answers = (b"\x1b]52;;YWJj\a" * in_a_row + b"\x1b]4;1;rgb:0101/0202/0303\a" * in_a_row + b"\x1b[0n") * rounds
    queries = ("\x1b]52;c;?\a" * in_a_row + "\x1b]4;1;?\a" * in_a_row + "\x1b[5n") * rounds
    (box.work / "queries").write_text("\x1b]4;1;#010203\a" + queries)
    box.tmux("new", "-d", f"stty raw -echo; cat queries; head -c {len(answers)} > answers; tmux wait -S read")
    box.tmux("wait", "read")
    assert (box.work / "answers").read_bytes() == answers


def test_a_query_right_after_a_copy_gets_that_copy(box):
    box.tmux("new", "-d", "cat", ";", "set", "-s", "set-clipboard", "on", ";", "set-buffer", "old")
    sequences = r"\033]52;c;?\a\033]52;c;YWJj\a\033]52;c;?\a"
    box.tmux("new", "-d", f"stty raw -echo; printf '{sequences}'; head -c 22 > answers; tmux wait -S read")
    box.tmux("wait", "read")
    assert (box.work / "answers").read_bytes() == b"\x1b]52;;b2xk\a\x1b]52;;YWJj\a"
