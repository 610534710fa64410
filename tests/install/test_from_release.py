"""What the released version started carries on under this one, in the released version's keeper."""

import json
from functools import partial

import psutil
import pytest

from support.agents import env_in, eventually
from support.person import DETACH, Person
from support.releases import Installation, build_once, copy_current

pytestmark = pytest.mark.timeout(300)


@pytest.fixture(params=["beside it", "over it"])
def upgrade(request, box, released, tmp_path_factory):
    """A function that installs this work tree and returns the environment that holds it."""
    if request.param == "over it":
        wheel = request.getfixturevalue("current_wheel")
    else:
        # Only a higher version takes over the server of another installation.
        wheel = build_once(tmp_path_factory, "newer", partial(copy_current, version="999.0"))

    def install():
        new = released if request.param == "over it" else Installation(box.root / "newer")
        new.install(wheel)
        new.put_on_path(box)
        return new

    return install


def test_sessions_carry_on(box, upgrade):
    box.shimux("new", "-n", "work")
    box.shimux("exec", "work", "kept=41; echo before-$kept")
    box.shimux("run", "-d", "-n", "reader", "--", "cat")
    reader = env_in(box, "reader")
    box.shimux("agent", "send", "reader", "sent before")
    box.tmux("new", "-d", "-s", "classic", "cat", ";", "split-window", "cat", ";", "set", "-g", "@kept", "é")
    box.tmux("set-buffer", "a buffer", ";", "pipe-pane", "-t", "classic", f"cat >> {box.work}/piped")
    describe = ("list-panes", "-a", "-F", "#S #{pane_id} #{pane_pid} #{pane_pipe} #{@kept}")
    waiter = box.start("shimux", "--json", "wait", "work", "after-42", "--timeout", "4m")

    def piped(text):
        eventually(lambda: (box.work / "piped").exists() and text in (box.work / "piped").read_text())

    with Person(box, "tmux", "attach", "-t", "classic") as person:
        person.is_attached().type("typed before\r")
        piped("typed before")
        panes, old = box.tmux(*describe), box.json("status")

        new = upgrade()
        status = box.json("status")
        assert status["keeper_pid"] == old["keeper_pid"] and status["server_pid"] != old["server_pid"]
        assert psutil.Process(status["server_pid"]).ppid() == old["keeper_pid"]
        assert status["version"] in box.run(new.executable, "--version", check=True).stdout
        assert box.tmux(*describe) == panes and box.tmux("show-buffer") == "a buffer"
        assert box.run("tmux", "-D").stderr == "open terminal failed: not a terminal\n"

        assert "before-41" in box.shimux("capture", "work")
        assert waiter.poll() is None
        assert box.shimux("exec", "work", "echo after-$((kept + 1))") == "after-42\n"
        assert "after-42" in json.dumps(json.load(waiter.stdout)) and waiter.wait() == 0

        box.shimux("agent", "send", "reader", "sent after")
        assert [mail["body"] for mail in box.json("agent", "inbox", env=reader)] == ["sent before", "sent after"]

        eventually(lambda: box.tmux("list-clients"))
        box.tmux("send-keys", "-t", "classic", "sent after", "Enter")
        person.sees("sent after")
        person.type("typed after\r")
        person.sees("typed after")
        piped("typed after")
        assert "typed before" in person.text
        person.type(DETACH)
        assert person.wait() == 0

    # The old keeper also starts and ends programs for the new server, and replaces it after a crash.
    box.shimux("new", "-n", "later", env={"GPG_TTY": "/dev/outer"})
    box.shimux("exec", "later", '[ "$GPG_TTY" = "$(tty)" ]')
    assert "keeper is of version 0.1" in box.run("shimux", "doctor").stdout
    box.shimux("restart", "reader")
    box.tmux("kill-session", "-t", "classic")
    box.kill_server()
    assert box.shimux("exec", "later", "echo $((6 * 7))") == "42\n"
    assert box.json("status")["version"] == status["version"]
    assert box.tmux("ls", "-F", "#S").split() == ["later", "reader", "work"]
