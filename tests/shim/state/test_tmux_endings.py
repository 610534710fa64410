"""How a tmux server, its clients and its panes end. What tmux can do too also runs on it, if it is at hand."""

import os
import signal

import psutil
import pytest

from support.family import keeper_of, server_of, until, wait_gone
from support.reference import needs_reference, reference_sandbox


@pytest.fixture(params=["shimux", pytest.param("tmux", marks=needs_reference)])
def either(request):
    if request.param == "shimux":
        yield request.getfixturevalue("box")
    else:
        box = reference_sandbox()
        yield box
        box.close()


def text_of(path):
    return until(lambda: path.exists() and path.read_text())


def test_a_relative_socket_path_stays_as_it_was_given(either):
    (either.work / "sub").mkdir()
    script = 'echo "${TMUX%%,*} $(tmux ls 2>&1) $(cd ..; tmux ls -F "#S")" >../seen; cat'
    either.tmux("-S", "sub/../s", "new", "-d", "-c", either.work / "sub", script)
    assert text_of(either.work / "seen") == "sub/../s error connecting to sub/../s (No such file or directory) 0\n"
    assert either.tmux("-S", either.work / "s", "display", "-p", "#{socket_path}") == "sub/../s\n"
    assert either.run("tmux", "-S", "no/s", "-D").stderr == "error creating no/s (No such file or directory)\n"


def test_native_verbs_find_a_relative_socket_from_anywhere(box):
    script = "shimux run -d -n native -- cat; tmux -S ../work/s wait -S made; cat"
    box.tmux("-S", "s", "new", "-d", "-c", box.home, script, ";", "wait", "made")
    assert box.tmux("-S", "s", "ls", "-F", "#S").split() == ["0", "native"]


def test_a_program_that_closes_its_terminal_keeps_its_pane_and_status(box):
    os.mkfifo(box.work / "go")
    box.tmux("new", "-d", "cat")
    waiter = box.start("tmux", "splitw", "-W", "exec <&- >&- 2>&-; touch closed; read x <go; exit 3")
    until((box.work / "closed").exists)
    assert box.tmux("lsp", "-F", "#{pane_dead}") == "0\n0\n"
    (box.work / "go").write_text("\n")
    assert waiter.wait() == 3


def in_the_foreground(box):
    server = box.start("tmux", "-D", process_group=0)
    until(lambda: box.run("tmux", "show", "-sv", "exit-empty").stdout == "off\n")
    # Asleep again, it has read the server's answer.
    until(lambda: psutil.Process(server.pid).status() == psutil.STATUS_SLEEPING)
    return server


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_foreground_server_is_the_server(either, number):
    server = in_the_foreground(either)
    pid, program = map(int, either.tmux("new", "-dPF", "#{pid} #{pane_pid}", "cat").split())
    assert pid == server.pid
    until(lambda: os.getsid(program) == program)
    for harmless in (signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP):
        os.killpg(pid, harmless)
    assert either.run("tmux", "-D").stderr == "open terminal failed: not a terminal\n"
    running = psutil.Process(program)
    os.killpg(pid, number)
    assert (*server.communicate(), server.returncode) == ("", "", 0)
    wait_gone(running)


def test_a_foreground_call_stands_in_for_the_keeper_of_native_sessions(box):
    box.shimux("run", "-d", "--", "cat")
    box.tmux("ls")
    keeper, stand_in = keeper_of(box), in_the_foreground(box)
    box.kill_server()
    box.tmux("ls")
    server = server_of(keeper)
    assert stand_in.poll() is None
    stand_in.terminate()
    assert (*stand_in.communicate(), stand_in.returncode) == ("", "", 0)
    wait_gone(keeper, server)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_stand_in_that_is_ended_between_two_servers_ends_the_keeper(box, number):
    box.shimux("run", "-d", "--", "cat")
    box.tmux("ls")
    keeper, stand_in = keeper_of(box), in_the_foreground(box)
    server = server_of(keeper)
    keeper.suspend()
    server.kill()
    wait_gone(server)
    stand_in.send_signal(number)
    keeper.resume()
    assert (*stand_in.communicate(), stand_in.returncode) == ("", "", 0)
    wait_gone(keeper)


