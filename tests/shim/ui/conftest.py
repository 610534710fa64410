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
