"""Random formats and random configuration files give what they give on tmux.

SHIMUX_BATCHES sets how many batches run, each of 500 formats or 50 files; the full check is 100.
"""

import os
from contextlib import closing

import pytest

from support.random_language import VALUES, Configurations, Formats
from support.reference import needs_reference, reference_sandbox
from support.sandbox import Sandbox

pytestmark = [needs_reference, pytest.mark.parametrize("seed", range(int(os.environ.get("SHIMUX_BATCHES", 3))))]
END = "<end>"
RESET = "set -gu @a ; set -gu @b ; set -g @log '' ; setenv -gu A ; setenv -gu B ; setenv -gu H\nunbind -qa -T test\n"
REPORT = "show -gq @a\nshow -gq @b\nshow -g @log\ndisplay -p '#{A}|#{B}|#{H}'\nlist-keys -T test\n"


@pytest.fixture(scope="module")
def servers():
    with closing(reference_sandbox()) as reference, closing(Sandbox()) as ours:
        for box in (reference, ours):
            box.tmux("new", "-d", "-s", "main", "-n", "one", "cat", ";", "setenv", "-g", "SET", "yes")
            box.tmux("neww", "-n", "another", "cat", ";", "splitw", "cat", ";", "new", "-ds", "b", "-n", "b", "cat")
            box.tmux(*(word for name, value in VALUES.items() for word in ("set", "-g", name, value, ";")))
        yield reference, ours


def quoted(text):
    return '"' + "".join("\\" + char if char in '\\"$~' else char for char in text) + '"'


def expansions(box, formats):
    lines = (f"display -p -t main: -- {quoted(template)}\ndisplay -p '{END}'\n" for template in formats)
    return box.run("tmux", "source", "-", input="".join(lines)).stdout.split(f"{END}\n")[:-1]


def effects(box, files):
    """Errors and output apart, because their order is that of two pipes."""
    script = ""
    for number, text in enumerate(files):
        (box.work / f"{number}.conf").write_text(text)
        script += (
            f"{RESET}source {'-v' * (number % 5 == 0)} {number}.conf\n{REPORT}display -p '{END}'\nhas -t '{END}'\n"
        )
    done = box.run("tmux", "source", "-", input=script)
    output, errors = (text.replace(str(box.root), "").split(f"{END}\n")[:-1] for text in (done.stdout, done.stderr))
    # `display -a` also lists the variables that tmux 3.8 added.
    return [each if "history_all_bytes=" not in each[0] else "variables" for each in zip(output, errors, strict=True)]


def check(inputs, results_of, servers):
    expected, actual = (results_of(box, inputs) for box in servers)
    wrong = [each for each in zip(inputs, expected, actual, strict=True) if each[1] != each[2]]
    wrong.sort(key=lambda each: len(each[0]))
    assert not wrong, "\n".join(f"{given!r}\n  tmux:   {one!r}\n  shimux: {other!r}" for given, one, other in wrong)


def test_formats(servers, seed):
    formats = Formats(seed)
    check([formats.draw() for _ in range(500)], expansions, servers)


def test_configuration_files(servers, seed):
    files = Configurations(seed)
    check([files.draw() for _ in range(50)], effects, servers)
