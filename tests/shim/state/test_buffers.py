import psutil


def test_a_large_buffer_outlives_a_crash_and_is_freed_when_deleted(box):
    box.tmux("new", "-d", "cat")
    keeper = psutil.Process(int(box.tmux("display", "-p", "#{pid}")))
    text = "".join(f"{number} é\n" for number in range(300_000))
    box.tmux("load-buffer", "-b", "big", "-", ";", "set-buffer", "-b", "big", "-n", "renamed", input=text)
    box.kill_server()
    assert box.tmux("show-buffer", "-b", "renamed") == text
    before = keeper.num_fds()
    box.tmux("delete-buffer", "-b", "renamed")
    assert box.tmux("list-buffers") == ""
    assert keeper.num_fds() == before - 1


def test_a_sample_spells_nul_in_full_only_before_a_digit(box):
    box.tmux("new", "-d", "cat", ";", "load-buffer", "-", input="a\08\0" + "1\0")
    assert box.tmux("list-buffers", "-F", "#{buffer_sample}") == r"a\08\0001\0" + "\n"


def test_a_large_copy_outlives_a_crash(box):
    program = "seq -f %070.0f 20000; tmux wait -S printed; cat"
    box.tmux("set", "-g", "history-limit", 30000, ";", "new", "-d", program, ";", "wait", "printed")
    box.tmux("copy-mode")
    for command in ("begin-selection", "history-top", "copy-selection-and-cancel"):
        box.tmux("send", "-X", command)
    box.kill_server()
    assert box.tmux("showb").split() == [f"{number:070}" for number in range(1, 20001)]
