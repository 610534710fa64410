import pytest

from shimux.mcp.wording import in_tool_terms
from shimux.operations import registry


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("`press C-c` interrupts it", '`send {"keys": ["C-c"]}` interrupts it'),
        ("`shimux tree` lists them", '`call {"operation": "tree"}` lists them'),
        ("give --assume-shell", "give assume_shell"),
        ("it is running `read --all x`", "it is running `read --all x`"),
        ("no\n--- screen ---\n$ ls --all", "no\n--- screen ---\n$ ls --all"),
    ],
)
def test_advice_is_reworded_and_the_callers_text_is_not(message, wanted):
    assert in_tool_terms(message, registry.find("exec")) == wanted
