"""An ended native session is kept for a day."""

from support import faulty_server
from support.family import until

DAY = 24 * 3600


def names(box):
    return {session["name"] for session in box.json("ls")}


def restart_later_by(box, seconds):
    (box.home / "clock").write_text(str(seconds))
    box.kill_server()


def end_session(box, name):
    box.shimux("run", "-d", "-n", name, "--wait-exit", "--", "true")


def test_it_is_kept_until_its_day_is_over_also_across_restarts(box):
    faulty_server.start(box)
    ended = {f"ended{number}" for number in range(8)}
    for name in ended:
        end_session(box, name)
    box.tmux("set", "-g", "remain-on-exit", "on", ";", "new", "-d", "-s", "by-tmux", "true")
    restart_later_by(box, DAY - 600)
    assert names(box) == {"first", "by-tmux", *ended}
    restart_later_by(box, DAY + 1)
    assert names(box) == {"first", "by-tmux"}
    assert "Traceback" not in box.shimux("server", "log")


def test_it_expires_in_a_running_server(box):
    (box.home / "clock").write_text(str(DAY - 1))
    faulty_server.start(box)
    end_session(box, "ended")
    until(lambda: "ended" not in names(box))
    assert names(box) == {"first"}
