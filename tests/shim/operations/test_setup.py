import os

import pytest

from support.sandbox import EXECUTABLE

TARGET = os.path.realpath(EXECUTABLE)


def checks(box, **options):
    return {check["name"]: check for check in box.json("doctor", **options)["checks"]}


def test_the_alias_is_made_used_and_removed(box):
    directory = box.work / "new dir"
    done = box.run("shimux", "alias", "--dir", "new dir", check=True)
    assert done.stdout == f"{directory}/tmux -> {TARGET}\n" and "is not on PATH" in done.stderr
    assert box.run(directory / "tmux", "-V").stdout == "tmux 3.6a\n"
    assert box.json("alias", "--dir", directory)["changed"] is False
    assert box.json("alias", "--dir", directory, "--remove")["changed"] is True
    assert box.json("alias", "--dir", directory, "--remove")["changed"] is False
    assert list(directory.iterdir()) == [] and not box.socket.exists()


def test_the_alias_goes_beside_shimux_by_default(box):
    (box.bin / "tmux").unlink()
    assert box.run("shimux", "alias", check=True).stderr == ""
    assert os.path.realpath(box.bin / "tmux") == TARGET


@pytest.mark.parametrize("kind", ["file", "link", "dangling link", "directory"])
@pytest.mark.parametrize("flags", [[], ["--remove"]])
def test_what_is_not_ours_is_left_alone(box, kind, flags):
    path = box.work / "tmux"
    if kind == "file":
        path.write_text("theirs")
    elif kind == "directory":
        path.mkdir()
    else:
        path.symlink_to("/bin/sh" if kind == "link" else "nowhere")
    before = path.lstat().st_ino
    assert box.json("alias", "--dir", ".", *flags)["error"]["code"] == "not_ours"
    assert path.lstat().st_ino == before


def test_the_alias_of_a_removed_installation_is_mended(box):
    (box.work / "tmux").symlink_to(box.root / "gone" / "shimux")
    assert box.json("alias", "--dir", ".")["changed"] and os.path.realpath(box.work / "tmux") == TARGET


def test_a_tmux_that_comes_first_is_named(box):
    other = box.work / "tmux"
    other.write_text("#!/bin/sh\n")
    other.chmod(0o755)
    env = {"PATH": f"{box.work}:{box.env['PATH']}"}
    assert f"{other} comes first on PATH" in box.run("shimux", "alias", "--dir", box.bin, env=env, check=True).stderr
    assert checks(box, env=env)["tmux"]["fix"] == f"put {box.bin} before {box.work} on PATH"


def test_install_cli(box):
    assert box.json("install-cli")["path"] == str(box.home / ".local/bin/shimux")
    assert box.run(box.home / ".local/bin/shimux", "--version").stdout == box.shimux("--version")
    assert box.json("install-cli", "--path", ".")["path"] == str(box.work / "shimux")
    assert box.json("install-cli", "--path", TARGET)["changed"] is False
    assert not os.path.islink(TARGET)


def test_install_cli_replaces_another_file_only_when_forced(box):
    path = box.work / "sx"
    path.write_text("theirs")
    assert box.json("install-cli", "--path", path)["error"]["code"] == "not_ours"
    assert box.json("install-cli", "--path", path / "below")["error"]["code"] == "io"
    assert path.read_text() == "theirs"
    assert box.json("install-cli", "--path", path, "--force")["changed"]
    assert os.readlink(path) == TARGET and list(box.work.iterdir()) == [path]


def test_doctor_finds_nothing_wrong_and_starts_no_server(box):
    diagnosis = box.json("doctor")
    assert diagnosis["ok"] and not box.socket.parent.exists()
    assert {"install", "engine", "path", "tmux", "terminfo", "socket"} <= {
        check["name"] for check in diagnosis["checks"]
    }
    assert all((check["status"] == "ok") == (check["fix"] is None) for check in diagnosis["checks"])


def test_doctor_says_how_to_mend_the_socket_directory(box):
    box.socket.parent.mkdir()
    box.socket.parent.chmod(0o777)
    done = box.run("shimux", "doctor")
    assert done.returncode == 1 and f"fix: chmod 700 {box.socket.parent}" in done.stdout


def test_doctor_reports_the_engine(box):
    assert checks(box, env={"SHIMUX_ENGINE": "pyte"})["engine"]["status"] == "warning"
    assert checks(box, env={"SHIMUX_ENGINE": "nonsense"})["engine"]["status"] == "problem"


def test_doctor_reports_missing_terminfo_and_a_missing_shimux(box):
    (box.work / "tput").write_text("#!/bin/sh\nexit 3\n")
    (box.work / "tput").chmod(0o755)
    done = box.run(EXECUTABLE, "doctor", env={"PATH": str(box.work)})
    assert "no entry for xterm-256color" in done.stdout and "shimux is not on PATH" in done.stdout


def test_doctor_reports_the_users_files(box):
    (box.home / "app").mkdir()
    box.shimux(box.home / "app")
    (box.home / "app").rmdir()
    assert "shimux repo rm app" in checks(box)["projects"]["fix"]
    (box.home / ".local/share/shimux/projects.json").write_text("{")
    (box.home / "config.toml").write_text("[")
    found = checks(box, env={"SHIMUX_CONFIG": str(box.home / "config.toml")})
    assert "projects.json is damaged" in found["projects"]["detail"] and "config.toml" in found["config"]["detail"]
    assert found["projects"]["status"] == found["config"]["status"] == "problem"
