from __future__ import annotations

import contextlib
import errno
import os
import tempfile
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.base import codec, statelog
from shimux_core.base.errors import ShimuxError
from shimux_core.base.store import Entity, Store, transient


class Shade(Enum):
    DARK = "dark"


@dataclass
class Leaf:
    data: bytes = b""
    shade: Shade | None = None
    sizes: dict[int, tuple[int, str]] = field(default_factory=dict)
    side: Literal["left", "right"] = "left"


@dataclass(eq=False)
class Node(Entity, kind="node"):
    id: int
    name: str = ""
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    leaf: Leaf = field(default_factory=Leaf)
    cache: list[int] = transient(factory=list)


@pytest.fixture
def files():
    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        yield first.fileno(), second.fileno()


def reopened(files):
    store = Store(files)
    store.load(Node)
    return store


def test_entities_come_back_with_their_references(files):
    store = Store(files)
    root = store.add(Node(1, "r\udcffoot", leaf=Leaf(b"\xff", Shade.DARK, {3: (4, "x")}), cache=[1]))
    root.children = [store.add(Node(2, parent=root)), store.add(Node(3, parent=root))]
    store.commit()
    store.remove(root.children[1])
    root.children[0].name = "renamed"
    store.commit()
    root.name = "never committed"

    root, child = reopened(files).all(Node)
    assert (root.name, root.leaf, root.cache) == ("r\udcffoot", Leaf(b"\xff", Shade.DARK, {3: (4, "x")}), [])
    assert (root.children, child.parent, child.name) == ([child], root, "renamed")


def test_a_commit_cut_short_anywhere_is_dropped_whole(files):
    store = Store(files)
    table = store.table("t", int)
    table["a"] = 1
    store.commit()
    current = max(files, key=lambda file: os.fstat(file).st_size)
    before = os.fstat(current).st_size
    table.update(a=2, b=2)
    store.commit()
    whole = os.pread(current, 1 << 16, 0)
    for length in range(before, len(whole)):
        os.pwrite(current, whole[:length], 0)
        os.ftruncate(current, length)
        assert dict(Store(files).table("t", int)) == {"a": 1}


def test_the_log_stays_near_the_size_of_the_state(files):
    store = Store(files)
    store.table("untouched", str)["kept"] = "yes"
    store.commit()
    store = Store(files)
    for count in range(300):
        store.table("t", str)["big"] = str(count) * 10_000
        store.commit()
    assert size_of(files) < 1_500_000
    assert Store(files).table("t", str)["big"] == "299" * 10_000
    assert Store(files).table("untouched", str)["kept"] == "yes"


def size_of(files):
    return sum(os.fstat(file).st_size for file in files)


def test_the_log_does_not_grow_through_restarts_and_gives_back_what_was_deleted(files):
    for count in range(100):
        store = Store(files)
        store.table("t", str)["big"] = str(count % 10) * 100_000
        store.commit()
    assert size_of(files) < 1_500_000
    store.table("t", str)["huge"] = "x" * 5_000_000
    store.commit()
    del store.table("t", str)["huge"]
    store.commit()
    assert size_of(files) < 200_000


class Killed(BaseException):
    pass


@pytest.mark.parametrize("failure", [Killed(), OSError(errno.ENOSPC, "No space left on device")], ids=["kill", "full"])
@pytest.mark.parametrize("steps", range(8))
def test_a_compaction_that_is_cut_short_at_any_step_loses_nothing(files, monkeypatch, failure, steps):
    store = Store(files)
    table = store.table("t", str)
    table.update(kept="yes", huge="x" * 2_000_000)
    store.commit()
    del table["huge"]
    left = iter(range(steps + 1))  # One more for the commit's own record.

    def cut_short(call):
        def step(*arguments):
            if next(left, None) is None:
                raise failure
            return call(*arguments)

        return step

    with monkeypatch.context() as patch, contextlib.suppress(Killed):
        pwrite = os.pwrite
        # The compacted record and the header are each written in pieces.
        patch.setattr(
            os, "pwrite", cut_short(lambda file, data, at: pwrite(file, data[: None if at > 999 else 12], at))
        )
        patch.setattr(os, "ftruncate", cut_short(os.ftruncate))
        store.commit()
    if isinstance(failure, Killed):
        store = Store(files)
    store.table("t", str)["later"] = "too"
    store.commit()
    assert dict(Store(files).table("t", str)) == {"kept": "yes", "later": "too"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_change_that_cannot_be_stored_says_why_and_is_stored_when_there_is_room(files, monkeypatch):
    store = Store(files)
    store.table("t", int)["a"] = 1
    with open("/dev/full", "wb") as full, monkeypatch.context() as patch:
        patch.setattr(os, "pwrite", lambda file, data, at: os.write(full.fileno(), data))
        with pytest.raises(ShimuxError, match="could not be stored: No space left on device"):
            store.commit()
    store.commit()
    assert dict(Store(files).table("t", int)) == {"a": 1}


def test_an_entry_of_the_wrong_shape_costs_only_itself(files, caplog):
    store = Store(files)
    store.table("t", object).update(good=1, bad="s3cret")
    store.commit()
    assert dict(Store(files).table("t", int)) == {"good": 1}
    assert "wrong shape" in caplog.text and "s3cret" not in caplog.text


def test_state_of_a_later_format_is_refused_and_left_as_it_is(files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(statelog, "FORMAT_VERSION", 2)
        store = Store(files)
        store.table("t", int)["a"] = 1
        store.commit()
    before = size_of(files)
    with pytest.raises(ShimuxError, match="has format 2; this release reads 1"):
        Store(files)
    assert size_of(files) == before


@given(st.lists(st.tuples(st.text(max_size=2), st.none() | st.binary(max_size=4), st.booleans())))
def test_a_table_reopens_as_last_committed(steps):
    with tempfile.TemporaryFile() as first, tempfile.TemporaryFile() as second:
        files = first.fileno(), second.fileno()
        store, committed = Store(files), {}
        table = store.table("t", bytes)
        for key, value, commit in steps:
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
            if commit:
                store.commit()
                committed = dict(table)
        assert dict(Store(files).table("t", bytes)) == committed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"side": "up"}, 'side: expected one of "left", "right", got "up"'),
        ({"sizes": []}, "sizes: expected an object, got []"),
        ({"data": 3}, "data: expected bytes, got 3"),
        ({"shape": 1}, "unknown field 'shape'; the fields are: data, shade, sizes, side"),
    ],
)
def test_data_of_the_wrong_shape_names_the_field(data, message):
    with pytest.raises(ShimuxError) as caught:
        codec.from_json(Leaf, data, strict=True)
    assert caught.value.message == message
