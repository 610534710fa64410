"""Work that `git worktree remove` would lose without a word."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def with_submodule(git, app):
    git(app.parent, "clone", "app", "lib")
    git(app, "-c", "protocol.file.allow=always", "submodule", "add", "../lib", "vendor/lib")
    git(app, "commit", "-m", "Add lib")


def create(box, **options):
    return Path(box.shimux("repo", "worktree-create", "job", **options).strip())


def refusal(box):
    return box.json("repo", "worktree-remove", "job")["error"]["message"]


def test_files_in_a_submodule_that_is_not_checked_out(box, with_submodule):
    notes = create(box) / "vendor/lib/.notes"
    notes.write_text("work")
    assert "vendor/lib/.notes" in refusal(box) and box.json("repo", "worktree-list")[1]["dirty"]
    notes.unlink()
    box.shimux("repo", "worktree-remove", "job")


def test_a_repository_made_in_a_tracked_directory(box, git, with_submodule):
    git(create(box) / "vendor", "init")
    assert "repositories inside it: vendor" in refusal(box)


def test_a_moved_worktree_goes_on_working(box, git, app):
    tree = create(box)
    (tree / "a.txt").write_text("staged\n")
    git(tree, "add", ".")
    moved = tree.rename(box.home / "elsewhere")
    assert "git worktree repair" in refusal(box)
    assert git(moved, "status", "--short") == "M  a.txt"
    shutil.rmtree(moved)
    box.shimux("repo", "worktree-remove", "job", "--missing")


def test_a_submodules_worktree_goes_beside_the_outermost_repository(box, app, with_submodule):
    library = app / "vendor/lib"
    tree = create(box, cwd=library)
    assert tree == app.with_name("app-lib-job")
    listed = box.json("repo", "worktree-list", cwd=tree)
    assert [(one["path"], one["dirty"]) for one in listed] == [(str(library), False), (str(tree), False)]
    box.shimux("repo", "worktree-remove", tree)
    assert not tree.exists()
