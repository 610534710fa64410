import os
import socket
import sys

import psutil
import pytest


def by_name(box):
    return {session["name"]: session for session in box.json("ls")}


def test_ls_with_no_server_is_empty_and_starts_none(box):
    assert box.json("ls") == []
    assert box.run("shimux", "ping").returncode == 1
    assert not box.socket.exists()


def test_ls_gives_the_facts_of_live_and_ended_sessions(box):
    box.shimux("run", "-n", "live", "--size", "90x20", "--", "cat", "-u")
    box.run("shimux", "run", "-n", "done", "--wait-exit", "--", "sh", "-c", "exit 7")
    live, done = box.json("ls")
    wanted = {"name": "live", "state": "running", "command": "cat -u", "cwd": str(box.work), "exit_code": None}
    assert live.items() >= (wanted | {"cols": 90, "rows": 20}).items()
    assert psutil.Process(live["pid"]).cmdline() == ["cat", "-u"]
    assert (done["state"], done["exit_code"], done["cols"], done["rows"]) == ("exited", 7, 120, 36)
    assert box.tmux("ls", "-F", "#S") == "live\n"


def test_both_names_share_one_server(box):
    box.tmux("new", "-d", "-s", "old", "cat -u")
    assert [(one["name"], one["command"]) for one in box.json("ls")] == [("old", "cat -u")]


@pytest.mark.parametrize("name", ["v1.2", "my app", "données", "日本語", "a:b", "#{pid}", "$(x);", "-x", "bad\udcff"])
def test_names_round_trip(box, name):
    assert box.shimux("run", f"--name={name}", "--", "cat") == name + "\n"
    assert box.json("status", "--", name)["sessions"][0]["name"] == name
    assert box.json("kill", "--", name) == {"killed": [name]}


def test_targets(box):
    ids = {name: box.json("run", "-n", name, "--", "cat")["id"] for name in ("job1", "job10", "web")}

    def found(target):
        answer = box.json("status", target)
        return answer["sessions"][0]["name"] if "sessions" in answer else answer["error"]

    assert [found(one) for one in ("job1", "w", ids["web"], ids["web"][:6], "%1", "job10:0.0")] == [
        *("job1", "web", "web", "web", "job10", "job10")
    ]
    assert found("job") == {"code": "ambiguous", "message": "'job' could be any of: job1, job10"}
    assert found("wbe") == {"code": "not_found", "message": "no session 'wbe'; did you mean 'web'?"}
    assert found("web:4")["code"] == found("%9")["code"] == "not_found"
    assert found(".")["code"] == found("")["code"] == "usage"


def test_kill_takes_no_name_prefix_and_is_all_or_nothing(box):
    for name in ("job10", "other"):
        box.shimux("run", "-n", name, "--", "cat")
    refused = box.run("shimux", "kill", "other", "job1")
    assert refused.returncode == 1
    assert "job10" in refused.stderr
    assert set(by_name(box)) == {"job10", "other"}


def test_kill_frees_the_port_of_a_process_that_left_its_session(box):
    server = (
        "import os, signal, socket\n"
        "if os.fork(): signal.pause()\n"
        "os.setsid(); signal.signal(signal.SIGHUP, signal.SIG_IGN)\n"
        "s = socket.create_server(('127.0.0.1', 0)); print('port', s.getsockname()[1], 'ok', flush=True)\n"
        "signal.pause()"
    )
    started = box.json("run", "-n", "web", "--wait-for", "ok", "--", sys.executable, "-c", server)
    box.shimux("kill", "web")
    socket.create_server(("127.0.0.1", int(started["matched_line"].split()[1]))).close()


def test_own_session_is_killed_only_as_dot(box):
    box.shimux("run", "-n", "other", "--", "cat")
    box.shimux("new", "-n", "me")
    refused = box.json("exec", "me", "shimux kill me")
    assert (refused["exit_code"], "`shimux kill .`" in refused["output"]) == (1, True)
    box.run("shimux", "send", "me", "shimux kill .", "Enter", "--wait-exit")
    box.run("shimux", "kill", "me")
    assert set(by_name(box)) == {"other"}


