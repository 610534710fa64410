"""What the name tmux, and the user's tmux configuration, can and cannot do to native sessions."""

CONFIG = """
set -g base-index 1
set -g pane-base-index 1
set -g history-limit 5
set -g pane-border-status top
set -g pane-scrollbars on
set -g remain-on-exit off
set -g destroy-unattached off
set -g default-size 20x5
set -g window-size manual
set -g alternate-screen off
"""


def test_global_options_do_not_reach_them(box):
    (box.home / ".tmux.conf").write_text(CONFIG)
    box.tmux("new", "-d", "-s", "theirs", "cat")
    box.shimux("run", "-d", "-n", "ours", "--", "cat")
    box.tmux("set", "-g", "pane-border-status", "bottom")

    facts = "#I.#P #{pane_width}x#{pane_height} #{history_limit}"
    assert box.tmux("display", "-p", "-t", "theirs:", facts) == "1.1 19x4 5\n"
    assert box.tmux("display", "-p", "-t", "ours:", facts) == "0.0 120x36 10000\n"


def test_an_ended_one_is_hidden_and_gives_up_its_name(box):
    box.tmux("new", "-d", "-s", "other", "cat")
    box.run("shimux", "run", "-d", "-n", "job", "--wait-exit", "--", "sh", "-c", "echo result; exit 3")
    assert box.tmux("ls", "-F", "#S") == "other\n"
    assert box.run("tmux", "has", "-t", "job").stderr == "can't find session: job\n"

    box.tmux("new", "-d", "-s", "job", "cat")
    (ended,) = (session for session in box.json("ls") if session["state"] == "exited")
    assert (ended["name"], ended["exit_code"]) == (f"job-{ended['id']}", 3)
    assert box.shimux("capture", ended["name"]) == "result\n"
