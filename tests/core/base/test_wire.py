import contextlib
import itertools
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core import __version__
from shimux_core.base import wire
from shimux_core.server import Hello

frames = st.lists(st.tuples(st.integers(0, 255), st.binary(max_size=300)), max_size=8)
word = st.binary(max_size=20).map(lambda data: data.replace(b"\0", b"").decode("utf-8", "surrogateescape"))
words = st.lists(word, max_size=6)


def decode(pieces):
    decoder, found = wire.FrameDecoder(), []
    for piece in pieces:
        decoder.feed(piece)
        found += iter(decoder.next_frame, None)
    return found


def greeting(**changes):
    fields = {"version": __version__, "face": "tmux", "pid": 7, "stdin_is_tty": True, "stdout_is_tty": False}
    fields |= {"cwd": "/", "program": "tmux", "server_command": ["python"], "argv": [], "environment": []}
    return wire.hello(**fields | changes)


@given(frames, st.lists(st.integers(0, 2500)))
def test_frames_survive_any_split(sent, cuts):
    stream = b"".join(wire.frame(*frame) for frame in sent)
    edges = [0, *sorted(cuts), len(stream) + 2500]
    assert decode(stream[start:end] for start, end in itertools.pairwise(edges)) == sent
    assert decode(bytes([byte]) for byte in stream) == sent


@given(frames, st.data())
def test_a_cut_stream_gives_only_whole_frames(sent, data):
    stream = b"".join(wire.frame(*frame) for frame in sent)
    found = decode([stream[: data.draw(st.integers(0, len(stream)))]])
    assert found == sent[: len(found)]


def test_an_oversized_frame_is_refused_at_its_header():
    assert decode([b"H" + wire.MAX_PAYLOAD_BYTES.to_bytes(4)]) == []
    with pytest.raises(wire.WireError, match="limit of 64 MiB"):
        decode([b"H" + (wire.MAX_PAYLOAD_BYTES + 1).to_bytes(4)])


@given(words, words, word, st.dictionaries(word.filter(lambda name: name and "=" not in name), word, max_size=5))
def test_a_hello_carries_any_bytes(argv, command, cwd, env):
    environment = [f"{name}={value}" for name, value in env.items()]
    hello = Hello(greeting(argv=argv, server_command=command, cwd=cwd, environment=environment))
    assert (hello.argv, hello.server_command, hello.cwd, hello.env) == (argv, command, cwd, env)
    assert (hello.pid, hello.stdin_is_tty, hello.stdout_is_tty) == (7, True, False)
    assert all(hello.getenv(name) == value for name, value in env.items())


@given(st.data())
def test_a_damaged_hello_is_read_or_refused(data):
    fields = greeting(argv=["a", "b"], environment=["A=1"]).split(b"\0")
    damage = st.binary(max_size=4) | st.integers(-30, 30).map(lambda number: b"%d" % number)
    fields[data.draw(st.integers(0, len(fields) - 1))] = data.draw(damage)
    with contextlib.suppress(wire.WireError):
        hello = Hello(b"\0".join(fields[: data.draw(st.integers(0, len(fields)))]))
        assert hello.face in ("tmux", "shimux", "api")


def test_a_nul_cannot_forge_a_word():
    with pytest.raises(wire.WireError):
        wire.pack([f"A=1\0PATH={os.curdir}"])


@pytest.mark.parametrize(
    ("version", "order"),
    [(__version__, 0), (f"{__version__}+local.7", 0), ("0.0.9", -1), ("0.100.0", 1), ("99.0rc1", 1), ("99.1.dev2", 1)],
)
def test_versions_are_ordered_by_number(version, order):
    hello = Hello(greeting(version=version))
    assert (hello.is_older, hello.is_newer) == (order < 0, order > 0)


def test_the_opening_of_a_hello_never_changes():
    assert wire.frame(wire.HELLO, greeting(version="1.2.3", argv=["ls"], environment=["A=1"])) == (
        b"H\0\0\0\x31" + b"shimux|1|1.2.3|tmux|7|i|/|tmux|1|python|1|ls|A=1|".replace(b"|", b"\0")
    )
