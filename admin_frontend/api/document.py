"""What the OpenAPI document says beyond the views' own schemas: tokens, roles, errors and files."""

import json
import re
from typing import Any

from apiflask import APIFlask

from admin_frontend.access import role_for
from admin_frontend.errors import CODES
from admin_frontend.files import MEDIA_TYPES
from newswinnow.inputs import MAX_ID

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"enum": [*CODES.values(), "failed"]},
                "message": {"type": "string", "description": "One sentence for a person."},
                "position": {"type": "integer", "description": "For a bad query, the offset of the fault."},
                "current": {"type": "object", "description": "The values that are no longer as `seen`."},
            },
        }
    },
}
_FAILURES = {
    400: "The input is not valid.",
    401: "The token is missing, revoked or unknown.",
    403: "The token's user does not have the role for this.",
    404: "There is no such record.",
    409: "The records as they stand rule it out.",
    413: "The request is too large.",
    503: "The database, the search server or a worker is out of reach. Try again.",
}
_NESTED_NAME = re.compile(r"(?<=#/components/schemas/)\w+\.")


def file_answer(*formats: str) -> dict[int, Any]:
    return {200: {"description": "The file.", "content": {MEDIA_TYPES[each]: {} for each in formats}}}


def json_answer(status: int, schema: str, description: str) -> dict[int | str, Any]:
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {str(status): {"description": description, "content": content}}


def install(app: APIFlask) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="A score is a priority for review, never a finding that a text is false.",
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
        AUTO_OPERATION_ID=True,
        AUTO_SERVERS=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        AUTO_404_RESPONSE=False,
    )
    endpoints = {rule.endpoint.replace(".", "_"): rule.endpoint for rule in app.url_map.iter_rules()}

    @app.spec_processor
    def complete(document: Any) -> Any:
        # APIFlask files a nested model once under each model that holds it, as `Parent.Child`.
        document = json.loads(_NESTED_NAME.sub("", json.dumps(document)))
        schemas = {name.rpartition(".")[2]: each for name, each in document["components"]["schemas"].items()}
        document["components"]["schemas"] = schemas | {"Error": _ERROR}
        document["security"] = [{"token": []}]
        for operations in document["paths"].values():
            for method, operation in operations.items():
                endpoint = endpoints[operation["operationId"].partition("_")[2]]
                _complete(operation, endpoint, method.upper(), schemas)
        return document


def _complete(operation: dict[str, Any], endpoint: str, method: str, schemas: dict[str, Any]) -> None:
    operation["operationId"] = endpoint.rpartition(".")[2]
    role = f"Least role: {role_for(endpoint, method)}."
    operation["description"] = f"{operation.get('description', '')} {role}".strip()
    for status, description in _FAILURES.items():
        if method != "GET" or status not in (409, 413):
            operation["responses"] |= json_answer(status, "Error", description)
    if body := operation.get("requestBody"):
        name = (
            body["content"].get("application/json", {}).get("schema", {}).get("$ref", "").rpartition("/")[2]
        )
        body["required"] = name not in schemas or "required" in schemas[name]
    for parameter in operation["parameters"]:
        if parameter["in"] == "path":
            parameter["schema"] = {"type": "integer", "minimum": 1, "maximum": MAX_ID}
        elif choices := parameter["schema"].pop("anyOf", None):  # an address has no way to spell null
            parameter["schema"].pop("default")
            parameter["schema"] |= choices[0]
        if "description" in parameter["schema"]:  # viewers show only the parameter's own
            parameter["description"] = parameter["schema"].pop("description")
