import pytest

from shimux_core.screen import ENGINES, is_installed, make_screen

INSTALLED = list(filter(is_installed, ENGINES))


@pytest.fixture(params=INSTALLED, scope="module")
def engine(request):
    return request.param


@pytest.fixture(params=INSTALLED, scope="module")
def other_engine(request):
    return request.param


@pytest.fixture(scope="module")
def screen_after(engine):
    def make(output="", cols=20, rows=5, history_limit=100):
        screen = make_screen(cols, rows, history_limit, engine)
        screen.feed(output.encode(errors="surrogateescape"))
        return screen

    return make
