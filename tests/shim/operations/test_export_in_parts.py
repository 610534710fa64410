"""`export` fetches a long recording in parts."""

import json


def test_the_parts_add_up_to_the_output(box):
    program = "for part in 1 2 3; do seq 200000; sleep 0.05; done; echo END; exec cat"
    box.shimux("run", "-d", "-n", "long", "--wait-for", "END", "--", "sh", "-c", program)
    _, *events = map(json.loads, box.shimux("export", "long").splitlines())
    numbers = "".join(f"{number}\r\n" for number in range(1, 200001))
    assert "".join(text for _, kind, text in events if kind == "o").rstrip() == 3 * numbers + "END"
