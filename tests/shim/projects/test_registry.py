import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).with_name("projects-version-1.json").read_bytes()


@pytest.fixture
def file(box):
    path = box.home / ".local/share/shimux/projects.json"
    path.parent.mkdir(parents=True)
    return path


def made(box, name):
    (box.home / name).mkdir(parents=True)
    return box.home / name


def projects(box, **options):
    return {one["name"]: one["path"] for one in box.json("repo", "ls", **options)}


@pytest.mark.parametrize("with_server", [False, True])
def test_every_way_to_register_and_to_forget(box, with_server):
    if with_server:
        box.shimux("run", "--", "cat")
    one, two, three, four = (made(box, name) for name in ("a/web", "b/web", "it's é", "d"))
    assert box.shimux(".", cwd=one) == f"registered {one} as project web\n"
    box.shimux(two)
    box.shimux("open", "it's é", cwd=box.home)
    box.shimux("repo", "add", "-n", "docs", cwd=four)
    (box.work / "link").symlink_to(one)
    assert box.json("link") == {"name": "web", "path": str(one), "changed": False}
    assert box.json("repo", "add", two, "-n", "web")["error"]["code"] == "duplicate"
    assert box.json("repo", "add", two, "-n", "a/b")["error"]["code"] == "usage"
    assert projects(box) == {"web": str(one), "web-2": str(two), "it's é": str(three), "docs": str(four)}
    box.shimux("open", two, "-n", "api")
    four.rmdir()
    assert f"{four} (missing)" in box.shimux("repo", "ls")
    for word in ("web", four, "."):
        box.shimux("repo", "rm", word, cwd=three)
    assert box.json("repo", "rm", "web")["error"]["code"] == "not_found"
    assert projects(box) == {"api": str(two)} and one.is_dir() and box.socket.exists() == with_server


def test_a_temporary_directory_is_refused(box):
    scratch = made(box, "scratch")
    (box.home / "link").symlink_to(box.work)
    for word, real in [(".", box.work), (box.home / "link", box.work), (scratch, scratch)]:
        done = box.run("shimux", word, env={"TMPDIR": str(scratch)})
        assert done.returncode == 1 and f"`shimux new {real}`" in done.stderr
    assert projects(box) == {}


@pytest.mark.parametrize(
    "saved", [SAMPLE, b"\xef\xbb\xbf" + SAMPLE.replace(b"\n", b"\r\n"), SAMPLE.decode().encode("utf-16")], ids=len
)
def test_version_1_is_read_and_written(box, file, saved):
    file.write_bytes(saved)
    assert projects(box) == {"web": "/missing/src/web", "café": "/missing/My Documents/caf\udce9"}
    box.shimux(made(box, "new"))
    box.shimux("repo", "rm", "new")
    assert file.read_bytes() == SAMPLE


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "line 1"),
        (SAMPLE[:60], "line 5"),
        (b"[]", "damaged"),
        (SAMPLE.decode().encode("latin-1"), "can't decode"),
        (SAMPLE.replace(b'"web"', b"3"), "name: expected str"),
        (SAMPLE.replace(b'"web",', b'"web", "note": "mine",'), "unknown field 'note'"),
        (SAMPLE.replace(b"/missing/src", b"src"), "not an absolute path"),
        (b'{"version": 2, "projects": {}}', "upgrade shimux"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_newer_file_is_reported_and_left_alone(box, file, saved, cause):
    file.write_bytes(saved)
    for words in (["add", box.home], ["rm", "web"], ["ls"]):
        done = box.run("shimux", "repo", *words)
        assert done.returncode == 1 and str(file) in done.stderr and cause in done.stderr
    assert file.read_bytes() == saved


def test_writers_at_once_lose_nothing_and_a_link_stays_a_link(box, file):
    kept = box.home / "dotfiles.json"
    file.symlink_to(kept)
    writers = [box.start("shimux", made(box, f"p{number}")) for number in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    assert file.is_symlink() and len(json.loads(kept.read_text())["projects"]) == 8


def test_a_write_that_fails_leaves_the_old_file(box, file):
    file.write_bytes(SAMPLE)
    done = box.run("sh", "-c", 'ulimit -f 0; exec shimux "$0"', made(box, "new"))
    assert "cannot write" in done.stderr and file.read_bytes() == SAMPLE


def test_sessions_are_grouped_by_project_with_its_worktrees(box, app):
    inner = app / "vendor"
    inner.mkdir()
    box.shimux("run", "-n", "stray", "--cwd", made(box, "my café/app2"), "--", "cat")
    box.shimux("run", "-n", "deep", "--cwd", inner, "--", "cat")
    box.shimux(app)
    box.shimux(inner)
    box.shimux("repo", "worktree-create", "x", "--spawn-session", "--repo", "app", cwd=box.home)
    box.kill_server()
    grouped = [(one["project"], one["name"]) for one in box.json("ls", "--by-project")]
    assert grouped == [("app", "app-x"), ("vendor", "deep"), (None, "stray")]
    assert [line.split()[0] for line in box.shimux("ls", "-p").splitlines()] == ["PROJECT", "app", "vendor", "-"]
    headings = [line for line in box.shimux("tree", "-p").splitlines() if line[0] != " "]
    assert headings == ["app", "vendor", "(no project)"]
    assert box.shimux("ls", "-q", "--project", ".") == "app-x\n"
    assert [one["sessions"] for one in box.json("repo", "ls")] == [["app-x"], ["deep"]]


@pytest.mark.parametrize("verb", ["ls", "tree"])
def test_a_mistyped_project_is_an_error_without_a_server(box, verb):
    box.shimux("repo", "add", "-n", "app", box.home)
    assert box.json(verb, "--project", "app") == []
    assert box.json(verb, "--project", "ap")["error"]["code"] == "not_found"
