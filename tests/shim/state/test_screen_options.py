import pytest

from shimux_core.screen import engine_name
from support import faulty_server


@pytest.mark.skipif(engine_name() != "compiled", reason="the other engines end a string at any escape")
def test_a_string_that_never_ends_is_given_up(box):
    (box.home / "impatient").touch()
    faulty_server.start(box)
    box.tmux("new", "-d", "-s", "a", r"printf 'before \033Pq\033[mlost'; while echo after; do sleep 0.2; done")
    box.shimux("wait", "a", "--screen", "before after")
    box.shimux("server", "restart")
    assert box.tmux("capture-pane", "-p", "-S", "-").startswith("before after\n")
