from shimux_core.shells.marks import MarkScanner

OUTPUT = (
    b"\x1b[1mx\x1b]133;C;shimux=ab.4;cwd=/a%3Bb;line=caf%C3%A9\x07out"
    b"\x1b]133;D;9;shimux=other.4\x07\x1b]133;D;0\x07\x1b]133;cut short\x1b]133;D;3;shimux=ab.4\x07"
    b"\x1b]133;S;shimux=ab.5;at=prompt\x07"
)


def test_only_this_shells_marks_are_found():
    start, end, prompt = MarkScanner("ab", 100).feed(OUTPUT)
    assert (start.kind, start.text("cwd"), start.text("line")) == ("C", "/a;b", "café")
    assert OUTPUT[start.end - 100 :].startswith(b"out")
    assert (end.kind, end.status, end.serial) == ("D", 3, 4)
    assert (prompt.kind, prompt.status, prompt.end) == ("prompt", None, 100 + len(OUTPUT))


def test_a_byte_at_a_time():
    scanner = MarkScanner("ab", 100)
    marks = [mark for byte in OUTPUT for mark in scanner.feed(bytes([byte]))]
    assert marks == MarkScanner("ab", 100).feed(OUTPUT)
