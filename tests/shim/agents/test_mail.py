"""Mail is read exactly once, and its sender is told the truth."""

import asyncio
import contextlib
import json
import os
import random
import select
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import shimux
from support.agents import env_in, eventually, spawn
from support.family import server_of
from support.panes import program


def bodies(messages):
    return [message["body"] for message in messages]


def pair(box):
    name = program(box, "cat").name
    return name, env_in(box, name)


def test_buffered_then_read_once_in_order(box):
    name, inside = pair(box)
    texts = ["one", "- two\nlines\x1b[2J $(x) é"]
    assert [box.json("agent", "send", name, text)["status"] for text in texts] == ["buffered"] * 2
    box.kill_server()
    assert bodies(box.json("agent", "inbox", "--peek", env=inside)) == texts
    assert box.json("agent", "inbox") == []
    assert bodies(box.json("agent", "inbox", "--limit", "1", env=inside)) == ["one"]
    assert box.shimux("agent", "wait", env=inside) == "outside: - two\n  lines\\x1b[2J $(x) é\n"
    box.kill_server()
    assert box.json("agent", "inbox", env=inside) == []
    assert box.run("shimux", "agent", "wait", "--timeout", "50ms", env=inside).returncode == 124
    assert bodies(box.json("agent", "inbox", "--all", env=inside)) == texts
    assert box.shimux("capture", name).strip() == ""


def test_a_waiter_makes_it_delivered(box):
    name, inside = pair(box)

    def delivered():
        waiter = box.start("shimux", "--json", "agent", "wait", env=inside)
        box.run("shimux", "agent", "wait", "--timeout", "300ms")
        sent = box.json("agent", "send", name, "hi")
        assert [message["id"] for message in json.load(waiter.stdout)["messages"]] == [sent["id"]]
        assert waiter.wait() == 0
        return sent["status"] == "delivered"

    eventually(delivered)


def test_refusals(inside):
    name, _ = pair(inside)
    ended = program(inside, "true", options=["--wait-exit"]).name
    client = shimux.Client()
    for peer, text, code in [
        ("nobody", "hi", "not_found"),
        ("parent", "hi", "not_found"),
        (name, " \n", "usage"),
        (name, "é" * 40_000, "limit"),
        (ended, "hi", "exited"),
    ]:
        assert inside.json("agent", "send", peer, text)["error"]["code"] == code
    for _ in range(16):
        client.agent_send(peer="outside", text="x" * 65536)
    with pytest.raises(shimux.ShimuxError, match="is full"):
        client.agent_send(peer="outside", text="x")
    assert len(client.agent_inbox()) == 16
    assert client.agent_send(peer="outside", text="x").status == "buffered"


@pytest.mark.parametrize("server_too", [False, True])
def test_a_reader_that_dies_before_it_has_printed_consumes_nothing(box, server_too):
    name, inside = pair(box)
    for letter in "abc":
        box.shimux("agent", "send", name, letter * 60_000)
    # More than its pipe holds.
    reader = box.start("shimux", "agent", "inbox", env=inside)
    select.select([reader.stdout], [], [])
    assert box.json("agent", "inbox", env=inside) == []
    if server_too:
        box.kill_server()
    reader.kill()
    assert [body[0] for body in bodies(box.json("agent", "wait", env=inside)["messages"])] == ["a", "b", "c"]


def test_a_reader_that_outlives_the_server_prints_once(box):
    name, inside = pair(box)
    for letter in "abc":
        box.shimux("agent", "send", name, letter * 60_000)
    reader = box.start("shimux", "agent", "inbox", env=inside)
    select.select([reader.stdout], [], [])
    box.kill_server()
    assert box.json("agent", "inbox", env=inside) == []
    assert (len(reader.stdout.readlines()), reader.wait()) == (3, 0)
    assert box.json("agent", "inbox", "--peek", env=inside) == []


def test_a_closed_pipe_or_a_cancelled_wait_consumes_nothing(inside):
    pair(inside)

    async def give_up():
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(shimux.AsyncClient().agent_wait(), 0.2)

    asyncio.run(give_up())
    inside.shimux("agent", "send", "outside", "kept")
    read_end, write_end = os.pipe()
    os.close(read_end)
    assert inside.start("shimux", "agent", "inbox", stdout=write_end).wait() != 0
    os.close(write_end)
    assert bodies(inside.json("agent", "wait")["messages"]) == ["kept"]


def test_exactly_once_while_the_server_is_killed_at_random(inside):
    pair(inside)
    keeper, chance, over = psutil.Process(inside.json("status")["keeper_pid"]), random.Random(1), threading.Event()
    client = shimux.Client()

    def send(way):
        count = 0
        while not over.is_set():
            text = f"{way} {count}"
            client.agent_send(peer="outside", text=text) if way == "library" else inside.shimux(
                "agent", "send", "outside", text
            )
            count += 1
        return [f"{way} {number}" for number in range(count)]

    def read(way):
        got = []
        while not over.is_set():
            if way == "library":
                got += [message.body for message in client.agent_wait(timeout=0.2, limit=3).messages]
            else:
                result = inside.json("agent", "wait", "--timeout", "200ms")
                assert "error" not in result, result
                got += bodies(result["messages"])
        return got

    with ThreadPoolExecutor() as pool:
        senders, readers = ([pool.submit(job, way) for way in ("library", "command")] for job in (send, read))
        try:
            for _ in range(6):
                inside.shimux("agent", "stats")
                over.wait(chance.uniform(0.05, 0.3))
                (server := server_of(keeper)).kill()
                with contextlib.suppress(psutil.NoSuchProcess):
                    server.wait(30)
        finally:
            over.set()
    sent, got = ([text for job in jobs for text in job.result()] for jobs in (senders, readers))
    assert sorted(got + bodies(inside.json("agent", "inbox"))) == sorted(sent) != []
    assert "Traceback" not in inside.shimux("server", "log")


def test_waiting_for_one_peer_ends_when_it_cannot_write(box):
    asker, other = spawn(box, "asker"), spawn(box, "other")
    box.shimux("agent", "send", "parent", "from other", env=other.env)
    waiter = box.start("shimux", "--json", "agent", "wait", "--from", "asker")
    asker.tell("ask")
    assert (json.load(waiter.stdout)["outcome"], waiter.wait()) == ("needs_input", 3)
    assert "asker needs input" in box.json("agent", "wait", "--from", "bg", "--timeout", "0")["message"]
    asker.out("press", "n", "--wait-for", "finished")
    waiter = box.start("shimux", "--json", "agent", "wait", "--from", "asker")
    asker.out("press", "ctrl+d")
    assert (json.load(waiter.stdout)["outcome"], waiter.wait()) == ("exited", 3)


def test_mail_outlives_its_sender_and_the_last_session(box):
    box.shimux("agent", "send", "parent", "my result", env=spawn(box, "only").env)
    box.shimux("kill", "only")
    box.kill_server()
    assert box.shimux("agent", "wait", "--from", "only") == "only: my result\n"
    eventually(lambda: box.run("shimux", "ping").returncode)
