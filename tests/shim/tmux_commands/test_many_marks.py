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


def test_each_of_many_equal_queries_is_answered(box):
    box.tmux("new", "-d", "cat", ";", "set", "-s", "set-clipboard", "on", ";", "set-buffer", "abc")
    answers = b"\x1b]52;;YWJj\a" * 100 + b"\x1b]4;1;rgb:0101/0202/0303\a" * 100 + b"\x1b[0n"
    (box.work / "queries").write_text("\x1b]4;1;#010203\a" + "\x1b]52;c;?\a" * 100 + "\x1b]4;1;?\a" * 100 + "\x1b[5n")
    box.tmux("new", "-d", f"stty raw -echo; cat queries; head -c {len(answers)} > answers; tmux wait -S read")
    box.tmux("wait", "read")
    assert (box.work / "answers").read_bytes() == answers
