import sys
from pathlib import Path

import pytest

import shimux


@pytest.fixture
def counter(terminals: shimux.Client) -> shimux.Terminal:
    terminal = terminals.launch([sys.executable, Path(__file__).with_name("counter.py")], cols=40, rows=10)
    terminal.wait_for("[more]", screen=True)
    return terminal


def test_up_counts(counter: shimux.Terminal) -> None:
    counter.press("up", "up", wait_for="count: 2", screen=True)
    assert counter.text().splitlines() == ["count: 2", "", "[more]"]


def test_the_button_counts(counter: shimux.Terminal) -> None:
    assert counter.click("[more]", wait_for="count: 1", screen=True).met


def test_the_count_is_the_exit_status(counter: shimux.Terminal) -> None:
    counter.press("up", "q")
    assert counter.wait_exit() == 1
