"""OSC 133 marks of other programs, such as a shell's own integration on another machine."""

from shimux_core.shells.marks import MarkScanner

FOREIGN = b"\x1b]133;A\a$ \x1b]133;B\a\x1b]133;C\a\n\x1b]133;D;0\a"


def test_a_pane_without_hooks_has_no_marks():
    assert MarkScanner("", 0).feed(FOREIGN) == []


def test_our_mark_is_found_among_them_wherever_the_output_is_cut():
    data = FOREIGN + b"\x1b]133;D;3;shimux=token.1\a" + FOREIGN
    for cut in range(len(data)):
        scanner = MarkScanner("token", 0)
        [mark] = scanner.feed(data[:cut]) + scanner.feed(data[cut:])
        assert (mark.kind, mark.status, mark.start) == ("D", 3, len(FOREIGN))
