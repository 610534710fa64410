"""`capture`, `screenshot` and `export`, through the executable."""

import base64
import json
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

OUTPUT = "1\n2\n3\n" + "x" * 25 + "\n\x1b[1mbold\x1b[m \x1b[91mred\x1b[m \x1b[1;31mboth\x1b[m\n$ \x1b[2mhint\x1b[m"


def show(box, name, output, size="20x5"):
    (box.work / name).write_bytes(output.encode(errors="surrogateescape"))
    box.shimux("run", "-n", name, "--size", size, "--wait-exit", "--", "cat", name)


@pytest.fixture(scope="module")
def shown(shared_box):
    show(shared_box, "s", OUTPUT)
    return shared_box


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("", f"3\n{'x' * 20}\nxxxxx\nbold red both\n$ hint\n"),
        ("-n 1", "$ hint\n"),
        ("-n 6 --join", f"2\n3\n{'x' * 25}\nbold red both\n$ hint\n"),
        ("--all --join --no-dim", f"1\n2\n3\n{'x' * 25}\nbold red both\n$\n"),
        ("-n 2 --only bold", "bold     both\n"),
        ("-n 2 --only fg=red", "     red both\n"),
        ("-n 2 --only fg=bright-red --only dim", "     red\n  hint\n"),
        ("-n 2 --only bold,fg=1", "         both\n"),
        ("--only underline", ""),
        ("-n 1 --format ansi", "$ \x1b[0;2mhint\x1b[0m\n"),
        ("-n 1 --format raw", "$ \x1b[2mhint\x1b[m"),
        ("--all --format raw", OUTPUT.replace("\n", "\r\n")),
        ("-n 99999999999999999999 --format raw", OUTPUT.replace("\n", "\r\n")),
    ],
)
def test_capture(shown, options, text):
    assert shown.shimux("capture", "s", *options.split()) == text


def test_capture_as_json(shown):
    assert shown.json("capture", "s", "-n", "1", "--no-dim") == {
        "text": "$",
        "cursor": {"x": 6, "y": 4, "visible": True},
        "alt_screen": False,
        "history_lines": 2,
        "dim_omitted_rows": 1,
        "cols": 20,
        "rows": 5,
    }


def test_a_long_history_as_html(shown):
    show(shown, "long", "".join(f"\x1b[32m<{number}>\x1b[m\n" for number in range(2000)))
    root = ElementTree.fromstring(shown.shimux("capture", "long", "--all", "--format", "html"))
    assert [span.text for span in root] == [f"<{number}>" for number in range(2000)]


def test_awkward_output_is_readable_and_nothing_after_it_is_lost(shown):
    show(shown, "awkward", "10%\r100%\n\udcff|❤️|👩‍💻|end\n\n\n")
    assert shown.shimux("capture", "awkward") == "100%\n\ufffd|❤️|👩‍💻|end\n"
    assert shown.shimux("capture", "awkward", "-n", "1") == "\ufffd|❤️|👩‍💻|end\n"
    assert "\udcff" in shown.shimux("capture", "awkward", "--format", "raw")


def test_queries_are_answered_with_nobody_attached(shown):
    script = (
        "import os, tty; tty.setraw(0); os.write(1, b'ab\\x1b[6n\\x1b]11;?\\x07\\x1b[?2004$p\\x1b[c'); got = b''\n"
        "while not got.endswith(b'2c'): got += os.read(0, 99)\n"
        "print(got.replace(b'\\x1b', b'^').replace(b'\\x07', b'!').decode())"
    )
    shown.shimux("run", "-n", "asks", "--wait-exit", "--", sys.executable, "-c", script)
    assert shown.shimux("capture", "asks") == "ab^[1;3R^]11;rgb:1717/1919/1e1e!^[?2004;2$y^[?1;2c\n"


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ("capture s -n 0", "1 or more"),
        ("capture s -n 1 --all", "either"),
        ("capture s --only shiny", "'shiny' is not a style"),
        ("capture s --only fg=#12345z", "not a colour"),
        ("capture s --format raw --no-dim", "raw output"),
        ("screenshot s -o a.jpg", "neither .png nor .svg"),
        ("screenshot s -o a.png --scale 0", "1 to 4"),
    ],
)
def test_bad_usage(shown, argv, cause):
    done = shown.run("shimux", *argv.split())
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_screenshots(shown):
    result = shown.json("screenshot", "s", "-o", "a b.png", "--scale", "2")
    assert Image.open(result["path"]).size == (result["width"], result["height"]) == (408, 238)
    assert shown.shimux("screenshot", "s", "-o", "é.SVG") == f"{shown.work}/é.SVG\n"
    assert "both" in [text.text for text in ElementTree.parse(shown.work / "é.SVG").findall("{*}text")]
    assert base64.b64decode(shown.json("screenshot", "s")["data"]).startswith(b"\x89PNG")


def test_a_failed_screenshot_names_the_cause_and_leaves_the_file(shown):
    (shown.work / "kept.png").write_text("kept")
    assert shown.json("screenshot", "nowhere", "-o", "kept.png")["error"]["code"] == "not_found"
    assert (shown.work / "kept.png").read_text() == "kept"
    assert "No such file or directory" in shown.json("screenshot", "s", "-o", "no/a.png")["error"]["message"]


def test_export(shown):
    assert shown.json("export", "s", "-o", "s.cast")["dropped_bytes"] == 0
    header, *events = map(json.loads, (shown.work / "s.cast").read_text().splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 20, 5)
    assert "".join(text for _, kind, text in events if kind == "o") == OUTPUT.replace("\n", "\r\n")
    assert shown.shimux("export", "s") == (shown.work / "s.cast").read_text()
