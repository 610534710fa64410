"""Many OSC 133 marks at once leave the state and the counts that they would one by one."""

import pytest

MARKS = r"\033]133;C\a\033]133;D;3\a\033]133;C\a\033]133;D;4\a\033]133;C\a\033]133;D;3\a"


@pytest.mark.parametrize("heard", [False, True])
def test_the_last_mark_counts(box, heard):
    box.tmux("new", "-d", "cat")
    if heard:
        box.tmux("set-hook", "-g", "pane-command-finished", "set -agF @seen '#{hook_command_status}'")
    box.tmux("new", "-d", "-s", "a", rf"stty raw; printf '{MARKS}\033[5n'; head -c 4; tmux wait -S printed; cat")
    box.tmux("wait", "printed")
    facts = box.tmux("display", "-p", "-t", "a:", "#{pane_command_running} #{pane_command_status} #{@seen}")
    assert facts == f"0 3 {'343' * heard}\n"
    assert box.tmux("show-hooks", "-gF", "#{hook_fire_count}", "pane-command-finished") == "3\n"
