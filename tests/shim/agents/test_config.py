"""The config file as people save it, and as they get it wrong."""

import os

import pytest

from shimux.agents.config import load_kinds
from shimux_core.base.errors import ShimuxError

SAMPLE = """\
# Agents of the café
[agents.mine]
command = ["my agent", "--é"]
ready = '''
>'''

[agents.claude]
env = { A = "b" }
"""


def load(tmp_path, content):
    (tmp_path / "a é.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_kinds({"SHIMUX_CONFIG": "a é.toml"}, str(tmp_path))


@pytest.mark.parametrize(
    "saved", [SAMPLE, SAMPLE.replace("\n", "\r\n"), SAMPLE.replace("\n", "\r"), "\ufeff" + SAMPLE, SAMPLE.rstrip()]
)
def test_every_way_of_saving_gives_the_same_kinds(tmp_path, saved):
    kinds = load(tmp_path, saved)
    assert (kinds["mine"].argv("Hi", None, []), kinds["mine"].ready) == (["my agent", "--é", "Hi"], ">")
    assert (kinds["claude"].env, kinds["claude"].argv("Hi", None, [])) == ({"A": "b"}, ["claude", "--", "Hi"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SAMPLE.encode("utf-16"), "line 1 is not UTF-8"),
        (b"\n\n" + SAMPLE.encode("cp1252"), "line 3 is not UTF-8"),
        ("[agents.x]\ncommand = [a]", "line 2"),
        ("[agents.x]\ncommand =\xa0[]", "no-break space"),
        ("[agents.x]\ncommand = [“a”]", "left double quotation mark"),
        ("[agent.x]", "unknown key 'agent'"),
        ('[agents]\ncommand = ["a"]', "a table of its own"),
        ("[agents.x]", "[agents.x]: command is missing"),
        ("[agents.x]\ncommand = []", "command is empty"),
        ('[agents.x]\ncommand = "a b"', "array of strings"),
        ('[agents.codex]\nprompt_args = ["-p"]', "must hold {prompt}"),
        ("[agents.codex]\nenv = { A = 1 }", "table of strings"),
        ("[agents.codex]\nredy = '>'", "unknown key 'redy'"),
        ("[agents.codex]\nready = '('", "not a regular expression"),
        ("[agents.codex]\nready = '.*'", "matches an empty screen"),
        ("[agents.codex]\nready = '> '", "ends in a space"),
        pytest.param("#" * (2 << 20), "at most 1 MiB", id="large"),
    ],
)
def test_a_fault_is_named_with_its_file(tmp_path, content, cause):
    with pytest.raises(ShimuxError, match=r"a é\.toml") as caught:
        load(tmp_path, content)
    assert cause in caught.value.message


def test_only_the_default_file_may_be_missing(tmp_path):
    assert list(load_kinds({"HOME": str(tmp_path)}, "/")) == ["claude", "codex", "gemini", "opencode", "aider"]
    with pytest.raises(ShimuxError, match="No such file"):
        load_kinds({"SHIMUX_CONFIG": "none"}, str(tmp_path))
    (tmp_path / "shimux").mkdir()
    os.mkfifo(tmp_path / "shimux" / "config.toml")
    with pytest.raises(ShimuxError, match="regular file"):
        load_kinds({"XDG_CONFIG_HOME": str(tmp_path)}, "/")
