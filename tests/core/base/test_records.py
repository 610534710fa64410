"""The quickly made classes behave as the standard library's."""

import copy
import dataclasses
import json
import typing

import pytest

from shimux_core.base import codec, records


def outcome(action):
    try:
        return repr(action())
    except (TypeError, ValueError):
        return "bad call"
    except AttributeError:
        return "no such attribute"


@pytest.mark.parametrize("options", [{}, {"frozen": True}, {"eq": False}])
def test_dataclass(options):
    def behaviour(decorate):
        @decorate(**options)
        class Job:
            name: str
            tries: int = 3
            tags: tuple[str, ...] = dataclasses.field(default_factory=tuple)
            secret: str = dataclasses.field(default="", repr=False, compare=False)

            def __post_init__(self):
                if not self.name:
                    raise ValueError

        actions = [
            lambda: Job("a", 1, tags=("b",)),
            lambda: Job(""),
            lambda: Job(tries=1),
            lambda: Job("a", name="b"),
            lambda: Job("a", other=1),
            lambda: Job("a", 1, (), "", 5),
            lambda: [Job("a") == other for other in (Job("a", secret="s"), Job("b"), ("a", 3, ()))],
            lambda: len({Job("a"), Job("a")}),
            lambda: setattr(Job("a"), "tries", 4),
            lambda: delattr(Job("a"), "tries"),
            lambda: dataclasses.replace(Job("a"), tries=4),
            lambda: codec.from_json(Job, codec.to_json(Job("a", tags=("b",)))),
            lambda: (vars(copy.deepcopy(Job("a"))), Job.__match_args__),
        ]
        return list(map(outcome, actions))

    assert behaviour(records.dataclass) == behaviour(dataclasses.dataclass)


def test_named_tuple():
    def behaviour(base):
        class Point(base):
            x: int
            y: int = 2

            @property
            def total(self):
                return self.x + self.y

        actions = [
            lambda: (Point._fields, Point._field_defaults, Point.__match_args__, typing.get_type_hints(Point)),
            lambda: (Point._make([1, 5]).y, Point(1).total, Point(y=4, x=3), Point(1) == (1, 2)),
            lambda: Point(),
            lambda: Point(1, 2, 3),
            lambda: Point(1)._replace(y=7)._asdict(),
            lambda: Point(1)._replace(z=7),
            lambda: setattr(Point(1), "x", 4),
            lambda: setattr(Point(1), "z", 4),
            lambda: (copy.deepcopy(Point(1)), json.dumps(Point(1)), codec.from_json(Point, [3, 4])),
        ]
        return list(map(outcome, actions))

    assert behaviour(records.NamedTuple) == behaviour(typing.NamedTuple)
