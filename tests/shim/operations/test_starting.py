import json
import os
import sys

import pytest

from shimux_core.base import platform

PRINT_ENVIRONMENT = [sys.executable, "-c", "import json, os; json.dump(dict(os.environ), open('env.json', 'w'))"]


def environment_of_a_session(box, *options, env=None):
    box.shimux("run", *options, "--wait-exit", "--", *PRINT_ENVIRONMENT, env=env)
    return json.loads((box.work / "env.json").read_text())


def test_a_session_has_exactly_its_callers_environment(box):
    box.shimux("run", "-n", "first", "--", "cat", env={"A": "1", "ONLY_FIRST": "1"})
    got = environment_of_a_session(box, "--env", "B=x=y", env={"A": "2", "RAW": "\udcff"})
    added = {name: got.pop(name) for name in list(got) if name.startswith(("SHIMUX_", "TMUX")) and name not in box.env}
    assert got == box.env | {"A": "2", "B": "x=y", "RAW": "\udcff"}
    tag = set() if platform.HAS_LOCK_LIMIT else {"SHIMUX_LINEAGE"}
    assert set(added) == {"SHIMUX_SOCKET", "SHIMUX_SESSION", "SHIMUX_PANE", "TMUX", "TMUX_PANE", *tag}
    assert "A" not in environment_of_a_session(box)


def test_tmux_variables_are_removed_unless_the_tmux_on_path_is_ours(box):
    (box.bin / "tmux").unlink()
    got = environment_of_a_session(box, env={"TMUX": "/elsewhere,1,0", "TMUX_PANE": "%7"})
    assert not {"TMUX", "TMUX_PANE"} & set(got)


def test_arguments_reach_the_program_exactly(box):
    words = ["", "--", "--json", "a b", "$(x)", "#{pid}", ";", "\udcff\n"]
    dump = "import json, sys; json.dump(sys.argv[1:], open('argv.json', 'w'))"
    box.shimux("run", "--wait-exit", "--", sys.executable, "-c", dump, *words)
    assert json.loads((box.work / "argv.json").read_text()) == words


def test_run_reuses_a_live_session_and_replaces_an_ended_one(box):
    first = box.json("--", "cat", "-u")
    again = box.json("run", "--", "cat", "-u")
    assert (first["name"], first["reused"], again["id"], again["reused"]) == ("work-cat-u", False, first["id"], True)
    box.shimux("press", first["name"], "C-d", "--wait-exit")
    replaced = box.json("run", "--", "cat", "-u")
    assert [(one["name"], one["id"]) for one in box.json("ls")] == [("work-cat-u", replaced["id"])]
    assert replaced["id"] != first["id"]


def test_another_directory_never_gets_the_session(box):
    twin = box.home / "work"
    twin.mkdir()
    assert [box.shimux("--", "cat", cwd=cwd) for cwd in (box.work, twin, twin)] == [
        *("work-cat\n", "work-cat-2\n", "work-cat-2\n")
    ]
    assert box.json("run", "-n", "work-cat", "--", "cat", cwd=twin)["error"]["code"] == "duplicate"


def test_run_does_not_pass_off_a_session_with_another_environment(box):
    box.shimux("run", "--env", "PORT=1", "--", "cat")
    assert "another PORT" in box.json("run", "--env", "PORT=2", "--", "cat")["error"]["message"]


def test_run_says_how_to_read_the_session(box):
    assert "`shimux capture work-cat`" in box.run("shimux", "--", "cat").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "--", "no-such-program"], "no such program: no-such-program"),
        (["run", "--cwd", "missing", "--", "cat"], "no such directory: "),
        (["new", "missing"], "no such directory: "),
        (["run", "--", "/etc/passwd"], "not executable: /etc/passwd"),
    ],
)
def test_a_missing_program_or_directory_is_an_error(box, words, cause):
    done = box.run("shimux", *words)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert box.json("ls") == []


def test_new_starts_in_the_directory_and_is_named_after_it(box):
    (box.work / "My Project é").mkdir()
    assert box.shimux("new", "My Project é") == "my-project-é\n"
    assert box.shimux("exec", "my", "pwd") == f"{box.work}/My Project é\n"


def test_restart_keeps_the_command_directory_and_environment(box):
    (box.work / "sub").mkdir()
    command = ["sh", "-c", 'echo "$$ $A $PWD up"; exec cat']
    first = box.json("run", "-n", "s", "--cwd", "sub", "--env", "A=1", "--wait-for", "up", "--", *command)
    second = box.json("restart", "s", "--wait-for", "up", env={"A": "2"})
    assert second["matched_line"] == f"{second['pid']} 1 {box.work}/sub up"
    assert (second["id"], second["state"]) == (first["id"], "running")
    with pytest.raises(ProcessLookupError):
        os.kill(first["pid"], 0)
    assert first["matched_line"] in box.shimux("read", "s", "--all")


def test_restart_keeps_a_pane_made_by_tmux(box):
    box.tmux("new", "-d", "-s", "t", "cat")
    pid = box.json("restart", "t")["pid"]
    assert box.tmux("display", "-p", "-t", "t", "#{pane_pid} #{pane_dead}") == f"{pid} 0\n"


def test_the_users_tmux_config_leaves_native_sessions_alone(box):
    (box.home / ".tmux.conf").write_text(
        "set -g base-index 1\nset -g remain-on-exit off\nset -g default-size 10x10\nset -g default-command top\n"
        "set-hook -g session-created 'rename-session hooked'\nset-environment -g LEAK 1\n"
    )
    box.tmux("new", "-d", "cat")
    done = box.json("run", "-n", "n", "--wait-exit", "--", "sh", "-c", 'echo "[$LEAK]"; exit 4')
    assert (done["name"], done["cols"], done["exit_code"], done["screen"]) == ("n", 120, 4, "[]")
    assert box.json("status", "n:0.0")["sessions"][0]["state"] == "exited"
