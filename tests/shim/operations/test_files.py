import pytest

from support.installed import installed
from support.person import Person

VIM = {"SHIMUX_EDITOR": "vim -N -u NONE -i NONE -n"}
GIT = VIM | {
    "EDITOR": "shimux open --wait",
    "GIT_AUTHOR_NAME": "t",
    "GIT_COMMITTER_NAME": "t",
    "EMAIL": "t@example.com",
}


@pytest.fixture
def repository(box):
    installed("vim")
    box.run("git", "init", "-q", check=True)
    return box


def start_commit(box):
    git = box.start("git", "commit", "-q", "--allow-empty", env=GIT)
    assert "session edit-commit-editmsg;" in git.stderr.readline()
    box.shimux("wait", "edit-", "Please enter the commit message")
    return git


def subjects(box):
    return box.run("git", "log", "--format=%s").stdout.splitlines()


def test_git_commits_what_a_script_types(repository):
    for subject in ("first", "second"):
        git = start_commit(repository)
        repository.shimux("send", "edit-", f"i{subject}", "Escape", ":wq", "Enter")
        assert git.wait() == 0
    assert subjects(repository) == ["second", "first"]


def test_git_commits_what_a_person_types(repository):
    with Person(repository, "git", "commit", "-q", "--allow-empty", env=GIT) as person:
        person.sees("Please enter the commit message")
        person.type("iby a person")
        person.sees("INSERT")
        person.type("\x1b:wq\r")
        assert person.wait() == 0
    assert subjects(repository) == ["by a person"]


@pytest.mark.parametrize("kill", [["shimux", "kill", "edit-commit-editmsg"], ["tmux", "kill-server"]])
def test_killing_the_editor_aborts_the_commit(repository, kill):
    git = start_commit(repository)
    repository.shimux("send", "edit-", "isaved", "Escape", ":w", "Enter", "--wait-for", "written")
    repository.run(*kill, check=True)
    assert git.wait() != 0
    assert subjects(repository) == []


def test_a_killed_editor_that_exits_0_is_still_a_failure(box):
    editor = {"SHIMUX_EDITOR": "sh -c 'trap \"exit 0\" TERM; echo up; while :; do read x; done'"}
    opener = box.start("shimux", "open", "--wait", "-n", "e", "f", env=editor)
    opener.stderr.readline()
    box.shimux("wait", "e", "up")
    box.shimux("kill", "e")
    assert (opener.wait(), opener.stderr.read()) == (1, "shimux: the editor's session was killed\n")


def test_the_wait_outlives_the_server_and_passes_on_the_status(box):
    opener = box.start("shimux", "open", "--wait", "f", env={"SHIMUX_EDITOR": "sh -c 'read x; exit 9'"})
    opener.stderr.readline()
    box.kill_server()
    box.shimux("press", "edit-f", "Enter")
    assert opener.wait() == 9


@pytest.mark.parametrize(
    ("words", "position"),
    [(["f.txt:2:3"], "2,3"), (["open", "--goto", "f.txt:3:"], "3,1"), (["+2", "f.txt"], "2,1"), (["f.txt"], "1,1")],
)
def test_vim_opens_at_the_position(box, words, position):
    installed("vim")
    (box.work / "f.txt").write_text("one\ntwo\nthree\n")
    box.shimux(*words, env={"SHIMUX_EDITOR": "vim -N -u NONE -i NONE -n --cmd 'set ruler'"})
    assert position in box.shimux("wait", "edit-f-txt", "--screen", "All").split()


def recording_editor(box, name):
    script = box.bin / name
    script.write_text(f'#!/bin/sh\nprintf "%s\\n" {name} "$@" > "$HOME/called"\n')
    script.chmod(0o755)
    return lambda: (box.home / "called").read_text().splitlines()


@pytest.mark.parametrize("name", ["notes:12", "-rf", "+3", "a b é.txt", "$(x)"])
def test_an_existing_file_is_opened_by_its_literal_name(box, name):
    called = recording_editor(box, "mine")
    (box.work / name).touch()
    box.shimux("open", "--wait", "--", name, env={"EDITOR": "mine"})
    assert called() == ["mine", f"{box.work}/{name}"]


def test_variables_that_point_back_at_shimux_are_passed_over(box):
    called = recording_editor(box, "editor")
    box.shimux("open", "--wait", "f:4", env={"VISUAL": "shimux open --wait", "EDITOR": str(box.bin / "shimux")})
    assert called() == ["editor", "+4", f"{box.work}/f"]


def test_a_wrapper_that_calls_shimux_again_does_not_loop(box):
    called = recording_editor(box, "editor")
    (box.bin / "wrapper").write_text('#!/bin/sh\nexec shimux open --wait "$@"\n')
    (box.bin / "wrapper").chmod(0o755)
    box.shimux("open", "--wait", "f", env={"EDITOR": "wrapper"})
    assert called() == ["editor", f"{box.work}/f"]


def test_errors_name_the_cause(box):
    assert "EDITOR names an editor" in box.run("shimux", "open", "f", env={"EDITOR": "no-such-editor"}).stderr
    assert "no such directory" in box.run("shimux", "open", "missing/f").stderr
    assert "no such file" in box.run("shimux", "diff", "a", "b").stderr


@pytest.mark.parametrize("with_vim", [True, False])
def test_diff_shows_both_files_side_by_side(box, with_vim):
    installed("vim" if with_vim else "less")
    (box.work / "a").write_text("same\nleft\n")
    (box.work / "b").write_text("same\nright\n")
    for program in ("diff", "tput", "less"):
        (box.bin / program).symlink_to(installed(program))
    box.shimux("diff", "a", "b", env=VIM if with_vim else {"PATH": str(box.bin)})
    assert box.json("wait", "diff-b", "--screen", "--regex", "left.*right")["met"]
