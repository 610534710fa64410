"""The compiled engine and the portable one, which is written in Python, make the same of random output."""

import os
import random

import pytest

from shimux_core.screen import is_installed, make_screen
from shimux_core.screen.protocol import Answers, Passthrough, Query, Reply, Rules, Title
from shimux_core.screen.widths import unmarked
from support.random_screens import Resize, random_script

pytestmark = pytest.mark.skipif(not is_installed("compiled"), reason="the compiled engine is not built")
COUNT = int(os.environ.get("SHIMUX_SCREENS", "40"))
REQUESTS = [
    "[6n",
    "[c",
    "[>c",
    "[>q",
    "[5n",
    "[?996n",
    "[14t",
    "[18t",
    "[22t",
    "[23t",
    "[?1$p",
    "[?1049$p",
    "[4$p",
    "[?1;1004;2004h",
    "[?1;2026l",
    "[?1002h",
    "[?1000l",
    "[34l",
    "[34h",
    "=",
    ">",
    "[>4;2m",
    "[>4n",
    "[>5u",
    "[<u",
    "[=3;2u",
    "[?u",
    "P$qm\x07\x1b\\",
    "kname\x1b\\",
    "_title\x1b\\",
    "Ptmux;a\x1b\x1bb\x1b\\",
    "c",
    "]0;one\x07",
    "]2;two\x1b\\",
    "]7;file:///a\x07",
    "]9;hi\x07",
    "]9;4;1\x07",
    "]777;notify;a;b\x07",
    "]52;c;aGk=\x07",
    "]52;c;?\x07",
    "]104\x07",
    "]104;1;2\x07",
    "]110\x07",
    "]112\x07",
    "]4;1;?\x07",
    "]4;2;?;200;?\x1b\\",
    "]10;?;?;?\x07",
    "]11;?\x07",
    "]4;1;COLOR\x07",
    "]4;2;COLOR;999;red\x07",
    "]10;COLOR;COLOR\x07",
    "]12;COLOR\x07",
]
COLORS = [
    "red",
    "Dark Slate Gray",
    "grey50",
    "no such",
    "#123",
    "#12345",
    "#A1b2C3",
    "#111222333",
    "#111122223333",
    "rgb:f/80/1234",
    "rgb:1/2",
    "rgb:/1/2",
    "rgbi:1/0/.5",
    "rgbi:2/0/0",
    "cmy:0/1/0.25",
    "cmyk:0/1/0.5/0.5",
    "1,2,300",
    "1,2",
    "",
]


def seen(screen):
    lines = [(row.text.rstrip(" "), row.wrapped) for row in screen.styled_rows(-9999)]
    return (
        lines,
        [*map(unmarked, screen.sgr_rows())],
        screen.cursor,
        screen.modes,
        screen.scroll_region,
        screen.tab_stops,
    )


def first_difference(script):
    screens = [make_screen(*script.size, script.history_limit, engine) for engine in ("compiled", "pyte")]
    for step in script.joined():
        for screen in screens:
            screen.resize(*step) if isinstance(step, Resize) else screen.feed(step.encode())
        ours, twins = map(seen, screens)
        if ours != twins:
            return ours, twins
    return None


def test_random_screens():
    for seed in range(COUNT):
        script = random_script(seed, copying=False)
        assert first_difference(script) is None, script


def answered(screen, output):
    events = screen.feed(output)
    others = [(type(event), event) for event in events if not isinstance(event, Reply)]
    replies = b"".join(event.data for event in events if isinstance(event, Reply))
    return replies, others, screen.modes, screen.colors, screen.title, screen.working_directory


def test_random_requests():
    chance = random.Random(0)
    ours, twin = (make_screen(20, 5, 0, engine) for engine in ("compiled", "pyte"))
    for _ in range(20 * COUNT):
        output = "".join(f"\x1b{request}" for request in chance.sample(REQUESTS, 4))
        output = output.replace("COLOR", chance.choice(COLORS)).encode()
        assert answered(ours, output) == answered(twin, output), output


def titles_after(screen, output):
    shown = [event.text for event in screen.feed(output) if isinstance(event, Title)]
    drained = screen.copy()
    return shown[-1:], screen.title, [drained.feed(b"\x1b[23t") for _ in range(11)]


def test_floods_on_the_title_stack():
    chance = random.Random(0)
    sequences = ["[22t", "[23t", "]2;one\a", "]0;a;é\a", "_two\x1b\\", "]2;\a", "]2\a", "c"]
    for _ in range(2 * COUNT):
        ours, twin = (make_screen(2, 2, 0, engine) for engine in ("compiled", "pyte"))
        rules = Rules(kitty_keyboard=True, as_tmux=chance.random() < 0.3)
        for screen in (ours, twin):
            screen.set_rules(rules)
        for _ in range(4):
            for screen in (ours, twin) if chance.random() < 0.2 else ():
                screen.give_title("given")
            weights = [chance.randint(1, 30), chance.randint(1, 30), *(chance.randint(0, 1) for _ in sequences[2:])]
            output = "".join(
                f"\x1b{one}" for one in chance.choices(sequences, weights, k=chance.randint(5, 50))
            ).encode()
            assert titles_after(ours, output) == titles_after(twin, output), output


def test_a_title_that_comes_back_is_not_the_programs_own():
    screen = make_screen(2, 2, 0)
    screen.give_title("given")
    assert titles_after(screen, b"\x1b[22t\x1b]2;own\a\x1b[23t")[:2] == (["given"], None)


def spelled_out(events):
    """The replies byte by byte with the queries among them, and what is passed through."""
    answers = []
    for event in events:
        parts = [event.queries.get(part, part) for part in event.parts] if isinstance(event, Answers) else [event]
        for part in parts:
            if isinstance(part, Query):
                answers.append(part)
            elif isinstance(part, Reply | bytes):
                answers += getattr(part, "data", part)
    return answers, b"".join(event.data for event in events if isinstance(event, Passthrough))


@pytest.mark.parametrize("as_tmux", [False, True])
def test_any_mixed_flood_is_a_few_events_with_every_answer_in_order(as_tmux):
    chance = random.Random(0)
    for _ in range(COUNT):
        whole, piecewise = screens = [make_screen(20, 5, 0, "compiled") for _ in range(2)]
        for screen in screens:
            screen.set_rules(Rules(as_tmux=as_tmux))
        chosen = [*chance.sample(REQUESTS, 4), chance.choice(["]52;c;?\x07", "]11;?\x1b\\", "Ptmux;a\x1b\\"])]
        flood = [f"\x1b{one}".replace("COLOR", "red").encode() for one in chance.choices(chosen, k=500)]
        events = whole.feed(b"".join(flood))
        assert len(events) < 150, chosen
        assert spelled_out(events) == spelled_out([event for one in flood for event in piecewise.feed(one)]), chosen
