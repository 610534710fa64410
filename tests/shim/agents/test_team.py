"""A parent session directs three agents, each in a worktree of its own."""

import json
import shlex
from pathlib import Path

from support.agents import Agent, configure, eventually
from support.panes import shell

NAMES = ("api", "docs", "web")


def test_three_agents_in_three_worktrees(box):
    configure(box)
    repository = box.work / "my app"
    box.run("git", "init", "-q", repository, check=True)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    box.run("git", *identity, "commit", "-qm", "Start", "--allow-empty", cwd=repository, check=True)
    parent = shell(box, "bash", repository)

    def call(*words):
        output, _ = parent.exec(shlex.join(["shimux", "--json", *words]))
        return json.loads(output)

    trees = {name: Path(parent.exec(f"shimux repo worktree-create {name}")[0].strip()) for name in NAMES}
    for name, tree in trees.items():
        call("agent", "spawn", "standin", f"You work on {name}.", "--name", name, "--cwd", str(tree))
    listed = [(one["name"], one["parent"], Path(one["cwd"])) for one in call("agent", "ls")]
    assert listed == [(name, parent.name, trees[name]) for name in NAMES]

    report = 'shimux agent send parent "done on $(git branch --show-current)"'
    gate = f"until test -e {box.root}/go; do sleep 0.02; done"
    tasks = {"api": f"!{report}", "docs": f"!{report}", "web": f"!echo draft >notes.txt; {gate}; {report}"}
    for name in NAMES:
        assert call("agent", "type", name, tasks[name])["sent"]

    # One message is read before a kill, one is stored across it, and one is waited for across another.
    messages = call("agent", "wait", "--from", "api")["messages"]
    eventually(lambda: call("agent", "inbox", "--peek"))
    box.kill_server()
    messages += call("agent", "wait")["messages"]
    parent.out("send", f"shimux --json agent wait >{box.root}/last", "Enter", "--wait-idle")
    box.kill_server()
    (box.root / "go").touch()
    parent.out("wait", "--command")
    messages += json.loads((box.root / "last").read_text())["messages"]
    box.kill_server()
    assert [(one["sender"], one["body"]) for one in messages] == [(name, f"done on {name}") for name in NAMES]
    assert call("agent", "inbox") == []
    assert [Agent(box, name).heard() for name in NAMES] == [[f"You work on {name}.", tasks[name]] for name in NAMES]

    call("kill", *NAMES)
    refusals = {name: call("repo", "worktree-remove", name).get("error") for name in NAMES}
    assert (refusals["api"], refusals["docs"]) == (None, None)
    assert "notes.txt" in refusals["web"]["message"]
    assert [name for name in NAMES if trees[name].exists()] == ["web"]
    assert (trees["web"] / "notes.txt").read_text() == "draft\n"
    call("repo", "worktree-remove", "web", "--force")
    assert not trees["web"].exists()
