import json
import os

from support.panes import python, shell


def test_exec_and_wait_carry_on_and_type_once(box):
    os.mkfifo(box.work / "gate")
    pane = shell(box)
    pane.exec("true")
    pane.out("mark")
    running = pane.start("exec", "echo ran >>count; echo early; cat gate; echo DONE; (exit 4)")
    pane.out("wait", "early")
    waiting = pane.start("wait", "DONE")
    assert pane.times_out("DONE")
    box.kill_server()
    (box.work / "gate").write_text("late\n")
    result = json.load(running.stdout)
    assert (result["output"], result["exit_code"]) == ("early\nlate\nDONE\n", 4)
    assert json.load(waiting.stdout)["matched_line"] == "DONE"
    assert (box.work / "count").read_text() == "ran\n"
    box.kill_server()
    assert [record["exit_code"] for record in pane.json("commands")] == [0, 4]
    assert "early\nlate\n" in pane.out("read", "--since-mark")
    assert pane.exec("echo still") == ("still\n", 0)


def test_a_send_that_waits_is_not_sent_again(box):
    pane = python(box, "say(b'heard ' + hear() + b'\\r\\n'); say(b'then ' + hear()); hear()", raw=True)
    sending = pane.start("send", "once", "--wait-for", "then")
    pane.out("wait", "heard")
    box.kill_server()
    pane.out("send", "other")
    result = json.load(sending.stdout)
    assert (result["sent"], result["matched_line"]) == (True, "then other")


def test_follow_neither_repeats_nor_skips(box):
    pane = python(box, "hear(); say('more\\r\\n')", raw=True)
    following = box.start("shimux", "read", pane.name, "--follow")
    assert following.stdout.readline() == "up\n"
    box.kill_server()
    pane.out("send", "x")
    assert following.stdout.read() == "more\n"
