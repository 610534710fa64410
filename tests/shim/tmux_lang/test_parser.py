"""The argv parser and the configuration language, without a server."""

import contextlib
import importlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shimux.tmux_lang.command_table import COMMANDS, find_command
from shimux.tmux_lang.default_bindings import default_tables
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.parser import parse, parse_stored
from shimux.tmux_lang.quoting import quote
from shimux.tmux_lang.startup import needs_server
from shimux.tmux_lang.syntax import Commands, Statement, fill_template, parse_words
from shimux_core.keys import key_name, parse_key


class Variables(dict):
    def variable(self, name):
        return self.get(name, "")

    def assign(self, name, value, hidden):
        self[name] = value

    def home(self, user):
        return None if user else "/home"

    def condition(self, template):
        return template not in ("", "0")

    def alias(self, name):
        return None


def shape(commands):
    return [
        [(each.command.name, each.flags, [a if isinstance(a, str) else shape(a) for a in each.args]) for each in group]
        for group in commands.groups
    ]


AWKWARD = [*" \t\n\r;#{}%$~\\'\"-=a1é日\x01\x7f", "\udcff", "${", "%if"]
words = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)


@st.composite
def statements(draw, blocks=True):
    command = draw(st.sampled_from(COMMANDS))
    letters = draw(st.lists(st.sampled_from(command.flags.replace(":", "")), max_size=4)) if command.flags else []
    flags = {}
    for letter in letters:
        flags.setdefault(letter, []).append(draw(words) if letter + ":" in command.flags else "")
    args = draw(
        st.lists(words, min_size=command.min_args, max_size=3 if command.max_args is None else command.max_args)
    )
    if blocks and command.first_command_arg is not None and len(args) > command.first_command_arg:
        args[-1] = Commands([[draw(statements(blocks=False))] for _ in range(draw(st.integers(0, 2)))])
    return Statement(command, flags, args)


@given(st.lists(statements(), max_size=3))
def test_stored_commands_parse_back(lines):
    commands = Commands([statement] for statement in lines)
    assert shape(parse_stored(commands.source())) == shape(commands)


@given(st.lists(statements(blocks=False), max_size=3))
def test_a_resumed_command_line_parses_back(line):
    commands = Commands([line])
    assert shape(parse_words(commands.words())) == shape(commands)


@given(words.filter(lambda word: '"' not in word))
def test_a_quoted_word_is_read_back(word):
    [statement] = parse(f"display -- {quote(word)}", Variables())
    assert statement.args == [word]


PIECES = [*AWKWARD, "display ", "if ", "bind x ", "%else", "%endif", "%elif", "%hidden ", "A=", "\\u", "\\1", "\\\n"]
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def outcome(text):
    try:
        return shape(parse(text, Variables(), file="f"))
    except TmuxError as error:
        return error.message


@given(soup)
def test_any_text_parses_or_is_refused_at_one_of_its_lines(text):
    result = outcome(text)
    if isinstance(result, str):
        name, line, _ = result.split(":", 2)
        assert name == "f" and 1 <= int(line) <= text.count("\n") + 1


@given(soup.filter(lambda text: "\r" not in text))
def test_crlf_makes_no_difference(text):
    assert outcome(text.replace("\n", "\r\n")) == outcome(text)


@given(st.lists(words | st.sampled_from(["ls", "send", "-t", "--", "-lt"]), max_size=6))
def test_any_words_parse_or_are_refused(line):
    with contextlib.suppress(TmuxError):
        assert all(statement.command in COMMANDS for statement in parse_words(line))


def test_a_variable_is_known_on_the_next_line_and_a_branch_not_taken_assigns_nothing():
    variables = Variables()
    [statement] = parse("A=1\n%if 0\nA=2\nnonsense\n%endif\ndisplay $A", variables)
    assert statement.args == ["1"] and variables == {"A": "1"}


@pytest.mark.parametrize("opening", ["if 1 { ", "%if 1\n"])
def test_deep_nesting_is_refused(opening):
    assert outcome(opening * 5000).endswith("too many nested blocks (limit 64)")


@pytest.mark.parametrize(
    ("template", "answers", "filled"),
    [
        ("a %% %%", ["x"], "a x %%"),
        ("%2 %1 %1 %3", ["x", "y"], "y x x %3"),
        ('"%%%"', ['a"$;'], '"a\\"\\$\\;"'),
        ("%1 %2", ["%2", "y"], "%2 y"),
        ("100%", ["x"], "100%"),
    ],
)
def test_templates(template, answers, filled):
    assert fill_template(template, answers) == filled


@pytest.mark.parametrize(
    ("line", "starts"),
    [("", True), ("-L x new -d", True), ("ls ; start", True), ("lsk", True), ("ls", False), ("lsk -Q", False)],
)
def test_which_command_lines_start_a_server(line, starts):
    assert needs_server(line.split()) is starts


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_command_has_a_handler(command):
    module = importlib.import_module(f"shimux.tmux_commands.{command.module}")
    assert callable(getattr(module, command.name.replace("-", "_")))
    assert find_command(command.alias or command.name) is command


def test_default_bindings_parse_and_their_keys_are_spelled_as_lookups_spell_them():
    for table in default_tables().values():
        for key, (source, _, _) in table.items():
            assert key_name(parse_key(key)) == key
            assert parse_stored(source).groups
