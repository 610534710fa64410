import pytest


@pytest.fixture
def git(box):
    identity = {f"GIT_{role}_{fact}": "t@example.com" for role in ("AUTHOR", "COMMITTER") for fact in ("NAME", "EMAIL")}
    box.env |= identity | {"GIT_CONFIG_NOSYSTEM": "1"}
    return lambda directory, *words: box.run("git", "-C", directory, *words, check=True).stdout.strip()


@pytest.fixture
def app(box, git):
    """A repository with one commit, in which the sandbox's commands then run."""
    path = box.work = box.home / "my café" / "app"
    path.mkdir(parents=True)
    (path / "a.txt").write_text("one\n")
    (path / ".gitignore").write_text(".env\nbuild/\n__pycache__/\n")
    git(path, "init", "-b", "main")
    git(path, "add", ".")
    git(path, "commit", "-m", "Begin")
    return path
