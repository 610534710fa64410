import json

import pytest

from support.panes import program, python


@pytest.fixture(scope="module")
def box(shared_box):
    return shared_box


def numbers(first, last):
    return "".join(f"{n}\n" for n in range(first, last + 1))


def finished(box, *argv):
    return program(box, *argv, options=("--wait-exit",))


def test_readers_do_not_steal_from_each_other(box):
    pane = python(box, "hear(); say('more\\r\\n'); hear()", raw=True)
    assert pane.out("read") == "up\n"
    pane.out("send", "x", "--wait-for", "more\n")
    assert pane.out("read", "--reader", "other") == "up\nmore\n"
    assert pane.out("read", "--all") == "up\nmore\n"
    assert pane.out("read") == "more\n"
    assert pane.out("read") == pane.out("read", "--reader", "other") == ""


def test_marks_stay_where_they_were_put(box):
    pane = python(box, "[say(hear() + b'!\\r\\n') for _ in range(9)]", raw=True)
    pane.out("mark")
    pane.out("send", "a", "--wait-for", "!\n")
    pane.out("mark", "later")
    pane.out("send", "b", "--wait-for", "!\n")
    assert pane.out("read", "--since-mark") == pane.out("read", "--since-mark") == "a!\nb!\n"
    assert pane.out("read", "--since-mark", "later") == "b!\n"
    assert pane.json("read", "--since-mark", "absent")["error"]["code"] == "no_mark"


@pytest.mark.parametrize("limit", [["--limit", "700"], ["--max-bytes", "5000"]])
def test_paging_skips_nothing(box, limit):
    pane = finished(box, "seq", "3000")
    pages, cursor = [], 0
    while (page := pane.json("read", "--cursor", cursor, *limit))["text"]:
        pages.append(page["text"])
        cursor = page["next_cursor"]
    assert len(pages) > 3
    assert "".join(pages) == numbers(1, 3000)


def test_pages_cut_anywhere_add_up(box):
    pane = finished(box, "printf", r"é\033[31m日本\033]0;t\007x\n")
    pages = []
    while (page := pane.json("read", "--max-bytes", "3"))["text"] or page["more"]:
        pages.append(page["text"])
    assert "".join(pages) == "é日本x\n"


def test_output_beyond_the_journal_is_counted(box):
    pane = python(box, "[sys.stdout.write('x' * 1023 + '\\n') for _ in range(17 * 1024)]", raw=True)
    pane.out("wait", "--exit")
    page = pane.json("read", "--limit", "2")
    assert page["dropped_bytes"] == len("up\r\n") + 1024 * 1024
    assert page["text"] == ("x" * 1023 + "\n") * 2
    assert pane.json("read", "--limit", "1")["dropped_bytes"] == 0
    assert "dropped" in pane.run("read", "--all", "--limit", "1").stderr
    pane.out("kill")


def test_awkward_output_is_readable(box):
    output = r"1%%\r50%%\r100%%\nbad \377 byte\n❤️ 👨‍👩‍👧 after\n" + "w" * 300 + r"\n"
    pane = finished(box, "printf", output)
    assert pane.out("read") == "100%\nbad \ufffd byte\n❤️ 👨‍👩‍👧 after\n" + "w" * 300 + "\n"
    assert pane.out("read", "--all", "--raw").startswith("1%\r50%\r100%\r\nbad \udcff byte\r\n")


def test_a_line_read_unfinished_goes_on_or_comes_again(box):
    pane = python(box, r"say(b'a\xe6\x97'); hear(); say(b'\xa5 10%'); hear(); say('\rdone   \r\n'); hear()", raw=True)
    pane.out("wait", "a")
    assert pane.out("read") == "up\na"
    pane.out("send", "x", "--wait-for", "10%")
    assert pane.out("read") == "日 10%"
    pane.out("send", "x", "--wait-for", "\n")
    assert pane.out("read") == "\ndone\n"


def test_follow_goes_on_until_the_program_ends(box):
    pane = python(box, "hear(); say('more\\r\\n'); hear(); say('last')", raw=True)
    following = box.start("shimux", "read", pane.name, "--follow")
    assert following.stdout.readline() == "up\n"
    pane.out("send", "x")
    assert following.stdout.readline() == "more\n"
    pane.out("send", "x")
    assert (following.stdout.read(), following.wait()) == ("last", 0)


def test_follow_ends_at_its_limit_or_timeout(box):
    pane = python(box, "say('a\\nb\\n'); hear()")
    assert json.loads(pane.out("read", "--follow", "--limit", "1", "--json"))["text"] == "up\n"
    done = pane.run("read", "--follow", "--timeout", "200ms")
    assert (done.stdout, done.returncode) == ("a\nb\n", 124)


@pytest.mark.parametrize("options", [["--cursor", "99999"], ["--limit", "0"], ["--all", "--cursor", "0"]])
def test_bad_requests(box, options):
    assert finished(box, "true").run("read", *options).returncode == 2
