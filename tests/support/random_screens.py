"""Random output with resizes and copy-mode motions in between, and what a server makes of it."""

import os
import random
import select
import tty
from itertools import count, groupby
from typing import NamedTuple

TEXT = ["a", "word", "two words", "one, (two) three", "0123456789", "abcdefghijklmnopqrstuvwxyz", " ", "   "]
REPEATS = ["x\x1b[{x}b", "─\x1b[{x}b", "日\x1b[{y}b"]
UNICODE = ["é", "жук", "日", "日本語", "e\u0301", "\u0301", "😀", "👍🏽", "👩\u200d💻", "─┼─", "\u200b", "한글"]
CONTROLS = ["\r\n"] * 6 + ["\t"] * 3 + ["\r", "\n", "\b"]
STYLES = "m 0m 1m 2;3m 4m 4:3m 7m 9;53m 22m 24m 31m 92m 39m 44m 103m 49m 38;5;1m 48;5;200m 38;2;1;2;3m 58:5:9m 59m"
ERASING = "K K 1K 2K J 1J 2J 3J X {x}X P {x}P @ {x}@ L {y}L M {y}M"
MOVING = "H {y};{x}H {y};{x}H {x}G {y}d A {y}A B {y}B C {x}C D {x}D E F Z s u S {y}S T {y}T"
MODES = "r {y};{z}r {y};{z}r ?1049h ?1049l ?1049l ?47h ?47l ?6h ?6l ?7l ?7h ?7h 4h 4l 4l g 3g"
ESCAPES = "7 8 D E M M H c (0 (B (B ]133;A\a ]8;;http://a\a ]8;id=n;http://b\x1b\\ ]8;;\a ]8;;\a"
KINDS = [
    TEXT,
    UNICODE + REPEATS,
    CONTROLS,
    *([f"\x1b[{body}" for body in bodies.split()] for bodies in (STYLES, ERASING, MOVING, MODES)),
    [f"\x1b{body}" for body in ESCAPES.split(" ")],
]
WEIGHTS = [8, 3, 6, 2, 2, 2, 1, 1]
MOTIONS = [
    "cursor-up",
    "cursor-up",
    "cursor-down",
    "cursor-left",
    "cursor-right",
    "start-of-line",
    "end-of-line",
    "back-to-indentation",
    "next-word",
    "next-word-end",
    "previous-word",
    "next-space",
    "previous-space",
    "top-line",
    "bottom-line",
    "history-top",
    "page-up",
    "scroll-up",
    "other-end",
    "other-end",
    "next-paragraph",
    "previous-paragraph",
]
FACTS = (
    "#{?#{e|>=:#{cursor_y},#{pane_height}},lost,}"
    "#{history_size} #{cursor_x},#{cursor_y} #{alternate_on} #{scroll_region_upper}-#{scroll_region_lower}"
)
IN_VIEW = "#{e|<:#{copy_cursor_y},#{pane_height}}"
PLACE = (
    f"#{{?{IN_VIEW},,below}}"
    "#{copy_cursor_x},#{e|-:#{copy_cursor_y},#{scroll_position}} up #{scroll_position} #{!=:#{top_line_time},0}"
)
CAPTURES = ("", "e", "J", "eN", "NT")


class Resize(NamedTuple):
    cols: int
    rows: int


class Copy(NamedTuple):
    """The motions before and after the selection begins. One of the first may be a `Resize`."""

    before: tuple[str | Resize, ...]
    after: tuple[str, ...]


class Script(NamedTuple):
    size: Resize
    history_limit: int
    steps: tuple
    """Each is output, a `Resize` or a `Copy`."""

    def joined(self):
        groups = groupby(self.steps, lambda step: isinstance(step, str))
        return [step for is_text, steps in groups for step in (["".join(steps)] if is_text else steps)]


def random_output(chance, size, pieces):
    weights = [weight * chance.choice([0, 1, 1, 2]) + 0.01 for weight in WEIGHTS]
    for kind in chance.choices(KINDS, weights, k=pieces):
        x, y, z = (chance.randint(1, limit + 1) for limit in (size.cols, size.rows, size.rows))
        yield chance.choice(kind).format(x=x, y=y, z=z)


def random_size(chance, old):
    return Resize(chance.choice([old.cols, chance.randint(4, 30)]), chance.choice([old.rows, chance.randint(2, 8)]))


def random_script(seed, copying=True):
    chance = random.Random(seed)
    first = size = Resize(chance.randint(4, 30), chance.randint(2, 8))
    steps = []
    for _ in range(4):
        steps += random_output(chance, size, chance.randint(0, 40))
        motions = [tuple(chance.choices(MOTIONS, k=chance.randint(0, 4))) for _ in range(2)]
        if chance.random() < 0.5 and copying:
            if chance.random() < 0.3:
                motions[0] += (size := random_size(chance, size),)
            steps.append(Copy(*motions))
        for _ in range(chance.choice([0, 1, 1, 2])):
            steps.append(size := random_size(chance, size))
    return Script(first, chance.choice([5, 25, 2000]), tuple(steps))


