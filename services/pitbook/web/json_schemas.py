"""The JSON Schemas of answers, from their types.

A schema has its class's name, less the ending `Answer`, and `Page[Round]` is `RoundPage`.
Generated clients use those names.
"""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

JsonSchema = dict[str, Any]
Shape = TypeVar("Shape", bound=type)

FILE = {"type": "string", "format": "binary"}
_REFERENCE = "#/components/schemas/"
_open_ended: set[str] = set()


def open_ended(shape: Shape) -> Shape:
    """Mark an answer that has more fields than its type names."""
    _open_ended.add(shape.__name__)
    return shape


def describe(shapes: Sequence[object]) -> tuple[list[JsonSchema], dict[str, JsonSchema]]:
    """A schema for each of the types, and by name the schemas that those refer to."""
    schemas, found = msgspec.json.schema_components(shapes, ref_template=_REFERENCE + "{name}")
    named: dict[str, JsonSchema] = {}
    for key, schema in found.items():
        name = _name(key)
        if name in named or "." in name:
            raise TypeError(f"Two answers are called {schema['title']}. Rename one.")
        if schema.get("type") == "object" and key not in _open_ended:
            schema["additionalProperties"] = False
        named[name] = _tidy(schema) | {"title": name}
    return [_tidy(schema) for schema in schemas], named


def _name(key: str) -> str:
    if page := re.fullmatch(r"Page_(.+)_", key):
        return _name(page[1]) + "Page"
    return key.removesuffix("Answer")


def _tidy(node: Any) -> Any:
    if isinstance(node, list):
        return [_tidy(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _tidy(value) for key, value in node.items()}
    if isinstance(node.get("$ref"), str):
        node["$ref"] = _REFERENCE + _name(node["$ref"].removeprefix(_REFERENCE))
    if isinstance(node.get("enum"), list) and all(isinstance(one, str) for one in node["enum"]):
        node["type"] = "string"
    return node
