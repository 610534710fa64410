import sys

import pytest

from support.person import Person


@pytest.fixture
def person(box):
    """Starts a program on a terminal of its own."""
    people = []

    def start(*argv, **options):
        people.append(Person(box, *argv, **options))
        return people[-1]

    yield start
    for each in people:
        each.close()


@pytest.fixture
def witness(box):
    """A command that shows in hexadecimal each piece of raw input, after writing its argument and `ready`."""
    script = box.work / "witness.py"
    script.write_text(
        "import os, sys, tty\n"
        "tty.setraw(0)\n"
        "os.write(1, ''.join(sys.argv[1:]).encode() + b'ready\\r\\n')\n"
        "while (data := os.read(0, 65536)) != b'q':\n"
        "    with open(sys.argv[0] + '.input', 'ab') as file:\n"
        "        file.write(data)\n"
        "    os.write(1, data[-200:].hex().encode())\n"
    )
    return [sys.executable, str(script)]
