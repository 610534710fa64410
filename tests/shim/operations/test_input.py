import hashlib

import pytest

from support.installed import installed
from support.panes import program, python, shell

RECORDER = """
    say({modes!r} + "ready\\r\\n")
    heard = b""
    while not heard.endswith(b"\\4"):
        heard += hear()
    open({path!r}, "wb").write(heard[:-1])
"""


@pytest.fixture(scope="module")
def box(shared_box):
    return shared_box


@pytest.fixture
def record(box, tmp_path):
    """Starts a raw-mode program. Returns its pane, and a function that gives all it has heard."""

    def start(modes=""):
        pane = python(box, RECORDER.format(modes=modes, path=str(tmp_path / "heard")), raw=True)
        pane.out("wait", "ready")

        def heard():
            pane.out("press", "C-d", "--wait-exit")
            return (tmp_path / "heard").read_bytes()

        return pane, heard

    return start


def test_words_and_keys(record):
    pane, heard = record()
    pane.out("send", "git", "add", "up", "Enter", ";", "ctrl+a", "M-x", "x")
    pane.out("send", "-l", "Enter", "C-c")
    pane.out("send", "-e", r"a\tb\\n\0\q\r")
    pane.out("send", "--stdin", "Tab", input="\udcff\r\n")
    assert heard() == b"git add up\r;\x01\x1bxx" + b"Enter C-c" + b"a\tb\\n\0\\q\r" + b"\xff\r\n\t"


def test_text_arrives_byte_for_byte(record):
    pane, heard = record()
    text = "-n 'a' \"b\" $(id) #{pane_id}\ttab\nline é\udcff;"
    pane.out("send", "--", text)
    pane.out("type", "--", text)
    assert heard() == text.encode(errors="surrogateescape") * 2


def test_input_follows_the_programs_modes(record):
    pane, heard = record("\x1b[?1h\x1b[?2004h")
    pane.out("press", "up", "PAGEDOWN", "q")
    pane.out("type", "a\nb", "--enter")
    assert heard() == b"\x1bOA\x1b[6~q\x1b[200~a\nb\x1b[201~\r"


def test_an_unknown_key_sends_nothing(record):
    pane, heard = record()
    done = pane.run("press", "a", "Entr")
    assert done.returncode == 2
    assert "Entr" in done.stderr
    assert heard() == b""


def test_enter_is_not_taken_for_part_of_a_paste(box):
    pane = python(
        box,
        """
        time.sleep(0.3)
        text = hear()
        soon = select.select([0], [], [], 0.12)[0]
        say("pasted" if soon or b"\\r" in text else "submitted" if hear() == b"\\r" else "odd")
        """,
        raw=True,
    )
    assert pane.out("type", "hello", "--enter", "--wait-exit") == "up\nsubmitted\n"


def test_escape_then_a_letter_is_not_alt(box):
    pane = python(box, "say(repr((hear(), bool(select.select([0], [], [], 0.1)[0]), hear())))", raw=True)
    assert pane.out("send", "Escape", "x", "--wait-exit") == "up\n(b'\\x1b', False, b'x')\n"


def test_a_megabyte_to_a_program_that_echoes_it(box):
    text = "".join(f"{n:09}\n" for n in range(100_000))
    pane = python(
        box,
        """
        import hashlib
        heard = b""
        while len(heard) < 1_000_000:
            data = hear(); heard += data; sys.stdout.buffer.write(data)
        print("sum", hashlib.sha1(heard).hexdigest())
        """,
        raw=True,
    )
    result = pane.json("send", "--stdin", "--wait-exit", input=text)
    assert (result["sent"], result["bytes_sent"]) == (True, 1_000_000)
    assert pane.out("read") == f"up\n{text}sum {hashlib.sha1(text.encode()).hexdigest()}\n"


def test_a_program_that_never_reads(box):
    pane = python(box, "time.sleep(100)", raw=True)
    result = pane.json("send", "--stdin", "--timeout", "300ms", input="x" * 256 * 1024)
    assert (result["sent"], result["outcome"], result["bytes_total"]) == (False, "timeout", 256 * 1024)
    assert 0 < result["bytes_sent"] < result["bytes_total"]
    assert pane.run("send", "x" * 100_000, "--timeout", "0").returncode == 124


def test_a_line_that_the_kernel_would_cut_is_refused(box):
    pane = program(box, "cat")
    assert pane.json("send", "x" * 5000, "Enter", "--timeout", "100ms")["error"]["code"] == "line_too_long"
    pane.out("send", "x" * 3000)
    assert pane.json("send", "x" * 2000, "Enter", "--timeout", "100ms")["error"]["code"] == "line_too_long"
    pane.out("press", "Enter", "--wait-for", "x" * 3000)
    assert pane.out("read") == ("x" * 3000 + "\n") * 2


def test_a_long_line_reaches_a_line_editor(box):
    pane = shell(box)
    assert pane.json("send", f"echo {'x' * 5000} | wc -c", "Enter", "--wait-for", "5001")["met"]
    assert pane.json("send", "cat", "Enter", "x" * 5000, "Enter")["error"]["code"] == "line_too_long"


def test_input_to_an_ended_program_fails(box):
    pane = program(box, "true", options=("--wait-exit",))
    assert pane.json("send", "x")["error"]["code"] == "exited"


def test_click_and_scroll(record):
    pane, heard = record("\x1b[?1000h\x1b[?1006h日本 [OK] twice twice\r\n")
    pane.out("click", "[OK]")
    assert pane.json("click", "twice")["error"]["code"] == "ambiguous"
    assert pane.json("click", "absent")["error"]["code"] == "no_match"
    pane.out("click", "t.ice", "--regex", "--first", "--button", "right")
    pane.out("scroll", "down", "2", "--at", "0,3")
    assert heard() == b"\x1b[<0;6;2M\x1b[<0;6;2m" + b"\x1b[<2;11;2M\x1b[<2;11;2m" + b"\x1b[<65;1;4M" * 2


def test_no_mouse_mode_no_events(record):
    pane, heard = record()
    assert pane.json("click", "ready")["error"]["code"] == "no_mouse"
    assert pane.json("scroll", "up")["error"]["code"] == "no_mouse"
    assert heard() == b""


def test_arrows_and_escape_in_vim(box):
    path = box.work / "arrows.txt"
    path.write_text("one\ntwo\n")
    pane = program(box, installed("vim"), "--clean", path, options=("--wait-for", "two"))
    pane.out("send", "Down", "A!", "Escape", "kx", ":wq", "Enter", "--wait-exit")
    assert path.read_text() == "on\ntwo!\n"
