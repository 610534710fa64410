"""A control client carries on when its server is replaced, with nothing lost or doubled."""

import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.control_client import ControlClient, output_in

FAULTS = int(os.environ.get("SHIMUX_FAULTS", 4))
COUNTING = "tmux wait start; seq 10000000 | while read -r line; do echo $line; done"


def replace_server(box, chance):
    box.kill_server() if chance.random() < 0.6 else box.shimux("server", "restart")


def test_output_comes_exactly_once(box):
    box.tmux("new", "-d", "-n", "a", "cat", ";", "neww", "-n", "b", COUNTING)
    client, chance, lines = ControlClient(box, "attach"), random.Random(1), []
    box.tmux("wait", "-S", "start")
    for _ in range(FAULTS):
        for _ in range(chance.randint(1, 40)):
            lines += client.read_until("%output")
        replace_server(box, chance)
    box.tmux("kill-window")
    lines += client.read_until("%unlinked-window-close")

    numbers = output_in(lines).split("\r\n")[:-1]
    assert numbers == [*map(str, range(1, len(numbers) + 1))]
    assert [line.split()[0] for line in lines if not line.startswith("%output")] == [
        "%session-window-changed",
        "%unlinked-window-close",
    ]


def test_each_command_gets_one_reply_and_runs_at_most_once(box):
    box.tmux("new", "-d", "-n", "a", "cat")
    client, chance, sent, lines = ControlClient(box, "attach"), random.Random(2), 0, []
    with ThreadPoolExecutor() as pool:
        faults = pool.submit(lambda: [replace_server(box, chance) for _ in range(FAULTS)])
        while not faults.done():
            client.send("\n".join(f"set -ag @ran '{number} '" for number in range(sent, sent + 20)))
            sent += 20
            for _ in range(20):
                lines += client.read_until(("%end", "%error"))
        faults.result()

    endings = [line.split()[0] for line in lines if line.startswith(("%end", "%error"))]
    ran = [*map(int, box.tmux("show", "-gv", "@ran").split())]
    assert ran == sorted(set(ran))
    assert set(ran) >= {number for number, ending in enumerate(endings) if ending == "%end"}
    assert endings.count("%error") == sum("outcome is unknown" in line for line in lines) <= FAULTS
    assert client.ask("display -p last")[3:] == ["%begin 1", "last", "%end 1"]


def test_size_flags_and_subscriptions_stay(box):
    box.tmux("new", "-d", "-n", "a", "cat")
    client = ControlClient(box, "attach", "-f", "pause-after=100")
    client.ask("refresh-client -C 100x30 ; refresh-client -B 'note::#{@note}'")
    describe = "list-clients", "-F", "#{client_name} #{client_flags} #{client_width} #{window_width}x#{window_height}"
    before = box.tmux(*describe)
    box.kill_server()

    assert box.tmux(*describe) == before
    box.tmux("set", "@note", "later")
    client.read_until("%subscription-changed note $0 - - - : later")
    client.send("send-keys x")
    assert client.read_until("%extended-output")[-1].endswith(" : x")
    client.send("")
    assert client.read_until("%exit")[-1] == "%exit"
    assert client.process.wait() == 0


def test_a_wait_goes_on_and_holds_up_the_rest_of_its_line(box):
    box.tmux("new", "-d", "-n", "a", "cat")
    client = ControlClient(box, "attach")
    client.send("wait-for go ; display -p '#{@state}'")
    client.read_until("%end")
    box.kill_server()
    box.tmux("set", "-g", "@state", "waited", ";", "wait", "-S", "go")
    assert client.read_until("%end")[1:-1] == ["waited"]


@pytest.mark.parametrize("closes", ["before", "after"])
def test_a_slow_client_gets_all_of_its_last_pane_and_then_ends(box, closes):
    box.tmux("new", "-d", "-s", "other", "cat", ";", "set-hook", "-g", "session-closed", "wait -S closed")
    box.tmux("new", "-d", "-s", "own", "tmux wait start; seq 100000; tmux wait -S printed; tmux wait end")
    client = ControlClient(box, "attach", "-t", "own")
    box.tmux("wait", "-S", "start", ";", "wait", "printed")
    if closes == "after":
        box.kill_server()
    box.tmux("wait", "-S", "end", ";", "wait", "closed")
    if closes == "before":
        box.kill_server()

    lines = client.read_until("%exit")
    assert output_in(lines).split() == [*map(str, range(1, 100001))]
    assert (lines[-1], client.process.wait()) == ("%exit", 0)


def test_a_terminal_stays_in_control_mode(box):
    box.tmux("new", "-d", "-n", "a", "cat")
    ours, theirs = os.openpty()
    with open(ours, "r+b", 0) as terminal, open(theirs, "rb", 0):
        client = box.start("tmux", "-CC", "attach", stdin=theirs, stdout=theirs)
        text = b""
        while b"%session-changed" not in text:
            text += terminal.read(4096)
        box.kill_server()
        terminal.write(b"display -p '#{client_tty}' ; detach\r")
        while not text.endswith(b"\x1b\\"):
            text += terminal.read(4096)
        assert os.ttyname(theirs).encode() in text
    assert (text.count(b"\x1bP1000p"), text.count(b"%exit"), b"detach" in text, client.wait()) == (1, 1, False, 0)


def test_a_crash_in_a_line_leaves_no_change_untold_and_no_command_cut_short_in_silence(box):
    box.tmux("new", "-d", "-n", "a", "cat", ";", "copy-mode")
    client = ControlClient(box, "attach")
    client.ask("has-session")
    client.send("run 'tmux wait -S started; tmux wait never' ; rename-window too-early")
    box.tmux("wait", "started")
    box.kill_server()
    lines = client.read_until("%error")
    assert "%pane-mode-changed %0" in lines and "outcome is unknown" in lines[-2]

    # The pipe's command kills the server while the line's notifications still wait.
    kill = f"kill -9 {box.json('status')['server_pid']}"
    client.send(f"rename-window b ; pipe-pane '{kill}' ; {'set @x y ; ' * 300} has-session")
    lines = client.read_until("%window-renamed") + client.ask("has-session")
    assert [line for line in lines if line.startswith("%window-renamed")] == ["%window-renamed @0 b"]
