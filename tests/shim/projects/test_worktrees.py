import shutil
from pathlib import Path

import pytest


@pytest.fixture
def tree(box, app):
    return Path(box.json("repo", "worktree-create", "fix/x")["path"])


def refusal(box, *words):
    return box.json("repo", "worktree-remove", *words)["error"]


def commit(git, directory):
    (directory / "new.txt").write_text("work\n")
    git(directory, "add", ".")
    git(directory, "commit", "-m", "Work")
    return git(directory, "rev-parse", "HEAD")


def test_a_worktree_is_made_listed_and_removed_without_a_server(box, git, app):
    tree = app.with_name("app-fix-x")
    assert box.shimux("repo", "worktree-create", "fix/x") == f"{tree}\n"
    assert git(tree, "branch", "--show-current") == "fix/x"
    listed = [(one["path"], one["branch"], one["main"]) for one in box.json("repo", "worktree-list", cwd=tree)]
    assert listed == [(str(app), "main", True), (str(tree), "fix/x", False)]
    assert "the branch fix/x stays" in box.shimux("repo", "worktree-remove", "fix/x")
    assert not tree.exists() and not box.socket.exists()
    odd = box.home / "-odd\nname \udcff"
    assert box.json("repo", "worktree-create", "fix/x", odd)["new_branch"] is False
    assert box.json("repo", "worktree-remove", odd, "--delete-branch", cwd=box.home)["branch_deleted"]
    assert not odd.exists() and git(app, "branch") == "* main"


def test_where_a_new_branch_starts(box, git, app):
    first, second = git(app, "rev-parse", "HEAD"), commit(git, app)
    git(app, "branch", "theirs", first)
    clone = box.home / "clone"
    git(box.home, "clone", app, clone)
    for words, head in [(["mine"], second), (["old", "--from", "HEAD~"], first), (["theirs"], first)]:
        assert git(box.json("repo", "worktree-create", *words, "-C", clone)["path"], "rev-parse", "HEAD") == head
    assert box.json("repo", "worktree-create", "theirs", "--from", "HEAD")["error"]["code"] == "exists"
    assert git(clone, "rev-parse", "--abbrev-ref", "theirs@{upstream}") == "origin/theirs"


@pytest.mark.parametrize(("bare", "made"), [("lib.git", "lib-x"), ("lib/.bare", "lib/x")])
def test_worktrees_of_a_bare_repository(box, git, app, bare, made):
    git(box.home, "clone", "--bare", app, bare)
    assert box.json("repo", "worktree-create", "x", cwd=box.home / bare)["path"] == str(box.home / made)
    box.shimux("repo", "worktree-remove", ".", cwd=box.home / made)
    assert not (box.home / made).exists()


def test_a_refused_creation_leaves_nothing(box, git, app):
    box.shimux("run", "-n", "taken", "--", "cat")
    for words, code in [
        (["a b"], "usage"),
        (["--", "--detach"], "usage"),
        (["x", box.home], "exists"),
        (["x", "--from", "nowhere"], "not_found"),
        (["main"], "exists"),
        (["main/x"], "git"),
        (["x", "--spawn-session", "-n", "taken"], "duplicate"),
        (["x", "-C", box.home], "not_a_repository"),
        (["x", "-C", "unknown"], "not_found"),
    ]:
        assert box.json("repo", "worktree-create", *words)["error"]["code"] == code, words
    assert git(app, "branch") == "* main" and list(app.parent.iterdir()) == [app]


@pytest.mark.parametrize(
    ("name", "hiding"),
    [
        ("a.txt", ["status"]),
        ("a.txt", ["update-index", "--assume-unchanged", "a.txt"]),
        ("a.txt", ["update-index", "--skip-worktree", "a.txt"]),
        ("notes", ["config", "status.showUntrackedFiles", "no"]),
        (".env", ["status"]),
    ],
)
def test_files_are_discarded_only_by_force(box, git, tree, name, hiding):
    git(tree, *hiding)
    (tree / name).write_text("precious\n")
    error = refusal(box, "fix/x")
    assert error["code"] == "dirty" and name in error["message"]
    assert (tree / name).read_text() == "precious\n"
    box.shimux("repo", "worktree-remove", "fix/x", "--force")
    assert not tree.exists()


