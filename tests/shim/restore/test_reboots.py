import os
import stat
import time

import pytest

from support.family import keeper_of, until, wait_gone
from support.reboots import await_record, reboot, recorded, recorded_names, records

TREE = (
    "#{session_name} #{session_group} #{window_index} #{window_active} #{window_zoomed_flag} #{window_linked} "
    "#{?automatic-rename,,#{window_name}} #{pane_index} #{pane_active} #{pane_left},#{pane_top} "
    "#{pane_width}x#{pane_height} #{pane_current_path} #{pane_start_command}"
)
HANDLES_SIGNALS = "trap 'exit 0' TERM HUP; while :; do sleep 1; done"


def tree(box):
    return box.tmux("list-panes", "-a", "-F", TREE), sorted((one["name"], one["id"]) for one in box.json("ls"))


def configure(box, text):
    (box.home / ".config/shimux").mkdir(parents=True, exist_ok=True)
    (box.home / ".config/shimux/config.toml").write_text(text)


def on_disk(box):
    return b"".join(path.read_bytes() for path in (box.home / ".local/state").rglob("*") if path.is_file())


@pytest.mark.parametrize("how", ["power cut", "keeper first", "programs first"])
def test_the_tree_comes_back(box, how):
    (deep := box.work / "dé ep").mkdir()
    box.tmux(
        *[
            "new",
            "-d",
            "-s",
            "dev",
            "-x",
            "100",
            "-y",
            "30",
            ";",
            "splitw",
            "-h",
            "-l",
            "30",
            ";",
            "splitw",
            "-l",
            "7",
            ";",
            "neww",
            "-t",
            "dev:4",
            "-n",
            "logs",
            ";",
            "splitw",
        ]
    )
    box.tmux(
        *[
            "resizep",
            "-Z",
            ";",
            "new",
            "-d",
            "-s",
            "twin",
            "-t",
            "dev",
            ";",
            "new",
            "-d",
            "-s",
            "other",
            ";",
            "linkw",
            "-d",
            "-s",
            "dev:4",
            "-t",
            "other:7",
        ]
    )
    # An ended native session would keep the server from ending by itself.
    if how != "programs first":
        box.shimux("run", "-d", "-n", "job", "--size", "90x20", "--", "sleep", "1000")
    box.tmux("new", "-d", "-s", "polite", HANDLES_SIGNALS)
    box.shimux("exec", "dev:0.1", "cd 'dé ep'")
    await_record(box, "polite", deep.name[2:])
    before = tree(box)
    reboot(box, how)
    assert "shimux restore" in box.run("shimux", "ls").stderr
    assert "shimux restore" in box.run("shimux", "status").stderr
    box.shimux("restore")
    assert tree(box) == before
    assert box.shimux("restore") == box.shimux("restore", "dev") == ""
    assert tree(box) == before
    assert len(records(box)) == 1


def test_a_command_waits_for_enter_unless_it_is_to_be_run(box):
    for name in ("a", "b", "c"):
        box.shimux("run", "-d", "-n", name, "--wait-for", "up", "--", "sh", "-c", f"echo $WHO >{name}; echo u''p; cat")
    box.shimux("label", "a", "the first")
    reboot(box, "keeper first")
    box.shimux("restore", "a", "c", env={"WHO": "restorer"})
    box.shimux("wait", "a", "Press Enter", "--screen")
    box.tmux("send-keys", "-t", "a", "ls", "Enter")
    until(lambda: box.shimux("capture", "a").count("Press Enter") == 2)
    assert (box.work / "a").read_text() == "\n"
    box.tmux("send-keys", "-t", "a", "Enter")
    box.shimux("restore", "--run", env={"WHO": "restorer"})
    again = box.json("run", "-d", "--env", "WHO=restorer", "--", "sh", "-c", "echo $WHO >c; echo u''p; cat")
    assert (again["name"], again["reused"]) == ("c", False)
    until(lambda: all((box.work / name).read_text() == "restorer\n" for name in "abc"))
    assert "the first" in recorded(box)


def test_a_command_that_ends_at_once_is_not_run_by_a_second_restore(box):
    for number in range(12):
        box.tmux("new", "-d", "-s", number, "test -e done || cat")
    reboot(box, "keeper first")
    (box.work / "done").touch()
    assert len(box.json("restore", "--run")["sessions"]) == 12
    assert box.json("restore", "--list")["sessions"] == []


@pytest.mark.parametrize("stop", [("tmux", "kill-server"), ("shimux", "server", "stop"), ("shimux", "kill", "a")])
def test_a_server_that_is_stopped_on_purpose_leaves_nothing(box, stop):
    box.tmux("new", "-d", "-s", "a", "sleep 1000")
    await_record(box, "sleep")
    keeper = keeper_of(box)
    box.run(*stop)
    wait_gone(keeper)
    assert records(box) == []


def test_what_was_ended_on_purpose_just_before_a_shutdown_stays_gone(box):
    for name in ("kept", "killed", "exited", "signalled", "closed"):
        box.tmux("new", "-d", "-s", name, "sleep 1000" if name == "signalled" else "sh")
    box.tmux("splitw", "-t", "kept")
    await_record(box, "closed", "[80x")
    box.shimux("kill", "killed")
    box.shimux("signal", "signalled", "TERM")
    box.tmux(
        "kill-session", "-t", "closed", ";", "kill-pane", "-t", "kept", ";", "send", "-t", "exited", "exit", "Enter"
    )
    until(lambda: box.shimux("ls", "-q") == "kept\n")
    reboot(box, "programs first")
    assert [(one["name"], one["panes"]) for one in box.json("restore")["sessions"]] == [("kept", 1)]


