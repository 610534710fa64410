"""Finds the declared operations."""

import functools
import importlib
import os
from collections.abc import Iterator
from typing import Any

from shimux.operations.declare import Group, Operation

AnyOperation = Operation[Any, Any]


def _modules() -> Iterator[dict[str, AnyOperation]]:
    # Looking up a verb imports modules only until it is found, and the first call is nearly always a session verb.
    for module in ("starting", "sessions", *_module_names()):
        yield _declared_in(module)


@functools.cache
def _module_names() -> list[str]:
    files = sorted(os.listdir(os.path.dirname(__file__)))
    return [name.removesuffix(".py") for name in files if name.endswith(".py") and not name.startswith("_")]


@functools.cache
def _declared_in(module: str) -> dict[str, AnyOperation]:
    members = vars(importlib.import_module(f"shimux.operations.{module}")).values()
    return {member.name: member for member in members if isinstance(member, Operation)}


def find(name: str) -> AnyOperation | None:
    return next((operations[name] for operations in _modules() if name in operations), None)


def public() -> list[AnyOperation]:
    """Every operation that users can call, by group and then in order of declaration."""
    operations = {name: operation for module in _modules() for name, operation in module.items()}
    groups = [group for group in Group if group is not Group.INTERNAL]
    return [operation for group in groups for operation in operations.values() if operation.group is group]
