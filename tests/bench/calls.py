"""What one call costs, as a whole process."""

import sys

from bench.contenders import add_panes, servers_of, timer
from bench.figures import Figure
from support.family import until, wait_gone

# The kind of listing that libtmux asks for.
_BY_PREFIX = {
    "": "alternate_saved_x alternate_saved_y history_bytes history_limit history_size insert_flag keypad_cursor_flag "
    "keypad_flag last_window_index next_session_id origin_flag pid scroll_region_lower scroll_region_upper "
    "socket_path start_time uid user version wrap_flag active_window_index",
    "cursor_": "character flag x y",
    "mouse_": "all_flag any_flag button_flag sgr_flag standard_flag",
    "pane_": "active at_bottom at_left at_right at_top bg bottom current_command current_path dead dead_signal "
    "dead_status dead_time fg format height id in_mode index input_off last left marked marked_set mode path pid pipe "
    "right search_string start_command start_path synchronized tabs title top tty width",
    "session_": "activity alerts attached attached_list created format group group_attached group_list group_size "
    "grouped id last_attached many_attached marked name path stack windows",
    "window_": "active active_clients active_clients_list active_sessions active_sessions_list activity activity_flag "
    "bell_flag bigger cell_height cell_width end_flag flags format height id index last_flag layout linked "
    "linked_sessions linked_sessions_list marked_flag name offset_x panes raw_flags silence_flag stack_index "
    "start_flag visible_layout width zoomed_flag",
}
VARIABLES = [prefix + name for prefix, names in _BY_PREFIX.items() for name in names.split()]
assert len(VARIABLES) == 120

PLAIN_CALLS = {
    "has-session": ("has-session", "-t", "work"),
    "send-keys": ("send-keys", "-t", "work", "x", "Enter"),
    "capture-pane -p": ("capture-pane", "-p", "-t", "work"),
}


def start_working(boxes, lines=100):
    """A session named `work` that has printed so many lines and then reads."""
    program = f"seq -f 'line %g of some ordinary output, as a build or a test run prints it' {lines}; echo end; cat"
    for box in boxes:
        box.tmux("set", "-g", "history-limit", max(lines, 2000), ";", "new-session", "-d", "-s", "work", program)
        until(lambda box=box: "end\n" in box.tmux("capture-pane", "-p", "-t", "work"))


def plain_calls(bench, boxes, suffix="", **target):
    start_working(boxes)
    for work, argv in PLAIN_CALLS.items():
        yield Figure(work + suffix, *bench.commands(boxes, "tmux", *argv), **target)


def calls(bench):
    """has-session, send-keys and capture-pane"""
    yield from plain_calls(bench, bench.pair(), max_ratio=1.0)


def history(bench):
    """capture-pane over 2,000 and 50,000 lines"""
    argv = ("capture-pane", "-p", "-J", "-S", "-", "-t", "work")
    for lines, rounds in ((2000, 100), (50_000, 20)):
        boxes = bench.pair()
        start_working(boxes, lines)
        assert boxes[0].tmux(*argv) == boxes[1].tmux(*argv)
        times = bench.commands(boxes, "tmux", *argv, rounds=rounds)
        yield Figure(f"capture-pane -p -J -S - over {lines:,} lines", *times, max_ratio=1.0)


def listing(bench):
    """list-panes -a over 10 panes with 120 variables"""
    argv = ("list-panes", "-a", "-F", "␞".join(f"#{{{name}}}" for name in VARIABLES))
    split = ("split-window", "cat", "-", ";", "select-layout", "tiled", ";")
    for where, sessions, splits in (("ten sessions", 10, 0), ("one window", 1, 9)):
        boxes = bench.pair()
        for box in boxes:
            add_panes(box, sessions, "cat", "-")
            assert box.tmux("-u", *split * splits, *argv).count("␞") == 1190
        times = bench.commands(boxes, "tmux", *argv)
        yield Figure(f"list-panes -a, 120 variables, 10 panes in {where}", *times, max_ratio=1.0)


def sessions(bench):
    """new-session plus kill-session on a running server"""

    def cycle(box):
        make, kill = timer(box, "tmux", "new-session", "-d", "-s", "s"), timer(box, "tmux", "kill-session", "-t", "=s")
        return lambda: make() + kill()

    boxes = bench.pair()
    start_working(boxes)
    yield Figure("new-session plus kill-session", *bench.medians(list(map(cycle, boxes)), 100), max_ratio=2.0)


def cold(bench):
    """the first new-session, with no server running"""

    def first_session(box):
        def measure():
            elapsed = timer(box, "tmux", "new-session", "-d")()
            processes = servers_of(box)
            box.tmux("kill-server")
            wait_gone(*processes)
            return elapsed

        return measure

    times = bench.medians(list(map(first_session, bench.pair())), 50)
    yield Figure("first new-session, no server running", *times, max_ratio=8)


def busy(bench):
    """has-session while another pane runs `yes`"""

    def beside_yes(box):
        """Only the server being measured has a `yes`, or each would be timed under the other's load."""
        call = timer(box, "tmux", "has-session", "-t", "work")

        def measure():
            box.tmux("new-session", "-d", "-s", "noise", "yes")
            until(lambda: box.tmux("capture-pane", "-p", "-t", "noise").startswith("y\n"))
            [elapsed] = bench.medians([call], 60)
            box.tmux("kill-session", "-t", "noise")
            return elapsed

        return measure

    boxes = bench.pair()
    start_working(boxes)
    yield Figure("has-session beside `yes`", *bench.medians(list(map(beside_yes, boxes)), 7), max_ratio=3.0)


def many_panes(bench):
    """one pane among 1,000, and the listing of them all"""
    few, some, many = boxes = bench.ours(), bench.ours(), bench.ours()
    start_working(boxes)
    for box, count in ((few, 10), (some, 100), (many, 1000)):
        add_panes(box, count - 1, "cat", "-")
    for work, argv in PLAIN_CALLS.items():
        times = bench.commands((many, few), "tmux", *argv)
        yield Figure(f"{work} among 1,000 panes", *times, max_ratio=1.5, against="ours among 10")
    times = bench.commands((many, some), "tmux", "list-panes", "-a", rounds=30)
    yield Figure("list-panes -a over 1,000 panes", *times, max_ratio=12, against="ours over 100")


def python_entry(bench):
    """the calls without the launcher, and against a bare interpreter"""
    ours, theirs = bench.pair(python_entry=True)
    yield from plain_calls(bench, (ours, theirs), ", without the launcher")
    bare = timer(ours, sys.executable, "-c", "pass")
    for argv in (("tmux", *PLAIN_CALLS["has-session"]), ("shimux", "capture", "work")):
        times = bench.medians([timer(ours, *argv), bare], 200)
        yield Figure(f"{' '.join(argv[:2])}, without the launcher", *times, max_ratio=1.5, against="python -c pass")


ROWS = [calls, history, listing, sessions, cold, busy, many_panes, python_entry]
