"""Random input schemas for tools, and the changes that a developer makes to them."""

from random import Random
from typing import Any

Schema = dict[str, Any]

NAMES = ["a", "b", "c", "constructor", "__proto__"]
COLOURS = ["red", "green", "blue"]
TITLES = ["Card", "Bank", "Cash"]
DEFAULTS = [None, 5, "", "red", True, ["red"], [1, 2, 3], {"a": "word", "gone": 1}]
TREE = {"$ref": "#/$defs/Tree"}


def object_of(members: Schema, required: list[str] | None = None) -> Schema:
    return {"type": "object", "properties": members, "required": required or []}


def random_schema(random: Random) -> Schema:
    parent = {"anyOf": [TREE, {"type": "null"}]}
    tree = object_of({"a": parent, "b": TREE, "c": {"type": "array", "items": TREE}}, ["a"])
    return _object(random, 2) | {"$defs": {"Tree": tree}}


def changed_schema(random: Random, schema: Schema) -> Schema:
    """Most of it stays, so that what was typed under the old one has somewhere to go."""
    changed = dict(schema)
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            changed[keyword] = _changed_value(random, schema[keyword])
    if "properties" in schema:
        kept = {n: _changed_value(random, s) for n, s in schema["properties"].items()}
        members = dict(_some(random, list(kept.items())))
        members.setdefault(random.choice(NAMES), _value(random, 0))
        changed |= object_of(members, _some(random, list(members)))
    if "anyOf" in schema:
        branches = [changed_schema(random, branch) for branch in schema["anyOf"]]
        changed["anyOf"] = _some(random, [_branch(random, 1), *branches])
    if "prefixItems" in schema:
        changed["prefixItems"] = _some(random, [*schema["prefixItems"], _value(random, 0)])
    if "enum" in schema:
        changed["enum"] = _some(random, COLOURS)
    return changed


def _changed_value(random: Random, schema: Schema) -> Schema:
    if random.random() < 0.15:
        return _value(random, 1)
    return _with_default(random, changed_schema(random, schema))


def _some(random: Random, among: list[Any]) -> list[Any]:
    """At least one, in any order."""
    return random.sample(among, random.randint(max(1, len(among) - 2), len(among)))


def _with_default(random: Random, schema: Schema) -> Schema:
    """It need not fit, as a server's need not."""
    return schema | {"default": random.choice(DEFAULTS)} if random.random() < 0.25 else schema


def _object(random: Random, depth: int) -> Schema:
    members = {name: _value(random, depth) for name in random.sample(NAMES, random.randint(1, 3))}
    required = [name for name in members if random.random() < 0.6]
    return object_of(members, required) | {"additionalProperties": False}


def _branch(random: Random, depth: int) -> Schema:
    if random.random() < 0.5:
        return _object(random, depth - 1) | {"title": random.choice(TITLES)}
    return _value(random, depth - 1)


def _value(random: Random, depth: int) -> Schema:
    colours = {"type": "string", "enum": _some(random, COLOURS)}
    flat: list[Schema] = [
        *({"type": name} for name in ("string", "number", "integer", "boolean")),
        {"type": ["number", "null"]},
        {"type": "array", "uniqueItems": True, "items": colours},
        colours,
        {},
    ]
    match random.randrange(8) if depth > 0 else None:
        case 0:
            schema = _object(random, depth - 1)
        case 1:
            schema = {"type": "array", "items": _value(random, depth - 1)}
        case 2:
            items = [_value(random, 0) for _ in range(3)]
            schema = {"type": "array", "prefixItems": items, "items": False}
        case 3:
            schema = {"type": "object", "additionalProperties": _value(random, depth - 1)}
        case 4 | 5:
            schema = {"anyOf": [_branch(random, depth) for _ in range(random.randint(2, 3))]}
        case 6:
            schema = TREE
        case _:
            schema = random.choice(flat)
    return _with_default(random, schema)
