"""`expect`, locators and cells, on real programs."""

import asyncio
import re

import pytest

import shimux
from shimux import expect

STYLED = r"\033]2;the title\007\033[1;31mFAIL\033[m a \033[48;2;1;2;3;38;5;208m漢é\033[m ok\nok \033[?25l"
MOUSE = r"stty raw -echo; printf '\033[?%sh\033[?1006hfrom here to there\r\n'; cat -v"


@pytest.fixture
def client(inside):
    with shimux.Client() as client:
        yield client


def printing(client, text, **options):
    return client.launch(["sh", "-c", f"printf '{text}'; exec cat"], **options)


def test_assertions_hold_for_what_shows_and_name_what_does_not(client):
    t = printing(client, STYLED, cols=20, rows=4)
    expect(t).to_have_cursor(3, 1, visible=False)
    expect(t).to_have_title("the title")
    expect(t.locate("FAIL")).to_have_style(bold=True, fg="red", bg="default", italic=False)
    expect(t.locate("FAIL")).to_have_style(fg=1)
    expect(t.locate("漢é")).to_have_style(fg=208, bg="#010203")
    expect(t.locate("ok")).to_have_count(2)
    expect(t.locate(row=-3)).to_have_text("ok")
    expect(t.locate(region=(5, 0, 5, 1))).to_have_text(re.compile("a .."))
    expect(t.locate("missing")).not_to_be_visible()
    assert [(cell.x, cell.width) for cell in t.locate("漢é ok").cells()][:3] == [(7, 2), (9, 1), (10, 1)]
    assert t.locate("ok").nth(-1).cells()[0].y == 1
    wrong = {
        "'F' at 0,0 is bold fg=red": lambda: expect(t.locate("FAIL")).to_have_style(fg="green", timeout=0),
        "shows 2 times, at 11,0 0,1": lambda: expect(t.locate("ok")).to_have_text("ok", timeout=0),
        "still has 'FAIL'": lambda: expect(t).not_to_contain("FAIL", timeout=0),
        "row 1 lacks 'FAIL'": lambda: expect(t.locate(row=1)).to_contain("FAIL", timeout=0),
        "the title is 'the title'": lambda: expect(t).to_have_title("the", timeout=0),
        "the cursor has": lambda: expect(t).to_have_cursor(0, timeout=0),
        "expected exit status 0": lambda: expect(t).to_exit(timeout=0),
    }
    for message, assertion in wrong.items():
        with pytest.raises(AssertionError, match=re.escape(message)) as caught:
            assertion()
        assert "FAIL a 漢é ok" in str(caught.value)


def test_an_assertion_waits_for_a_change_and_gives_up_when_the_program_ends(client):
    t = client.launch(["sh", "-c", r"echo busy; read _; printf '\033[H\033[Jdone'; read _; exit 3"])
    expect(t).to_contain("busy")
    t.press("enter")
    expect(t).not_to_contain("busy")
    t.press("enter")
    with pytest.raises(AssertionError, match="ended with status 3"):
        expect(t).to_contain("never", timeout=1000)
    expect(t).to_exit(3)


def test_text_is_found_across_a_wrap(client):
    t = printing(client, "0123456 wrapped", cols=10, rows=3)
    assert [(cell.x, cell.y) for cell in t.locate("wrapped").cells()][1:3] == [(9, 0), (0, 1)]


def test_locators_click_hover_and_drag(client):
    t = client.launch(["sh", "-c", MOUSE % 1003], cols=200, rows=5)
    t.locate("from").hover()
    t.locate("there").click(button="right")
    t.locate(" to ").drag_to((13, 1))
    reports = ["35;3;1M", "2;16;1M", "2;16;1m", "0;12;1M", "32;13;1M", "32;14;2M", "0;14;2m"]
    expect(t).to_contain("".join(f"^[[<{report}" for report in reports))


def test_motion_is_refused_if_the_program_only_takes_clicks(client):
    t = client.launch(["sh", "-c", MOUSE % 1000])
    for act in (t.locate("from").hover, lambda: t.locate("from").drag_to(t.locate("there"))):
        with pytest.raises(shimux.ShimuxError, match="mouse motion"):
            act()


def test_a_snapshot_saved_by_another_editor_still_matches(client, inside):
    path = inside.work / "é snapshot.txt"
    path.write_bytes("\ufeffé <masked> ms  \r\n\r\n".encode())
    expect(printing(client, "é 1234 ms")).to_match_snapshot(path, mask=[re.compile(r"\d+")])


def test_a_mask_that_is_one_string_hides_only_that_text(client, inside):
    path = inside.work / "snapshot.txt"
    path.write_text("<masked> and b\n")
    expect(printing(client, "ab and b")).to_match_snapshot(path, mask="ab")


def test_a_variable_can_be_unset(client):
    t = client.launch(["sh", "-c", 'echo "[${LANG-unset}]"; exec cat'], env={"LANG": None})
    expect(t).to_contain("[unset]")


def test_the_kit_under_asyncio(inside):
    async def main():
        async with shimux.AsyncClient() as client, await client.launch(["sh", "-c", "echo hello; exec cat"]) as t:
            await expect(t.locate("hello")).to_be_visible()
            return await t.locate(row=0).text()

    assert asyncio.run(main()) == "hello"


def test_cells_as_json(inside):
    inside.shimux("run", "-n", "a", "--size", "5x2", "--wait-exit", "--", "printf", r"\033[4;92mx")
    screen = inside.json("cells", "a")
    cell = {"x": 0, "y": 0, "text": "x", "width": 1, "fg": "bright-green", "bg": None, "link": None}
    assert screen["rows"][0]["cells"] == [cell | {"attrs": ["underline"]}]
    assert (len(screen["rows"]), screen["exit_code"]) == (2, 0)
