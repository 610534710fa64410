from __future__ import annotations

import os
import tempfile
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core import codec
from shimux_core.errors import ShimuxError
from shimux_core.store import Entity, Store, transient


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
    assert sum(os.fstat(file).st_size for file in files) < 1_500_000
    assert Store(files).table("t", str)["big"] == "299" * 10_000
    assert Store(files).table("untouched", str)["kept"] == "yes"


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
