"""Holds the GitHub fake to GitHub's own OpenAPI description."""

import json
from functools import cache

from jsonschema import Draft7Validator

_PLACEHOLDERS = {"string": "x", "integer": 1, "number": 1, "boolean": False, "array": []}


class RestSchema:
    def __init__(self, path):
        self._document = _honour_nullable(json.loads(path.read_text(encoding="utf-8")))
        # GitHub sends null for an outdated comment, which only its webhook schema admits.
        comment = self._document["components"]["schemas"]["pull-request-review-comment"]
        comment["properties"]["line"]["type"] = ["integer", "null"]
        self._validator = Draft7Validator(self._document)

    def checked(self, method, template, sent, status, body):
        """Validate both directions. Required fields that no test cares for are filled in."""
        operation = self._document["paths"][template][method.lower()]
        if sent is not None:
            self._validate(_json_schema(operation["requestBody"]), sent)
        answer = self._resolve(operation["responses"][str(status)])
        if "content" not in answer:
            assert body is None
            return None
        body = self._filled(_json_schema(answer), body)
        self._validate(_json_schema(answer), body)
        return body

    def _validate(self, schema, value):
        self._validator.evolve(schema=schema).validate(value)

    def _resolve(self, schema):
        while "$ref" in schema:
            _, _, kind, name = schema["$ref"].split("/")
            schema = self._document["components"][kind][name]
        return schema

    def _filled(self, schema, value):
        schema = self._resolve(schema)
        if options := schema.get("oneOf") or schema.get("anyOf"):
            wanted = "array" if isinstance(value, list) else "object"
            fitting = (o for o in map(self._resolve, options) if wanted in o.get("type", ""))
            schema = next(fitting, schema)
        if isinstance(value, list):
            return [self._filled(schema["items"], item) for item in value]
        if not isinstance(value, dict) or "properties" not in schema:
            return value
        fields = schema["properties"]
        assert value.keys() <= fields.keys(), f"GitHub sends no {value.keys() - fields.keys()}"
        # GitHub requires a few fields that it does not describe.
        missing = {
            k: self._placeholder(fields[k]) if k in fields else None
            for k in schema.get("required", ())
        }
        return {k: self._filled(fields.get(k, {}), v) for k, v in (missing | value).items()}

    def _placeholder(self, schema):
        schema = self._resolve(schema)
        if "null" in schema["type"]:
            return None
        return schema["enum"][0] if "enum" in schema else _PLACEHOLDERS.get(schema["type"], {})


@cache
def rest_schema(shared):
    return RestSchema(shared / "forge/github/schema/rest.openapi.json")


def _json_schema(part):
    return part["content"]["application/json"]["schema"]


def _honour_nullable(node):
    if isinstance(node, list):
        return [_honour_nullable(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _honour_nullable(value) for key, value in node.items()}
    if node.get("nullable") is True and "allOf" in node:
        return {"type": ["object", "null"]}
    if node.get("nullable") is True and "type" in node:
        node["type"] = [node["type"], "null"]
        if "enum" in node:
            node["enum"] = [*node["enum"], None]
    return node