@pytest.mark.parametrize("native", [False, True])
def test_a_foreground_server_can_be_ended_while_its_configuration_loads(box, native):
    if native:
        box.shimux("run", "-d", "--", "cat")
    (box.home / ".tmux.conf").write_text("run 'echo >loading; sleep 100'\n")
    foreground = box.start("tmux", "-D")
    text_of(box.work / "loading")
    keeper = keeper_of(box)
    foreground.terminate()
    assert foreground.wait() == 0
    wait_gone(keeper)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("children", [0, 1, 2])
def test_a_foreground_server_can_be_ended_as_it_starts(box, number, children):
    """Its first child makes the call, and its second is the server."""
    foreground = box.start("tmux", "-D")
    process = psutil.Process(foreground.pid)
    while not ("--from-launcher" in process.cmdline() or process.children()):
        pass
    while len(process.children()) < children and not box.socket.exists():
        pass
    foreground.send_signal(number)
    foreground.communicate()
    assert foreground.returncode == 0
    assert box.run("tmux", "ls").returncode == 1


def test_only_term_and_hup_end_a_client_and_that_is_no_failure(either):
    either.tmux("new", "-d", "cat")
    # The launcher leaves -v to Python.
    for flags in ([], ["-v"], ["-C"]):
        for number in (signal.SIGTERM, signal.SIGHUP, None):
            waits = ["attach"] if flags == ["-C"] else ["wait", str(number), ";", "display", "-p", "on"]
            client = either.start("tmux", *flags, "wait", "-S", "up", ";", *waits, process_group=0)
            either.tmux("wait", "up")
            while flags == ["-C"] and not client.stdout.readline().startswith("%session-changed"):
                pass
            for harmless in (signal.SIGINT, signal.SIGQUIT, signal.SIGTSTP):
                client.send_signal(harmless)
            if number:
                client.send_signal(number)
                client.wait()
            elif flags != ["-C"]:
                either.tmux("wait", "-S", "None")
            out, errors = client.communicate("" if number else "display -p on\n")
            assert (client.returncode, errors, "on" in out.split()) == (0, "", not number)
            assert out.endswith("%exit\n") == (flags == ["-C"])


def test_kill_server_runs_the_closing_hooks(either):
    log = either.work / "log"
    pid = either.tmux("new", "-d", "-sb", "cat", ";", "new", "-d", "-sa", "-PF", "#{pid}", "cat")
    server = psutil.Process(int(pid))
    hook = f"run 'echo printed; echo #{{hook}} #{{hook_session_name}} #{{server_sessions}} >>{log}'"
    for name in ("session-closed", "window-unlinked", "client-detached"):
        either.tmux("set-hook", "-g", name, hook)
    attached = either.start("tmux", "-C", "attach")
    until(lambda: either.tmux("lsc"))
    either.tmux("kill-server")
    assert attached.stdout.read().endswith("%sessions-changed\n%exit\n")
    wait_gone(server)
    assert text_of(log).startswith("session-closed a 0\n")


def test_a_hook_saves_a_buffer_when_a_signal_ends_a_server_with_a_client(box):
    box.tmux("new", "-d", "cat", ";", "set-hook", "-g", "session-closed", f"setb kept ; saveb {box.work}/saved")
    box.start("tmux", "-C", "attach")
    until(lambda: box.tmux("lsc"))
    keeper_of(box).terminate()
    assert text_of(box.work / "saved") == "kept"


def test_commands_after_kill_server_still_run(either):
    either.tmux("new", "-d", "-sa", "cat", ";", "set-hook", "-g", "session-closed", "set -g @closed 1")
    assert either.tmux("kill-server", ";", "ls", "-F", "#S", ";", "run", f"echo ran >{either.work}/log") == "a\n"
    assert text_of(either.work / "log") == "ran\n"
