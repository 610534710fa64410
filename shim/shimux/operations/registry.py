"""The table of verbs, and the import of the one module that a call needs."""

import functools
import importlib
from typing import Any

from shimux.operations.declare import Group, Operation

AnyOperation = Operation[Any, Any]

VERBS_BY_MODULE = {
    "operations.sessions.start": ("new", "run", "restart", "split"),
    "operations.sessions.manage": ("ls", "tree", "kill", "rename", "resize", "pause", "resume"),
    "operations.sessions.workspace": ("label", "focus"),
    "operations.sessions.restore": ("restore",),
    "operations.sessions.signals": ("signal",),
    "operations.sessions.caller_process": ("inheritance",),
    "operations.input.keys": ("send", "type", "press", "is-typing"),
    "operations.input.mouse": ("click", "hover", "drag", "scroll"),
    "operations.output.wait": ("wait",),
    "operations.output.capture": ("capture",),
    "operations.output.cells": ("cells",),
    "operations.output.exec": ("exec", "commands"),
    "operations.output.read": ("read", "mark"),
    "operations.output.grep": ("grep",),
    "operations.output.screenshot": ("screenshot-frame", "screenshot"),
    "operations.output.export": ("export-recording", "export-past", "export"),
    "operations.sessions.attach": ("attach", "notify"),
    "operations.files.open": ("open", "diff"),
    "operations.files.projects": ("repo.add", "repo.ls", "repo.rm"),
    "operations.files.worktrees": ("repo.worktree-list", "repo.worktree-create", "repo.worktree-remove"),
    "operations.agents.spawn": ("agent.spawn", "agent.ls", "agent.peers", "agent.stats", "agent.kinds", "agent.type"),
    "operations.agents.signals": ("agent.report", "agent.explain"),
    "operations.agents.background": ("bg", "bg-wake"),
    "operations.agents.mail": ("agent.send", "agent-confirm", "agent.inbox", "agent.wait"),
    "operations.board.events": ("events",),
    "operations.board.remote": ("board-rows",),
    "api.verbs": ("api.list", "api.describe", "api.call"),
    "mcp.verbs": ("mcp.serve", "mcp.call"),
    "operations.agents.skill": ("skill",),
    "remote.verbs": ("remote.ls", "remote.call"),
    "operations.server.lifecycle": ("status", "ping", "server.stop", "server.restart", "server.log"),
    "cli.verbs": ("help", "completions"),
    "operations.server.version": ("version",),
    "operations.server.doctor": ("doctor",),
    "operations.server.setup": ("alias", "install-cli"),
}
"""Modules are under `shimux`. Within a group, `help` lists the verbs in this order."""
_MODULE_OF = {verb: module for module, verbs in VERBS_BY_MODULE.items() for verb in verbs}


@functools.cache
def declared_in(module: str) -> dict[str, AnyOperation]:
    """The operations that a module declares itself, by name."""
    name = f"shimux.{module}"
    members = vars(importlib.import_module(name)).values()
    return {one.name: one for one in members if isinstance(one, Operation) and one.handler.__module__ == name}


def find(name: str) -> AnyOperation | None:
    return declared_in(_MODULE_OF[name])[name] if name in _MODULE_OF else None


def public() -> list[AnyOperation]:
    """Every operation that users can call, by group."""
    operations = [declared_in(module)[verb] for verb, module in _MODULE_OF.items()]
    groups = [group for group in Group if group is not Group.INTERNAL]
    return [operation for group in groups for operation in operations if operation.group is group]
