"""The event log: every kind, its bound, and each event once however the server goes down."""

import json

from shimux.state.events.log import EVENTS_KEPT
from support.agents import env_in, eventually, spawn


def events(box, *options):
    return [json.loads(line) for line in box.shimux("events", *options).splitlines()]


def summary(found, *fields):
    return [(one["event"], one["target"], *(one[name] for name in fields if name in one)) for one in found]


def test_the_life_of_a_shell(box):
    box.shimux("new", "-n", "dev")
    box.run("shimux", "exec", "dev", r"printf '\033]777;notify;Build;né \"x\"\a'; (exit 3)")
    box.shimux("send", "dev", r"printf '\a\a'", "Enter", "--wait-idle")
    box.shimux("rename", "dev", "work")
    box.shimux("agent", "send", "outside", "private words", env=env_in(box, "work"))
    box.run("shimux", "send", "work", "exit 7", "Enter", "--wait-exit")
    found = events(box)
    assert summary(found, "exit_code", "body", "bell", "sender") == [
        ("started", "dev"),
        ("notification", "dev", 'né "x"'),
        ("command", "dev", 3),
        ("notification", "dev", True),
        ("command", "dev", 0),
        ("mail", "outside", "work"),
        ("command", "work", 7),
        ("exited", "work", 7),
    ]
    assert "private words" not in json.dumps(found)
    assert events(box, "--cursor", found[5]["cursor"]) == found[6:]
    assert events(box, "--cursor", 0) == found
    assert "no event has" in box.run("shimux", "events", "--cursor", found[-1]["cursor"] + 1).stderr
    assert box.run("shimux", "events", "--follow", "--timeout", "10ms").returncode == 124


def test_tmux_panes_restarts_and_kills(box):
    box.tmux("new-session", "-d", "-s", "first", "cat")
    box.tmux("new-session", "-d", "-s", "brief", "exit 4")
    eventually(lambda: len(events(box)) == 3)
    box.shimux("run", "-n", "again", "--", "cat")
    box.shimux("restart", "again")
    box.tmux("kill-session", "-t", "first")
    assert summary(events(box)) == [
        ("started", "first"),
        ("started", "brief"),
        ("exited", "brief"),
        ("started", "again"),
        ("exited", "again"),
        ("started", "again"),
        ("exited", "first"),
    ]
    assert (events(box)[2]["exit_code"], events(box)[-1]["exit_code"]) == (4, None)


def test_an_agents_states_are_events_and_formats(box):
    agent = spawn(box, "bot")
    box.shimux("label", "bot", "#{pid} review")
    eventually(lambda: box.tmux("display", "-pt", "bot", "#{agent_state}|#{pane_label}") == "idle|#{pid} review\n")
    cursor = box.json("events")["next_cursor"]
    box.shimux("run", "-n", "plain", "--", "cat")
    box.shimux("kill", agent.name)
    assert ("agent", "bot", "exited", "idle") in summary(events(box, "--cursor", cursor), "state", "previous")
    assert box.tmux("display", "-pt", "plain", "[#{agent_state}#{pane_label}]") == "[]\n"


def test_a_follower_gets_each_event_once_while_servers_are_killed(box):
    follower = box.start("shimux", "events", "--follow")
    script = r"i=0; until [ -e stop ]; do i=$((i+1)); printf '\033]9;n%s\a\033]0;t\a' $i; sleep 0.005; done; echo $i >n"
    box.shimux("run", "-n", "loud", "--", "sh", "-c", script)
    found = []
    for _ in range(4):
        found += [json.loads(follower.stdout.readline()) for _ in range(20)]
        box.kill_server()
    (box.work / "stop").touch()
    while found[-1]["event"] != "exited":
        found.append(json.loads(follower.stdout.readline()))
    count = int((box.work / "n").read_text())
    assert [one.get("body") for one in found] == [None, *(f"n{number + 1}" for number in range(count)), None]
    assert [one["cursor"] - found[0]["cursor"] for one in found] == list(range(count + 2))
    box.shimux("server", "restart")
    assert events(box) == found[-EVENTS_KEPT:]


def test_the_log_is_bounded_and_says_what_it_dropped(box):
    box.shimux("run", "-n", "first", "--", "cat")
    cursor = box.json("events")["next_cursor"]
    (box.work / "loud").write_text("\x1b]9;again\a" * 1000)
    for number in range(EVENTS_KEPT // 1000):
        box.shimux("run", "-n", f"loud{number}", "--", "cat", "loud")
    eventually(lambda: sum(one["event"] == "exited" for one in events(box)) == EVENTS_KEPT // 1000)
    page = box.json("events", "--cursor", cursor)
    assert (len(page["events"]), page["dropped"]) == (EVENTS_KEPT, page["next_cursor"] - cursor - EVENTS_KEPT)
    assert page["events"][-1]["event"] == "exited"


def test_a_flood_of_notifications_leaves_the_log_its_other_events(box):
    flood = "".join(f"\x1b]9;n{number}\a" for number in range(20_000))
    (box.work / "flood").write_text(flood + "\x1b]9;4;1;50\a" * 2000)
    box.shimux("run", "-d", "--", "cat", "flood")
    eventually(lambda: events(box)[-1]["event"] == "exited")
    bodies = [one.get("body") for one in events(box)]
    assert bodies[:2] + bodies[-2:] == [None, "n0", "n19999", None]


def test_progress_reports_do_not_crowd_out_a_notification(box):
    progress = "\x1b]9;4;1;50\a" * 3000
    (box.work / "build").write_text(f"{progress}\x1b]9;half done\a{progress}")
    box.shimux("run", "-d", "--", "cat", "build")
    eventually(lambda: events(box)[-1]["event"] == "exited")
    assert [one.get("body") for one in events(box)] == [None, "half done", None]
