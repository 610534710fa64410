"""A long history is captured in slices, which must not show."""

COUNT = 3000
LINES = [f"{number} " + "x" * (number % 7 * 250) + "." for number in range(COUNT)]


def test_every_form_gives_each_line_once(box):
    (box.work / "lines").write_text("\n".join(LINES) + "\n")
    script = "printf '\\033[1m'; cat lines; tmux wait -S printed; exec sleep 99"
    box.tmux("start", ";", "set", "-g", "history-limit", "20000", ";", "new", "-d", "-s", "long", "-x", "400", script)
    box.tmux("wait", "printed")

    assert box.tmux("capture-pane", "-p", "-J", "-S", "-", "-t", "long").rstrip("\n").split("\n") == LINES
    styled = box.tmux("capture-pane", "-p", "-e", "-J", "-S", "-", "-t", "long")
    assert styled.rstrip("\n") == "\x1b[1m" + "\n".join(LINES)
    assert box.shimux("capture", "long", "--all", "--join").splitlines() == LINES
    assert box.shimux("capture", "long", "--all").replace("\n", "") == "".join(LINES)
    # Each of these answers is more than a slice of encoding.
    assert box.json("capture", "long", "--all", "--join")["text"].split("\n") == LINES
    assert box.json("api", "call", "read", '{"target": "long", "all": true}')["text"].splitlines() == LINES
    ansi = box.shimux("capture", "long", "--all", "--join", "--format", "ansi")
    assert ansi.splitlines() == [f"\x1b[0;1m{line}\x1b[0m" for line in LINES]
    html = box.shimux("capture", "long", "--all", "--join", "--format", "html")
    assert (html.count("<pre"), html.count("\n")) == (1, COUNT + 1)
