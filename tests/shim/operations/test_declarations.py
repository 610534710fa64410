"""The tables that describe operations agree with the operations."""

import dataclasses
import subprocess
import sys
from pathlib import Path
from typing import get_args

import shimux
from shimux.operations import registry
from shimux.operations.declare import TARGET_ERRORS, Scope
from shimux.operations.errors import COMMON_ERRORS, PUBLIC_CODE, public_error
from shimux.operations.output.wait import WAIT_ERRORS, WaitOptions
from shimux_core.base import errors
from shimux_core.base.error_codes import ErrorCode

OPERATIONS = [registry.find(verb) for verbs in registry.VERBS_BY_MODULE.values() for verb in verbs]


def names(condition):
    return {operation.name for operation in OPERATIONS if condition(operation)}


def test_the_verb_table_is_exact():
    root = Path(shimux.__file__).parent
    modules = [
        ".".join(path.relative_to(root).with_suffix("").parts)
        for path in root.rglob("*.py")
        if "shimux.operations.declare" in path.read_text() and path.stem != "__init__"
    ]
    declared = {module: sorted(verbs) for module in modules if (verbs := registry.declared_in(module))}
    assert declared == {module: sorted(verbs) for module, verbs in registry.VERBS_BY_MODULE.items()}
    assert len(names(bool)) == len(OPERATIONS)


def test_plain_codes_are_error_codes():
    namespace = {}
    exec(Path(errors.__file__).read_text().replace("TYPE_CHECKING = False", "TYPE_CHECKING = True"), namespace)
    assert set() < set(get_args(namespace["PlainCode"])) <= set(ErrorCode)


def test_every_code_is_declared_or_mapped_unless_no_operation_gives_it():
    public = {*COMMON_ERRORS, *(code for operation in OPERATIONS for code in operation.errors)}
    of_tmux_commands = {"tmux", "client", "grouped", "index", "layout"}
    of_front_ends = {"output", "forbidden", "failed", "finished", "needs_input"}
    of_a_starting_server = {"bad_engine", "version"}
    assert set(ErrorCode) - public - set(PUBLIC_CODE) == of_tmux_commands | of_front_ends | of_a_starting_server
    assert set(PUBLIC_CODE.values()) <= public and public.isdisjoint(PUBLIC_CODE)


def test_an_internal_code_is_replaced_and_its_message_kept():
    error = public_error(errors.ShimuxError("no_such_pane", "the pane is gone"))
    assert (error.code, error.message) == ("not_found", "the pane is gone")


def test_errors_cover_targets_and_waits():
    assert not names(lambda one: one.target_fields and not set(TARGET_ERRORS) <= set(one.errors))
    assert not names(lambda one: issubclass(one.request_type, WaitOptions) and not set(WAIT_ERRORS) <= set(one.errors))


def test_every_target_is_declared_as_one():
    for operation in OPERATIONS:
        fields = [field.name for field in dataclasses.fields(operation.request_type)]
        assert list(operation.target_fields) == [name for name in fields if name in ("target", "targets", "also")]


def test_the_verbs_that_own_sessions_allows_without_a_target():
    assert names(lambda one: one.scope is Scope.STARTS) == {"new", "run"}
    assert names(lambda one: one.scope is Scope.LISTS) == {"ls", "tree", "status"}
    assert names(lambda one: one.scope is Scope.NONE) == {
        "ping",
        "version",
        "help",
        "skill",
        "api.list",
        "api.describe",
    }


def test_what_verbs_need_of_the_callers_machine():
    assert names(lambda one: one.output_file) == {"screenshot", "export"}
    assert names(lambda one: one.attaches) == {"run", "attach", "open", "diff"}


def test_listing_the_verbs_loads_none_of_the_server():
    program = "import sys, shimux.operations.registry as registry; registry.public(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"asyncio", "shimux_core.model", "shimux_core.terminal"}.isdisjoint(loaded)