def test_a_pane_made_by_tmux_knows_itself(box):
    box.tmux("-L", "elsewhere", "new", "-d", "-s", "t", "bash --norc")
    assert box.shimux("--instance", "elsewhere", "exec", "t", "shimux rename . u && shimux ls -q") == "u\n"


def test_the_server_ends_with_its_last_session(box):
    box.shimux("run", "-n", "only", "--", "cat")
    keeper = psutil.Process(box.json("status")["keeper_pid"])
    box.shimux("kill", "only")
    assert box.json("ping")["error"]["code"] == "no_server"
    psutil.wait_procs([keeper], 30, callback=None)
    assert not keeper.is_running() or keeper.status() == psutil.STATUS_ZOMBIE


def test_rename_and_resize(box):
    box.shimux("new", "-n", "a")
    box.shimux("run", "-n", "taken", "--", "cat")
    assert box.json("rename", "a", "taken")["error"]["code"] == "duplicate"
    box.shimux("rename", "a", "b")
    box.shimux("resize", "b", "50x10")
    assert box.shimux("exec", "b", "stty size") == "10 50\n"


@pytest.mark.parametrize("size", ["0x10", "10x0", "99999x99999", "80", "axb", "-1x5", "9" * 40 + "x1"])
def test_a_bad_size_is_a_usage_error(box, size):
    done = box.run("shimux", "new", f"--size={size}")
    assert (done.returncode, size in done.stderr) == (2, True)
    assert box.json("ls") == []


def test_pause_loses_nothing(box):
    box.shimux("run", "-n", "p", "--", "sh", "-c", "read go; seq 20000")
    assert box.json("pause", "p")["state"] == "paused"
    box.shimux("press", "p", "Enter")
    assert box.run("shimux", "wait", "p", "--exit", "--timeout", "200ms").returncode == 124
    box.shimux("resume", "p")
    box.shimux("wait", "p", "--exit")
    assert box.shimux("read", "p", "--all").split() == [str(number) for number in range(1, 20001)]


def test_split_and_tree_and_killing_one_pane(box):
    box.shimux("run", "-n", "s", "--", "cat")
    pane = box.shimux("split", "s", "--right", "--", "cat", "-u").strip()
    [window] = box.json("tree")[0]["windows"]
    assert [(one["command"], one["cols"]) for one in window["panes"]] == [("cat", 60), ("cat -u", 59)]
    assert by_name(box)["s"]["command"] == "cat"
    box.shimux("kill", pane)
    assert [one["cols"] for one in box.json("tree")[0]["windows"][0]["panes"]] == [120]
    assert not psutil.pid_exists(window["panes"][1]["pid"])


def test_listings_do_not_pass_on_escape_sequences(box):
    box.shimux("run", "-n", "e", "--", "sh", "-c", "cat #\x1b]0;x\x07\n")
    for verb in ("ls", "tree", "status"):
        assert "\x1b" not in box.shimux(verb)


def test_server_restart_keeps_sessions_and_stop_ends_them(box):
    box.shimux("new", "-n", "s")
    box.shimux("exec", "s", "kept=yes; nohup sleep 1000 >/dev/null 2>&1 & echo $! > pid")
    before = box.json("status")
    assert box.json("server", "restart")["server_pid"] != before["server_pid"]
    assert box.json("status")["keeper_pid"] == before["keeper_pid"]
    assert box.shimux("exec", "s", "echo $kept") == "yes\n"
    job = psutil.Process(int((box.work / "pid").read_text()))
    assert box.json("server", "stop") == {"stopped": True}
    assert not job.is_running() or job.status() == psutil.STATUS_ZOMBIE
    assert box.json("server", "stop") == {"stopped": False}


def test_status_names_who_waits_for_a_password(box):
    box.run(
        "shimux", "run", "-n", "asks", "--wait-exit", "--", sys.executable, "-c", "import getpass; getpass.getpass()"
    )
    status = box.json("status")
    assert status["needs_input"] == ["asks"]
    assert status["socket"] == str(box.socket)
    assert status["engine"].startswith(os.environ.get("SHIMUX_ENGINE", ""))
