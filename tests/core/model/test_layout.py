from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.base.errors import ShimuxError
from shimux_core.model.layout import presets, split, text
from shimux_core.model.layout.cell import MAX_DEPTH, Axis, Cell, Trim
from shimux_core.model.layout.resize import Resizer


def check(root, panes):
    """Every pane has one cell, the cells and their borders tile the area exactly, and the string says the same."""
    leaves = list(root.leaves())
    assert sorted(leaf.pane for leaf in leaves) == sorted(panes)
    assert sum((leaf.cols + 1) * (leaf.rows + 1) for leaf in leaves) == (root.cols + 1) * (root.rows + 1)
    for at, leaf in enumerate(leaves):
        assert 0 <= leaf.x < leaf.x + leaf.cols <= root.cols
        assert 0 <= leaf.y < leaf.y + leaf.rows <= root.rows
        for other in leaves[:at]:
            side_by_side = leaf.x > other.x + other.cols or other.x > leaf.x + leaf.cols
            assert side_by_side or leaf.y > other.y + other.rows or other.y > leaf.y + leaf.rows
    assert text.dump(text.parse(text.dump(root), [leaf.pane for leaf in leaves])) == text.dump(root)


axes, flags, sizes = st.sampled_from(Axis), st.booleans(), st.integers(1, 150)
trims = st.builds(Trim, st.sampled_from(["off", "top", "bottom"]), st.integers(0, 2))
lengths = st.sampled_from(["0", "1", "24", "80", "50%", "100%", "900%", "", "wide"])
splits = st.tuples(st.just("split"), axes, st.none() | sizes, flags, flags)
steps = st.one_of(
    splits,
    splits,
    st.tuples(st.sampled_from(["remove", "spread"])),
    st.tuples(st.sampled_from(["resize", "resize to"]), axes, st.integers(-60, 60)),
    st.tuples(st.just("fit"), sizes, sizes),
    st.tuples(
        st.just("preset"),
        st.sampled_from(presets.PRESETS),
        st.builds(presets.Proportions, lengths, lengths, lengths, lengths, st.integers(0, 3)),
    ),
)


@given(sizes, sizes, trims, st.lists(st.tuples(st.integers(0, 50), steps), min_size=15, max_size=40))
def test_any_sequence_of_changes_keeps_a_layout_whole(cols, rows, trim, script):
    root, panes, ids = Cell(cols, rows, pane=0), [0], count(1)
    for choice, step in script:
        pane, resizer, size = panes[choice % len(panes)], Resizer(root, trim), (root.cols, root.rows)
        match step:
            case ("split", axis, wanted, before, full):
                new = next(ids)
                if grown := split.split(root, pane, new, axis, trim, size=wanted, before=before, full=full):
                    root, panes = grown, [*panes, new]
            case ("remove",) if len(panes) > 1:
                split.remove(root, pane)
                panes.remove(pane)
            case ("spread",):
                resizer.spread_around(pane)
            case ("resize", axis, change):
                resizer.resize_pane(pane, axis, change)
            case ("resize to", axis, wanted):
                resizer.resize_pane_to(pane, axis, wanted)
            case ("fit", cols, rows):
                resizer.fit(cols, rows)
                assert root.cols >= cols and root.rows >= rows
            case ("preset", name, proportions) if len(panes) > 1:
                root = presets.arrange(name, panes, *size, proportions, trim)
        assert step[0] in ("fit", "preset") or (root.cols, root.rows) == size
        check(root, panes)


def signed(body):
    return f"{text.checksum(body):04x},{body}"


@given(st.lists(st.sampled_from(["4x4,0,0", "9x4,0,0", "4x9,0,0", "0x4,0,0", ",1", ",", "{", "}", "[", "]", "é"])))
def test_any_layout_string_is_refused_or_whole(pieces):
    try:
        root = text.parse(signed("".join(pieces)), [7])
    except ShimuxError:
        return
    check(root, [7])


def test_the_manuals_layout_string_is_read():
    root = text.parse("bb62,159x48,0,0{79x48,0,0,79x48,80,0}", [3, 5])
    assert [(leaf.pane, leaf.x, leaf.cols) for leaf in root.leaves()] == [(3, 0, 79), (5, 80, 79)]


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("0000,80x24,0,0,1", "invalid layout"),
        (signed("80x24,0,0,1"), "have 2 panes but need 1"),
        (signed("9x4,0,0{4x3,0,0,1,4x4,5,0,2}"), "size mismatch after applying layout"),
        (signed("9x4,0,0{" * 100_000), "invalid layout"),
    ],
    ids=["checksum", "too few cells", "sizes", "nesting"],
)
def test_bad_layout_strings(layout, message):
    with pytest.raises(ShimuxError, match=message):
        text.parse(layout, [1, 2])


def test_splitting_stops_at_the_depth_limit():
    root = Cell(1000, 1000, pane=0)
    for pane in count(1):
        deeper = split.split(root, 0, pane, list(Axis)[pane % 2], Trim(), size=1)
        if deeper is None:
            break
        root = deeper
    assert root.depth() == MAX_DEPTH
    check(root, range(pane))
