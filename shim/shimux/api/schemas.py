"""Operations described by JSON Schema, and called by name with JSON."""

import json
from typing import Any

from shimux.operations import registry
from shimux.operations.registry import AnyOperation
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError


def named(name: str) -> AnyOperation:
    """`server stop` and `server.stop` are the same."""
    operations = {operation.name: operation for operation in registry.public()}
    if operation := operations.get(".".join(name.split())):
        return operation
    raise ShimuxError(ErrorCode.USAGE, f"no operation is named {name!r}; there are: {', '.join(operations)}")


def parse_object(text: str | bytes) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ShimuxError(ErrorCode.USAGE, f"the input is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise ShimuxError(ErrorCode.USAGE, 'the input must be a JSON object, such as {"target": "dev"}')
    return data


def request_from(operation: AnyOperation, data: dict[str, Any]) -> Any:
    return codec.from_json(operation.request_type, data, strict=True)


def input_schema(request_type: type) -> dict[str, Any]:
    return {"properties": {}} | _schema(request_type) | {"additionalProperties": False}


def output_schema(operation: AnyOperation) -> dict[str, Any]:
    return _schema(operation.result_type)


def _schema(hint: Any) -> dict[str, Any]:
    from pydantic import TypeAdapter
    from pydantic.json_schema import GenerateJsonSchema

    class Untitled(GenerateJsonSchema):
        """A title would only repeat each field's name, at a cost to every model that reads it."""

        def field_title_should_be_set(self, schema: Any) -> bool:
            return False

    schema = TypeAdapter(hint).json_schema(schema_generator=Untitled)
    return {key: value for key, value in schema.items() if key not in ("title", "description")}
