"""The format language's properties and limits. What it prints is pinned by the conformance cases."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shimux.tmux_formats.modifiers import short_time
from shimux.tmux_lang import format_syntax
from shimux.tmux_lang.arithmetic import calculate
from shimux.tmux_lang.patterns import matches, substitute
from support.person import Person


@pytest.fixture(scope="module")
def tmux(shared_box):
    shared_box.tmux("new", "-d", "cat", ";", "neww", "cat", ";", "set", "-g", "@a", "héllo#,")
    return shared_box


def expand_all(box, templates):
    """As `list-sessions` expands them, which leaves strftime out."""
    argv = [word for template in templates for word in ("ls", "-F", "\x1e" + template + "|", ";")]
    return [text.removesuffix("|\n") for text in box.tmux(*argv).split("\x1e")[1:]]


def escape(text):
    return text.replace("#", "##").replace(",", "#,").replace("}", "#}")


texts = st.text("ab #,}{:;()%é日\\", max_size=8)
MODIFIERS = ["=2", "=/-2/.", "p5", "n", "w", "b", "d", "q", "l", "E", "T", "!", "||", "==", "m", "m/r", "s/a/\\1/"]
MODIFIERS += ["e|/", "e|m|f", "a", "c", "S", "W/n", "P", "L", "N", "C/r", "t", "t/p", "t/f/%H"]
formats = st.recursive(
    texts | st.sampled_from(["@a", "pid", "0", "1e999", "nan", "#S", "#[", "#{"]).filter(bool),
    lambda inner: st.builds(
        lambda start, parts: "#{" + start + ",".join(parts) + "}",
        st.just("?") | st.lists(st.sampled_from(MODIFIERS), max_size=2).map(lambda each: ";".join(each) + ":"),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=6,
).filter(lambda text: "#(" not in text)


@settings(max_examples=15)
@given(st.lists(formats, min_size=20, max_size=20))
def test_any_format_expands(tmux, templates):
    assert len(expand_all(tmux, templates)) == len(templates)


@settings(max_examples=40)
@given(texts)
def test_escaped_text_stays_text_at_any_depth(tmux, text):
    inner = escape(text)
    templates = [inner, f"#{{?pid,{inner},no}}", f"#{{?@none,no,#{{?pid,{inner}}}}}", f"#{{R:{inner},1}}"]
    assert expand_all(tmux, templates) == [text] * 4


@given(st.lists(texts, min_size=1, max_size=4))
def test_splitting_undoes_joining(parts):
    assert [format_syntax.unescape(part) for part in format_syntax.split(",".join(map(escape, parts)))] == parts


@given(st.integers(-(10**6), 10**6), st.integers(1, 10**6))
def test_division_and_remainder_are_cs(left, right):
    quotient, remainder = (int(calculate([name], str(left), str(right))) for name in "/m")
    assert quotient * right + remainder == left and remainder * left >= 0


@given(st.text("ab*?[]\\.^$(|", max_size=6))
def test_an_escaped_pattern_matches_itself(text):
    pattern = "".join(char if char.isalpha() else "\\" + char for char in text)
    assert matches(pattern, text, "") and matches(f"^{pattern}$", text, "r") and not matches(pattern, text + "a", "")


def test_an_empty_match_never_splits_a_character():
    assert substitute("x*", "-", "a語b", False) == "a-語-b-"


def test_short_times_get_coarser():
    now = time.mktime((2024, 6, 20, 12, 0, 0, 0, 0, -1))
    ages = (1 / 24, 3, 60, 400)
    assert [short_time(now - days * 86400, now) for days in ages] == ["11:00", "Mon17", "21Apr", "May23"]


def test_a_value_is_not_expanded_again(tmux):
    tmux.tmux("set", "-g", "@text", "#(touch made) #{pid} #S %H")
    assert tmux.tmux("display", "-p", "#{@text}|#{=50:@text}") == "|".join(["#(touch made) #{pid} #S %H"] * 2) + "\n"


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("#{E:@self}", "format nested too deeply (limit 100)"),
        ("#{?pid," * 3000 + "}" * 3000, "format nested too deeply (limit 100)"),
        ("#{W:" * 30 + "}" * 30, "format takes too many steps (limit 100000)"),
        ("#{R:a,10001}", "repeat count too large (limit 10000)"),
        ("#{R:#{R:#{R:a,10000},10000},10000}", "format too long (limit 8388608 characters)"),
        ("#{p99999999999:pid}", "format too long (limit 8388608 characters)"),
        ("#{@big}" * 10000, "format too long (limit 8388608 characters)"),
        ("#{n:@big}" * 10000, "format too long (limit 8388608 characters)"),
        ("#{E:#{R:#{R:##S,100},10000}}", "format too long to expand (limit 262144 characters)"),
        ("#{m:#{R:[,5000},a}", "pattern too long (limit 4096 characters)"),
        ("#{m/r:^(a|aa)+\\1$,#{R:a,200}b}", "regular expression too slow (limit 0.25 s)"),
    ],
    ids=["self", "deep", "loops", "repeat", "repeats", "padding", "copies", "readings", "length", "pattern", "regex"],
)
def test_runaway_formats_are_stopped(tmux, template, message):
    tmux.tmux("set", "-gF", "@big", "#{p10000:pid}")
    done = tmux.run("tmux", "set", "-g", "@self", "#{E:@self}#{E:@self}", ";", "display", "-p", template)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", message + "\n")


def test_the_version_can_be_overridden_by_the_caller(tmux):
    assert tmux.tmux("display", "-p", "#{version}") == "3.6a\n"
    assert tmux.tmux("display", "-p", "#{version}", env={"SHIMUX_TMUX_VERSION": "3.3a"}) == "3.3a\n"


def test_a_job_is_started_and_not_waited_for(tmux):
    assert tmux.tmux("display", "-p", "[#(tmux wait go; echo late; tmux wait -S #{session_name}-done)]") == "[]\n"
    tmux.tmux("wait", "-S", "go", ";", "wait", "0-done")


def test_the_status_line_shows_a_jobs_last_line_and_runs_nothing_in_it(box):
    (box.work / "lines").write_text("first\n<#S#(echo nested)>\n")
    box.tmux("new", "-d", "-s", "s", "cat", ";", "set", "-g", "status-right", "#(cat lines)")
    with Person(box, "tmux", "attach") as person:
        person.sees("<s>")
