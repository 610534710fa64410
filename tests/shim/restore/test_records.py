import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from shimux.agents.kinds import BUILT_IN
from shimux.restore import agent_options, records, secrets
from support import reboots

SAMPLE = Path(__file__).with_name("record-1.json")
KILLED_WRITERS = """
import os, random, signal, sys, time
from shimux.restore import records
sessions, chance = records.read(sys.argv[1]), random.Random(1)
for _ in range(200):
    if (child := os.fork()) == 0:
        while True:
            records.write(sys.argv[2], sessions * chance.choice([1, 20]))
    time.sleep(chance.uniform(0, 0.01))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    assert records.read(sys.argv[2]) in (sessions, sessions * 20)
"""


def test_a_record_of_version_1_is_restored(box):
    box.shimux("new")
    reboots.reboot(box, "keeper first")
    shutil.copy(SAMPLE, reboots.records(box)[0])
    assert box.json("restore")["waiting"] == ["%1"]
    shown = "#S #I #W #{pane_left} #{pane_width} #{pane_active} #{pane_start_command}"
    assert box.tmux("lsp", "-a", "-F", shown) == 'dev 3 edit 0 49 0 \ndev 3 edit 50 30 1 "make watch"\n'


def test_every_field_of_version_1_is_read(tmp_path):
    records.write(str(tmp_path / "copy.json"), records.read(str(SAMPLE)))

    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return all(map(within, old, new)) if isinstance(old, list) else old == new

    assert within(json.loads(SAMPLE.read_text()), json.loads((tmp_path / "copy.json").read_text()))


def test_200_kills_of_a_writer_never_leave_an_unreadable_record(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "r.json")
    subprocess.run([sys.executable, "-c", KILLED_WRITERS, SAMPLE, tmp_path / "r.json"], check=True)


def test_kills_of_a_busy_server_never_leave_an_unreadable_record(box):
    chance = random.Random(1)
    box.tmux("new", "-d", "-s", "busy", "while tmux renamew x$((n = n + 1)); do sleep .05; done")
    reboots.await_record(box, "busy")
    for _ in range(int(os.environ.get("SHIMUX_REBOOTS", "1"))):
        time.sleep(chance.uniform(0, 1.2))
        reboots.reboot(box)
        assert box.shimux("restore", "--run") == "busy\n"


@pytest.mark.parametrize(
    "line",
    [
        "curl -H 'Authorization: Bearer s3cr3t' https://example.org",
        "curl -H 'X-Api-Key: s3cr3t' https://example.org",
        "curl -u me:s3cr3t https://example.org",
        "psql postgres://me:s3cr3t@db/main",
        "mysql -u me -ps3cr3t",
        "env GITHUB_TOKEN=s3cr3t make",
        "sh -c 'PGPASSWORD=s3cr3t psql'",
        "jupyter lab --NotebookApp.token=s3cr3t",
        "tool --api-key s3cr3t",
        "tool --password 'two s3cr3t words'",
        "tool ghp_s3cr3t0123456789abcdef",
        "tool from-s3cr3t-variable",
        "redis-cli -a plain.s3cr3t",
        "redis-cli -aplain.s3cr3t",
        "tool 9fA81kQz0s3cr3t77bX2",
        "curl https://example.org/hooks/T01/9fA81kQz0s3cr3t77bX2",
    ],
)
def test_a_secret_is_withheld(line):
    words = shlex.split(line)
    found = secrets.found_in(words, {"MY_SECRET": "from-s3cr3t-variable", "R": "plain.s3cr3t"})
    assert "s3cr3t" not in " ".join(secrets.withhold(words, found))


@pytest.mark.parametrize(
    "line",
    [
        "PORT=3000 npm run dev",
        "python -m myproject --max-tokens 4096 --token-file ./token",
        "pytest tests/test_auth.py::test_login -k password",
        "ssh -p 2222 me@host",
        "sh -c 'deploy --token $TOKEN'",
    ],
)
def test_an_ordinary_command_is_kept_whole(line):
    assert secrets.found_in(shlex.split(line), {"CONDA_DEFAULT_ENV": "myproject", "USER": "me"}) == {}


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("claude --permission-mode plan 'zq now'", "claude --permission-mode plan <withheld>"),
        ("env A=1 /bin/claude -p a --verbose", "env A=1 /bin/claude -p <withheld> --verbose"),
        ("aider --message=zq /etc", "aider --message=<withheld> /etc"),
        ("sh -c 'cd /; codex \"zq now\"'", "sh -c cd /; codex <withheld>"),
        ("'cd claude && gemini --yolo'", "cd claude && gemini --yolo"),
        ("grep claude notes", "grep claude notes"),
    ],
)
def test_a_command_that_starts_an_agent_loses_its_prompt(line, kept):
    words = shlex.split(line)
    prompts = dict.fromkeys(agent_options.prompts_in(words, BUILT_IN, "/"), "")
    assert " ".join(secrets.shown(secrets.withhold(words, prompts))) == kept
