import pytest

from shimux.cli.invocation import CommandLine, parse
from shimux.operations import registry
from shimux_core.base.errors import ShimuxError


def request(*words):
    return parse(CommandLine.split(list(words)), "/").request


def test_options_may_stand_anywhere_before_the_double_dash():
    run = request("--json", "run", "--env", "A=1", "-d", "--timeout=500ms", "--env", "B=", "--", "ls", "-d", "--")
    assert (run.env, run.detach, run.timeout, run.command) == ({"A": "1", "B": ""}, True, 0.5, ["ls", "-d", "--"])
    assert request("type", "--enter", "s", "text", "--timeout", "2m").timeout == 120


@pytest.mark.parametrize("text", ["-l is a flag", "-1", "--", "---", "-", "--json", "-x"])
def test_text_that_starts_with_a_dash_is_text(text):
    assert request("type", "s", "--", text).text == text


def test_only_words_shaped_like_flags_need_the_double_dash():
    assert request("type", "s", "-l is a flag").text == "-l is a flag"
    assert request("wait", "s", "--gone", "-- INSERT --").gone == "-- INSERT --"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["captur"], "did you mean `shimux capture`?"),
        (["new.txt"], "for a new file, use `shimux open new.txt`"),
        (["--bogus"], "unknown option --bogus"),
        (["ls", "--bogus"], "ls: unknown option --bogus"),
        (["send", "s", "--wait-fo", "x"], "unknown option --wait-fo"),
        (["rename", "s"], "NAME is missing"),
        (["rename", "a", "b", "c"], "unexpected argument 'c'"),
        (["wait", "s", "x", "--timeout", "soon"], "'soon' is not a duration"),
        (["new", "--env", "A"], "--env takes K=V"),
        (["server"], "server takes one of: stop, restart, log"),
        (["completions", "csh"], "'csh' is not one of bash, zsh, fish"),
        (["--instance"], "--instance needs a NAME"),
    ],
)
def test_bad_usage_names_the_cause(words, message):
    with pytest.raises(ShimuxError) as caught:
        request(*words)
    assert (caught.value.code, message in caught.value.message) == ("usage", True), caught.value.message


@pytest.mark.parametrize("server_runs", [False, True])
def test_errors_and_help_are_the_same_with_and_without_a_server(box, server_runs):
    if server_runs:
        box.shimux("run", "-n", "s", "--", "cat")
    unknown = box.run("shimux", "captur")
    assert (unknown.returncode, unknown.stdout, unknown.stderr[:20]) == (2, "", "shimux: unknown verb")
    assert box.json("capture", "missing")["error"]["code"] == "not_found"
    assert box.shimux("kill", "--help") == box.shimux("help", "kill")
    assert box.shimux("--version").startswith("shimux 0.")
    assert "A first task" in box.shimux()


@pytest.mark.parametrize("operation", registry.public(), ids=lambda operation: operation.name)
def test_every_verb_has_a_help_page_that_fits(operation):
    from shimux.cli.help import page

    text = page(operation.words)
    assert operation.summary.endswith(".")
    assert text.startswith(f"Usage: shimux {' '.join(operation.words)}")
    assert max(map(len, text.splitlines())) <= 100


def test_the_first_task_in_the_help_works(box):
    lines = box.shimux("help").partition("A first task:\n")[2].partition("\n\n")[0].splitlines()
    commands = [line.strip().partition("   ")[0] for line in lines if "attach" not in line]
    assert "42" in box.run("sh", "-ec", "\n".join(commands), check=True).stdout.splitlines()