def test_a_program_that_finishes_leaves_nothing(box):
    box.tmux("new", "-d", "until [ -e done ]; do sleep .1; done")
    await_record(box, "until")
    keeper = keeper_of(box)
    (box.work / "done").touch()
    wait_gone(keeper)
    assert records(box) == []


def test_no_secret_reaches_the_disk(box):
    box.shimux("new", "-n", "shell", "--env", "PLAIN=zq-environment")
    box.shimux("type", "shell", "echo zq-typed; sleep 1000 zq-argument", "--enter")
    box.shimux("run", "-d", "--", "sh", "-c", "cat", "zq-token", env={"API_TOKEN": "zq-token"})
    box.tmux("new", "-d", "-s", "literal", "DB_PASSWORD=zq-literal cat")
    reboot(box, "keeper first")
    assert b"zq" not in on_disk(box)
    paths = [box.home / ".local/state/shimux", *(box.home / ".local/state/shimux").rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o700, 0o600}
    result = box.json("restore", "--run", env={"API_TOKEN": "zq-other"})
    assert len(result["sessions"]) == 3
    variable, literal = result["problems"]
    assert "$PLAIN" in variable and "DB_PASSWORD=<withheld> cat" in literal
    assert "sh -c cat zq-other" in [one["command"] for one in box.json("ls")]
    assert len(result["waiting"]) == 1


def test_output_is_kept_if_asked_for(box):
    configure(box, "[restore]\noutput = true\n")
    box.shimux("new", "-n", "a")
    box.shimux("exec", "a", "seq 1001 1100")
    until(lambda: any(b"1100" in path.read_bytes() for path in box.home.glob(".local/state/shimux/*/*/*.output/0")))
    reboot(box)
    box.shimux("restore")
    box.shimux("exec", "a", "echo 1101")
    numbers = [int(line) for line in box.shimux("capture", "a", "--all").splitlines() if line.isdecimal()]
    assert numbers == list(range(1001, 1102))


def test_no_record_is_kept_when_turned_off_or_on_a_chosen_socket(box):
    box.tmux("-S", box.root / "chosen", "new", "-d")
    keeper = box.json("--socket", box.root / "chosen", "status")["keeper_pid"]
    os.kill(keeper, 15)
    until(lambda: box.run("tmux", "-S", box.root / "chosen", "ls").returncode)
    for config in ("[restore]\nenabled = false\n", "[restore]\nenabled = false\n[", "[restor]\nenabled = false\n"):
        configure(box, config)
        box.shimux("new")
        reboot(box, "keeper first")
        assert on_disk(box) == b""


def test_commands_can_be_left_out_and_a_record_outlasts_a_fault_in_the_config(box):
    configure(box, "[restore]\ncommands = false\n")
    box.shimux("run", "-d", "--", "sh", "-c", "cat", "zq")
    await_record(box, "session-")
    configure(box, "[")
    box.kill_server()
    box.shimux("new", "-n", "later")
    reboot(box, "keeper first")
    assert len(recorded_names(box)) == 2 and b"zq" not in on_disk(box)


def test_what_cannot_come_back_is_reported_and_kept(box):
    (gone := box.work / "gone").mkdir()
    for name, directory in (("taken", box.work), ("moved", gone), ("fine", box.work)):
        box.shimux("new", "-n", name, directory)
    reboot(box, "keeper first")
    gone.rmdir()
    (damaged := records(box)[0].with_name("1-1.json")).write_text('{"version":1,"sess')
    (old := damaged.with_name("0-1.json")).write_text(records(box)[-1].read_text().replace("fine", "old"))
    os.utime(old, (0, time.time() - 31 * 86400))
    box.shimux("new", "-n", "taken")
    assert box.json("status")["restorable"] == ["taken", "moved", "fine"]
    done = box.run("shimux", "restore")
    assert (done.returncode, done.stdout) == (1, "fine\n")
    assert all(text in done.stderr for text in (f"{damaged} is damaged", f"no such directory: {gone}", "name is taken"))
    assert damaged.exists() and not old.exists()
    assert [one["name"] for one in box.json("restore", "--list")["sessions"]] == ["taken", "moved"]
    box.shimux("restore", "--forget")
    assert recorded_names(box) == ["fine", "taken"]


def test_agents_resume_their_conversations_under_their_parents(box):
    (program := box.bin / "helper").write_text('#!/bin/sh\necho "got $*"\nexec cat\n')
    program.chmod(0o755)
    configure(box, '[agents.helper]\ncommand = ["helper"]\nresume_args = ["--resume={conversation}"]\n')
    box.shimux("new", "-n", "boss")
    box.shimux("exec", "boss", "shimux agent spawn helper 'zq prompt' -n one; shimux agent spawn helper -n two")
    one = next(one for one in box.json("ls") if one["name"] == "one")
    inside = {"SHIMUX_SESSION": one["id"], "SHIMUX_PANE": one["pane"]}
    box.shimux("agent", "report", "idle", "--conversation", "c-17", env=inside)
    await_record(box, "c-17", '"two"')
    reboot(box)
    assert b"zq" not in on_disk(box)
    assert len(box.json("restore")["waiting"]) == 1
    box.shimux("wait", "one", "got --resume=c-17", "--screen")
    assert [(one["name"], one["parent"]) for one in box.json("agent", "ls")] == [("one", "boss"), ("two", "boss")]
    assert box.json("agent", "wait", "two", "--turn")["outcome"] == "needs_input"
    box.shimux("press", "two", "enter", "--wait-for", "got", "--keep-waiting")
    assert box.json("agent", "wait", "two", "--turn")["outcome"] == "finished"
