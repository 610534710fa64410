"""Every declared operation is reachable by the command line, `api call`, the library and MCP.

Each is called on every surface with the same harmless request, aimed at things that do not exist, and all four must
come to the same outcome: a result, or the same error from the operation itself.
"""

import dataclasses
import json

import jsonschema
import pytest

import shimux
from shimux.api import schemas
from shimux.cli.arguments import parameters
from shimux.cli.invocation import CommandLine, parse
from shimux.mcp.wording import in_tool_terms
from shimux.operations import registry
from support.mcp_client import use, with_mcp

MISSING = "/missing/nowhere"
# Their requests have no field through which to make them harmless; other tests call them for real.
ONLY_PARSED = {"mcp.serve", "server.stop", "server.restart"}
CHOSEN = {
    "agent.wait": {"sender": [MISSING]},
    "kill": {"targets": [MISSING]},
    "new": {"cwd": MISSING},
    "alias": {"dir": "/dev/null/nowhere"},
    "install-cli": {"path": "/dev/null/nowhere"},
    "attach": {"target": MISSING},
}


def harmless_request(operation):
    fields = {}
    for field in parameters(operation):
        if field.required or field.name == "target":
            value = field.choices[0] if field.choices else MISSING
            fields[field.name] = [value] if field.repeats else value
    return fields | CHOSEN.get(operation.name, {})


def command_line(operation, fields):
    words = list(operation.words)
    for field in parameters(operation):
        if field.name in fields:
            values = fields[field.name] if field.repeats else [fields[field.name]]
            words += values if field.syntax.positional else [field.flags[0], *values]
    return words


def method_name(operation):
    return operation.name.replace(".", "_").replace("-", "_")


def outcome(answer):
    return answer["error"] if isinstance(answer, dict) and "error" in answer else "a result"


def as_a_tool_says(said, operation):
    return said if said == "a result" else said | {"message": in_tool_terms(said["message"], operation)}


@pytest.mark.timeout(400)
def test_all_four_surfaces_reach_every_operation(inside):
    inside.shimux("run", "-n", "keeps-the-server-up", "--", "cat")
    requests = {one: harmless_request(one) for one in registry.public() if one.name not in ONLY_PARSED}

    async def through_mcp(client):
        assert set(await use(client, "describe")) == {operation.name for operation in registry.public()}
        return {one: await use(client, "call", operation=one.name, input=fields) for one, fields in requests.items()}

    by_mcp = with_mcp(inside, through_mcp)
    for operation, fields in requests.items():
        by_command_line = inside.json(*command_line(operation, fields))
        try:
            by_library = getattr(shimux.Client(), method_name(operation))(**fields)
        except shimux.ShimuxError as error:
            by_library = {"error": {"code": error.code, "message": error.message}}
        by_api = inside.json("api", "call", operation.name, json.dumps(fields))
        others = [outcome(answer) for answer in (by_library, by_api, by_mcp[operation])]
        wanted = outcome(by_command_line)
        assert others == [wanted, wanted, as_a_tool_says(wanted, operation)], operation.name
        if others[0] == "a result":
            jsonschema.validate(by_command_line, schemas.output_schema(operation))
        else:
            assert others[0]["code"] in {*operation.errors, "usage"}, operation.name


def test_the_servers_own_verbs_on_every_surface(inside):
    calls = [
        lambda name: inside.json(*name.split(".")),
        lambda name: inside.json("api", "call", name),
        lambda name: dataclasses.asdict(getattr(shimux.Client(), name.replace(".", "_"))()),
        lambda name: inside.json("mcp", "call", "call", json.dumps({"operation": name})),
    ]
    for call in calls:
        inside.shimux("run", "--", "cat")
        before = inside.json("ping")["server_pid"]
        assert call("server.restart")["server_pid"] != before
        assert call("server.stop") == {"stopped": True}


@pytest.mark.parametrize("operation", registry.public(), ids=lambda operation: operation.name)
def test_each_declaration_gives_a_method_a_verb_and_schemas(operation):
    fields = harmless_request(operation)
    for client in (shimux.Client, shimux.AsyncClient):
        assert getattr(client, method_name(operation)).__doc__ == operation.help
    invocation = parse(CommandLine.split(command_line(operation, fields)), "/")
    assert (invocation.operation, invocation.request) == (operation, schemas.request_from(operation, fields))
    jsonschema.validate(fields, schemas.input_schema(operation.request_type))
    jsonschema.Draft202012Validator.check_schema(schemas.output_schema(operation))


def test_describe_and_bad_input(box):
    described = box.json("api", "describe", "kill")
    assert described["effect"] == "destructive"
    assert list(described["input_schema"]["properties"]) == ["targets", "ended", "grace"]
    assert box.json("api", "call", "kill", "{}")["error"]["code"] == "usage"
    assert box.json("api", "describe", "rename")["input_schema"]["required"] == ["target", "name"]
    assert "not_found" in described["errors"]
    for bad, cause in [("{", "not JSON"), ('{"command": "ls"}', "command: expected an array"), ("{}", "is required")]:
        done = box.run("shimux", "api", "call", "run", bad)
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert not box.socket.exists()


def test_the_commands_in_the_guide_for_agents_work(box):
    commands = [line for line in box.shimux("skill").splitlines() if line.startswith("    shimux ")]
    printed = box.run("sh", "-ec", "\n".join(commands), check=True).stdout.splitlines()
    assert {"test", "42"} <= set(printed)
