"""The target grammar on made-up entities; resolving needs no terminals."""

import itertools
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux_core.base.store import Store
from shimux_core.model import Axis, Link, Origin, Pane, Session, Target, TargetError, Window, targets
from shimux_core.model.layout import split
from shimux_core.model.layout.cell import Cell, Trim
from shimux_core.model.registry import Registry


class Model(Registry):
    """Sessions by name, each with windows by index, each a name and a number of panes."""

    def __init__(self, sessions):
        with tempfile.TemporaryFile() as one, tempfile.TemporaryFile() as other:
            super().__init__(Store((one.fileno(), other.fileno())), {"server": {}, "session": {}, "window": {}})
        for name, windows in sessions.items():
            session = Session(len(self.sessions), "", name, "/", 0, len(self.sessions))
            for index, (title, count) in sorted(windows.items()):
                window = self._window(title, count)
                window.links.append(Link(window.id, index, window, session=session))
                session.links.append(window.links[0])
            session.current_link = session.links[0]
            self._open_scopes(session)
            self._register_session(session)

    def _window(self, name, count):
        panes = [Pane(len(self.panes) + at, 0, None) for at in range(count)]
        layout = Cell(80, 24, pane=panes[0].id)
        for axis, (old, new) in zip(itertools.cycle(Axis), itertools.pairwise(panes)):
            layout = split.split(layout, old.id, new.id, axis, Trim())
        window = Window(len(self.windows), name, 80, 24, 80, 24, layout, panes, panes[0], options=self.window_options)
        for pane, cell in zip(panes, layout.leaves(), strict=True):
            pane.window, pane.x, pane.y, pane.cols, pane.rows = window, cell.x, cell.y, cell.cols, cell.rows
            self.panes[pane.id] = pane
        self.windows[window.id] = window
        return window

    def find(self, text, kind="pane", **options):
        target = targets.resolve(self, text, kind, Origin(), **options)
        check(self, target)
        return target


def check(model, target):
    """A target is one unbroken chain from a visible session down to a pane."""
    assert target.valid
    assert target.session in model.visible_sessions()
    assert target.link in target.session.links
    assert target.pane in target.window.panes


names = st.sampled_from(["a", "ab", "b", "0", "1", "top", "é", "x y", "[", "*"])
windows = st.dictionaries(st.integers(0, 5), st.tuples(names, st.integers(1, 4)), min_size=1, max_size=3)
models = st.dictionaries(names, windows, min_size=1, max_size=3).map(Model)
pieces = names | st.sampled_from(
    [*":.:.$@%=~!^+-?2", "{last}", "{up-of}", "{top-left}", "{", "9" * 5000, "\udcff", "٣"]
)
texts = st.lists(pieces, max_size=5).map("".join)


@given(models, st.lists(texts, min_size=10, max_size=20), st.sampled_from(["session", "window", "pane"]))
def test_any_text_gives_a_whole_target_or_an_error(model, attempts, kind):
    for text in attempts:
        try:
            model.find(text, kind)
            slot = targets.resolve_slot(model, text, Origin())
        except TargetError as error:
            known = ("can't find ", "can't specify pane", "no mouse", "no marked", "no current client")
            assert error.message.startswith(known)
            if error.partial:
                check(model, error.partial)
        else:
            assert slot.link in slot.session.links if slot.link else slot.session.link_at(slot.index) is None


@given(models)
def test_every_pane_is_found_by_each_of_its_exact_forms(model):
    for pane in model.panes.values():
        expected = Target.of_pane(pane)
        session, link = expected.session, expected.link
        for text in (
            f"%{pane.id}",
            f"@{pane.window.id}.{pane.index}",
            f"={session.name}:{link.index}.{pane.index}",
            f"${session.id}:@{pane.window.id}.%{pane.id}",
            f"{session.name}:.%{pane.id}",
        ):
            assert model.find(text) == expected


def test_no_target_means_the_session_used_last():
    model = Model({"a": {0: ("w", 1)}, "b": {0: ("w", 1)}})
    assert model.find(None).session.name == "b"
    model.note_use(model.session_named("a"))
    model.session_named("a").attached = 1
    assert model.find(None).session.name == "a"
    assert model.find(None, prefer_unattached=True).session.name == "b"


@pytest.mark.parametrize("text", ["gone", "gon", "g*", "$1", "@1", "%1"])
def test_an_ended_native_session_is_not_found(text):
    model = Model({"live": {0: ("w", 1)}, "gone": {0: ("w", 1)}})
    assert model.find(text).session.name == "gone"
    model.sessions[1].native = model.panes[1].dead = True
    with pytest.raises(TargetError):
        model.find(text)
    assert model.find(None).session.name == "live"
