import shutil

import pytest

SERVER = "printf 'rea%s\\n' dy; exec cat"
AGENT = {"AI_AGENT": "1"}


@pytest.mark.parametrize(("script", "status"), [("exit 0", 0), ("exit 7", 7), ("kill $$", 143)])
def test_wait_exit_gives_the_programs_status(box, script, status):
    assert box.run("shimux", "run", "--wait-exit", "--", "sh", "-c", script).returncode == status


@pytest.mark.parametrize("outer", [["./dev"], ["make", "-s"], ["npm", "run", "-s", "dev"]], ids=lambda words: words[0])
def test_a_script_that_wraps_itself_runs_in_its_session(box, outer):
    if outer[0] != "./dev" and not shutil.which(outer[0], path=box.env["PATH"]):
        pytest.skip(f"{outer[0]} is not installed")
    (box.work / "server").write_text(SERVER)
    (box.work / "dev").write_text("#!/bin/sh\nshimux -- sh server\n")
    (box.work / "dev").chmod(0o755)
    (box.work / "Makefile").write_text("all:\n\tshimux -- sh server\n")
    (box.work / "package.json").write_text('{"scripts": {"dev": "shimux -- sh server"}}')
    box.shimux("run", "-n", "dev", "--wait-for", "ready", "--", *outer, env=AGENT)
    box.shimux("restart", "dev", "--wait-for", "ready")
    again = box.json("--", "sh", "server")
    assert (again["name"], again["reused"], box.shimux("ls", "-q")) == ("dev", True, "dev\n")


def test_in_place_it_has_its_directory_variables_and_status(box):
    (box.work / "a=b").mkdir()
    inner = ["shimux", "run", "--cwd", "a=b", "--env", "A=$x y", "--", "sh", "-c", 'echo "$A ${PWD##*/}"; exit 9']
    done = box.json("run", "--wait-exit", "--", *inner)
    assert (done["screen"], done["exit_code"]) == ("$x y a=b", 9)


def test_a_shell_and_a_script_that_asks_for_a_session_still_get_one(box):
    script = "shimux run -d -- cat -u; shimux run -n named -- cat; name=$(shimux -- cat -v)"
    box.shimux("run", "-n", "outer", "--wait-exit", "--", "sh", "-c", script, env=AGENT)
    box.shimux("new", "-n", "shell", env=AGENT)
    box.shimux("exec", "shell", "shimux -- cat -e")
    assert len(box.json("ls")) == 6


def test_a_reused_session_meets_its_wait_but_not_with_an_earlier_programs_output(box):
    command = ["--", "sh", "-c", f"test -e ran && exec cat; touch ran; {SERVER}"]
    box.shimux("run", "-n", "web", *command)
    box.shimux("wait", "web", "ready")
    box.shimux("press", "web", "enter")
    for _ in range(2):
        assert box.json("run", "-n", "web", "--wait-for", "ready", *command)["matched_line"] == "ready"
    box.shimux("restart", "web")
    assert not box.json("run", "-n", "web", "--wait-for", "ready", "--timeout", "0.2", *command)["met"]


def test_running_again_keeps_what_a_crash_printed(box):
    command = ["run", "--wait-exit", "--", "sh", "-c", "echo crash $$; exit 1"]
    first, second, third = (box.json(*command) for _ in range(3))
    assert first["name"] == second["name"] == third["name"]
    assert box.shimux("read", second["crashed"], "--all").strip() == first["screen"]
    assert box.shimux("read", third["crashed"], "--all").strip() == second["screen"]


def test_grace_lets_a_program_finish_and_zero_does_not(box):
    script = "trap 'sleep 2.3; touch saved$0; exit' TERM; printf 'rea%s\\n' dy; read x"
    for grace in ("0", "60"):
        box.shimux("run", "-n", "s", "--wait-for", "ready", "--", "sh", "-c", script, grace)
        box.shimux("kill", "s", "--grace", grace)
    assert [path.name for path in box.work.iterdir()] == ["saved60"]


def test_signal_reaches_a_shells_running_command(box):
    box.shimux("new", "-n", "shell", "--clean")
    box.shimux("type", "shell", f'sh -c "{SERVER}"', "--enter", "--wait-for", "ready")
    assert box.json("signal", "shell", "bogus")["error"]["code"] == "usage"
    assert box.json("signal", "she", "TERM")["error"]["code"] == "not_found"
    assert box.json("signal", "shell", "term")["signal"] == "SIGTERM"
    assert box.json("wait", "shell", "--command")["exit_code"] == 143


def test_a_clean_shell_reads_no_start_up_file(box):
    (box.home / ".bashrc").write_text("READ=yes\n")
    box.shimux("new", "-n", "s", "--clean")
    assert box.shimux("exec", "s", 'echo "[$READ]"') == "[]\n"


def test_exact_names_and_the_name_of_a_killed_session(box):
    for name in ("web", "web2"):
        box.shimux("run", "-n", name, "--", "cat")
    assert box.json("status", "=web:0.0")["sessions"][0]["name"] == "web"
    box.shimux("kill", "=web")
    box.kill_server()
    for target in ("web", "=we", "web:0"):
        assert box.json("type", target, "x")["error"]["code"] == "not_found"
    assert box.json("status", "we")["sessions"][0]["name"] == "web2"


def test_kill_ended_leaves_what_runs(box):
    assert box.json("kill", "--ended") == {"killed": []}
    assert box.run("shimux", "kill").returncode == 2
    box.shimux("run", "-n", "live", "--", "cat")
    box.shimux("run", "-n", "done", "--wait-exit", "--", "true")
    assert (box.json("kill", "--ended"), box.shimux("ls", "-q")) == ({"killed": ["done"]}, "live\n")


def test_other_tools_verbs_suggest_ours(box):
    for word, verb in {
        "list": "ls",
        "sessions": "ls",
        "snapshot": "capture",
        "close": "kill",
        "captur": "capture",
    }.items():
        assert f"`shimux {verb}`" in box.run("shimux", word).stderr


def test_a_script_whose_command_runs_elsewhere_shows_that_session(box):
    box.shimux("run", "-n", "first", "--wait-for", "ready", "--", "sh", "-c", SERVER)
    box.shimux("run", "-n", "outer", "--wait-for", "ready", "--", "shimux", "--", "sh", "-c", SERVER, env=AGENT)
    assert [one["attached"] for one in box.json("ls")] == [1, 0]


def test_no_shell_goes_on_to_its_next_command_while_it_is_killed(box):
    job = "(trap '' TERM HUP; sh -c 'printf .; exec sleep 100'; echo > went-on) & "
    box.shimux("run", "-n", "s", "--wait-for", "." * 60, "--", "sh", "-c", job * 60 + "wait")
    box.shimux("kill", "s", "--grace", "100ms")
    assert list(box.work.iterdir()) == []