class Server:
    """Plays scripts side by side, each in a session of its own, with one call of `tmux` for each step of them all."""

    def __init__(self, box):
        self._box, self._numbers = box, count()
        box.tmux("-f", "/dev/null", "new", "-d", "-s", "kept", "sleep", "9999")

    def play(self, scripts):
        """For each script, what was seen after each of its steps."""
        names = [f"s{next(self._numbers)}" for _ in scripts]
        # Raising the limit would raise it in shimux's earlier panes too.
        self._run(
            f"set -g history-limit {limit}\nnew -d -s {name} -x {cols} -y {rows} sleep 9999"
            for name, ((cols, rows), limit, _) in sorted(zip(names, scripts, strict=True), key=lambda pair: -pair[1][1])
        )
        paths = self._run(f"display -p -t ={name}: '#{{pane_tty}}'" for name in names)
        # A new pane's process sets the terminal's modes before it starts the program.
        while set(self._box.tmux("list-panes", "-a", "-F", "#{pane_current_command}").split()) != {"sleep"}:
            pass
        terminals = [os.open(path.strip(), os.O_RDWR | os.O_NOCTTY) for path in paths]
        for terminal in terminals:
            tty.setraw(terminal)
        steps, seen = [script.joined() for script in scripts], [[] for _ in scripts]
        for turn in range(max(map(len, steps), default=0)):
            now = {index: its[turn] for index, its in enumerate(steps) if turn < len(its)}
            writing = [index for index, step in now.items() if isinstance(step, str)]
            for index in writing:
                os.write(terminals[index], now[index].encode() + b"\x1b[5n")
            for index in writing:
                _await_answer(terminals[index])
            for index, text in zip(now, self._run(self._commands(names[i], s) for i, s in now.items()), strict=True):
                copied = self._box.work / names[index]
                seen[index].append(text + copied.read_text() if isinstance(now[index], Copy) else text)
        self._run(f"kill-session -t ={name}" for name in names)
        for terminal in terminals:
            os.close(terminal)
        return seen

    def _commands(self, name, step):
        target = f"-t ={name}:"
        if isinstance(step, Copy):
            motions = [
                f"{_command_for(motion, target)}\ndisplay -p {target} '{PLACE}'"
                for motion in (*step.before, "begin-selection", *step.after)
            ]
            copied = [f"send {target} -X copy-selection-and-cancel", f"save-buffer {self._box.work / name}"]
            return "\n".join(["set-buffer nothing", f"copy-mode {target}", *motions, *copied])
        resize = [_command_for(step, target)] if isinstance(step, Resize) else []
        captures = [f"capture-pane -p{flags} -S - {target}" for flags in CAPTURES]
        return "\n".join([*resize, f"display -p {target} '{FACTS}'", *captures])

    def _run(self, groups):
        """What each group of commands prints."""
        path = self._box.work / "commands"
        path.write_text("".join(f"{group}\ndisplay -p ==end==\n" for group in groups))
        return self._box.tmux("source-file", path).split("==end==\n")[:-1]


def _command_for(step, target):
    if isinstance(step, Resize):
        return f"resize-window {target} -x {step.cols} -y {step.rows}"
    # From below the pane, tmux's cursor can leave its grid.
    return f"if -F {target} '{IN_VIEW}' 'send {target} -X {step}'"


def _await_answer(terminal):
    answer = b""
    while not answer.endswith(b"\x1b[0n"):
        assert select.select([terminal], [], [], 30)[0], "the server does not answer"
        data = os.read(terminal, 99)
        assert data, "the server has died"
        answer += data


def differing(scripts, ours, theirs):
    """Each script whose results differ, with the first two that do."""
    for script, *seen in zip(scripts, ours.play(scripts), theirs.play(scripts), strict=True):
        for pair in zip(*seen, strict=True):
            # Rewrapping a screen whose last row wraps can leave tmux's cursor below it.
            if pair[1].startswith("lost"):
                break
            # Where tmux's copy cursor falls out of the pane, ours is on the same text and in view.
            if "below" in pair[1]:
                above, _, rest = pair[1].partition("below")
                if not pair[0].startswith(above + rest.partition("up")[0]):
                    yield script, *pair
                    break
            elif pair[0] != pair[1]:
                yield script, *pair
                break


def shrunk(found, ours, theirs):
    """One of `differing`, without the steps that it does not need."""
    width = len(found[0].steps) // 2
    while width:
        steps = found[0].steps
        shorter = [found[0]._replace(steps=steps[:at] + steps[at + width :]) for at in range(0, len(steps), width)]
        if smaller := next(differing(shorter, ours, theirs), None):
            found, width = smaller, min(width, len(smaller[0].steps) - 1)
        else:
            width //= 2
    while smaller := next(differing(list(_with_fewer_motions(found[0])), ours, theirs), None):
        found = smaller
    return found


def _with_fewer_motions(script):
    for at, step in enumerate(script.steps):
        for name, motions in step._asdict().items() if isinstance(step, Copy) else ():
            for index in range(len(motions)):
                shorter = step._replace(**{name: motions[:index] + motions[index + 1 :]})
                yield script._replace(steps=(*script.steps[:at], shorter, *script.steps[at + 1 :]))
