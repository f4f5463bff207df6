"""The API's reference, drawn from its OpenAPI document."""

from collections import defaultdict
from typing import Any, cast

from apiflask import APIFlask
from flask import Blueprint, current_app
from flask.typing import ResponseReturnValue

from admin_frontend.errors import render

page = Blueprint("reference", __name__)


@page.get("/api")
def show() -> ResponseReturnValue:
    document = cast(dict[str, Any], cast(APIFlask, current_app).spec)
    schemas = document["components"]["schemas"]
    topics = defaultdict(list)
    for path, operations in sorted(document["paths"].items()):
        for method, operation in operations.items():
            fields = [(each["name"], each["in"], each["schema"]) for each in operation["parameters"]]
            for body in operation.get("requestBody", {}).get("content", {}).values():
                properties = _resolved(body["schema"], schemas)["properties"]
                fields += [(name, "body", schema) for name, schema in properties.items()]
            rows = [(name, place, _kind(each, schemas), each) for name, place, each in fields]
            topics[operation["tags"][0]].append((method.upper(), path, operation, rows))
    return render("reference.html", topics=topics)


def _resolved(schema: dict[str, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _kind(schema: dict[str, Any], schemas: dict[str, Any]) -> str:
    schema = _resolved(schema, schemas)
    if "anyOf" in schema:
        return " | ".join(_kind(each, schemas) for each in schema["anyOf"])
    if "items" in schema:
        return f"list of {_kind(schema['items'], schemas)}"
    return " | ".join(schema.get("enum", [schema.get("type", "object")]))