def test_caches_and_copies_are_no_loss_but_other_ignored_files_are(box, app, tree):
    for directory in (app, tree):
        (directory / ".env").write_text("KEY=1\n")
    for name in ("pkg/__pycache__/a.pyc", "build/CACHEDIR.TAG", "build/x.o"):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).touch()
    box.shimux("repo", "worktree-remove", tree)
    box.shimux("repo", "worktree-create", "fix/x")
    (app / ".env").rename(tree / ".env")
    (app / ".env").symlink_to(tree / ".env")
    assert "ignored files: .env" in refusal(box, tree)["message"]
    (tree / "notes").touch()
    assert "notes" in refusal(box, tree, "--discard-ignored")["message"]
    (tree / "notes").unlink()
    box.shimux("repo", "worktree-remove", tree, "--discard-ignored")


def test_unmerged_commits_stay_on_their_branch(box, git, app, tree):
    head = commit(git, tree)
    assert "1 unmerged" in box.shimux("repo", "worktree-list")
    assert refusal(box, tree)["code"] == refusal(box, tree, "--allow-unmerged", "--delete-branch")["code"] == "unmerged"
    for flag in ("--allow-unmerged", "--force"):
        box.shimux("repo", "worktree-remove", tree, flag)
        assert git(app, "rev-parse", "fix/x") == head
        box.shimux("repo", "worktree-create", "fix/x")
    git(app, "merge", "fix/x")
    box.shimux("repo", "worktree-remove", tree, "--delete-branch")


def test_commits_on_a_detached_head_count_even_when_the_directory_is_gone(box, git, tree):
    git(tree, "switch", "--detach")
    head = commit(git, tree)
    assert "detached HEAD" in refusal(box, tree, "--allow-unmerged")["message"]
    shutil.rmtree(tree)
    assert box.json("repo", "worktree-list")[1]["missing"] and refusal(box, tree.name)["code"] == "unmerged"
    assert head[:12] in box.shimux("repo", "worktree-remove", tree.name, "--force")
    assert len(box.json("repo", "worktree-list")) == 1


def test_a_rebase_under_way_is_refused_from_within_a_hook_too(box, git, app, tree):
    git(tree, "-c", "sequence.editor=echo break >", "rebase", "-i", "HEAD")
    hook = {"GIT_DIR": str(app / ".git"), "GIT_WORK_TREE": str(app)}
    assert "rebase under way" in box.json("repo", "worktree-remove", tree, env=hook)["error"]["message"]


def test_what_not_even_force_removes(box, git, app, tree):
    box.shimux("repo", "worktree-create", "inner", tree / "build/inner")
    git(app, "worktree", "lock", tree / "build/inner")
    for word, cause in [("main", "main worktree"), ("fix/x", "holds other worktrees"), ("inner", "locked")]:
        assert cause in refusal(box, word, "--force")["message"]
    assert refusal(box, box.home, "--force")["code"] == "not_found"


def test_the_spawned_shell_goes_with_its_worktree_only_while_it_is_idle(box, app):
    created = box.json("repo", "worktree-create", "x", "--spawn-session")
    assert box.shimux("exec", "app-x", "pwd") == created["path"] + "\n"
    assert box.json("repo", "worktree-list")[1]["sessions"] == ["app-x"]
    box.shimux("exec", "app-x", "sleep 1000 &")
    assert refusal(box, "x")["code"] == "in_use"
    box.shimux("exec", "app-x", "kill %1; wait")
    assert box.json("repo", "worktree-remove", "x")["killed"] == ["app-x"]
    assert box.json("ls") == []


def test_what_a_program_saves_as_it_is_ended_is_kept(box, tree):
    saver = "trap 'echo saved > draft; exit' TERM; echo ready; while :; do sleep 1; done"
    box.shimux("run", "-n", "editor", "--cwd", tree, "--wait-for", "ready", "--", "sh", "-c", saver)
    box.shimux("run", "-n", "elsewhere", "--", "cat")
    assert "running sessions: editor (" in refusal(box, tree)["message"]
    assert "draft" in refusal(box, tree, "--kill-sessions")["message"]
    assert box.shimux("ls", "-q") == "elsewhere\n" and (tree / "draft").read_text() == "saved\n"
