"""One value's place in a JSON Schema. A document may be of any form, and then it says nothing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

MAX_DEPTH = 6
_FIXED_FORM = ("enum", "const", "format", "pattern")
_EXAMPLES = {"integer": 1, "number": 1, "boolean": False}

Node = dict[str, Any]


def as_node(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def resolved(given: Any, document: Node) -> Node:
    node = as_node(given)
    for _ in range(MAX_DEPTH):
        if not (path := str(node.get("$ref", ""))).startswith("#/"):
            break
        target = document
        for step in path.split("/")[1:]:
            target = as_node(target.get(step.replace("~1", "/").replace("~0", "~")))
        node = target | {key: each for key, each in node.items() if key != "$ref"}
    return node


@dataclass(frozen=True)
class Shape:
    given: Any
    document: Node

    @cached_property
    def node(self) -> Node:
        return self._merged(self.given, MAX_DEPTH)

    @property
    def types(self) -> list[Any]:
        return as_list(self.node.get("type"))

    @property
    def is_nullable(self) -> bool:
        return "null" in self.types or True in map(self.node.get, ("nullable", "x-nullable"))

    @property
    def is_free_text(self) -> bool:
        return self.node.keys().isdisjoint(_FIXED_FORM)

    @property
    def max_length(self) -> int | None:
        return length if isinstance(length := self.node.get("maxLength"), int) else None

    @property
    def item(self) -> "Shape":
        return Shape(self.node.get("items"), self.document)

    def field(self, name: str) -> "Shape":
        return Shape(as_node(self.node.get("properties")).get(name), self.document)

    def may_lack(self, name: str) -> bool:
        """Many generators require nothing, or only what a client must send."""
        required, own = as_list(self.node.get("required")), self.field(name).node
        is_always_set = own.get("readOnly") or "default" in own
        return bool(required and own) and name not in required and not is_always_set

    def example(self, texts: dict[str, str], name: str = "", depth: int = MAX_DEPTH) -> Any:
        """With every field. `texts` has one for some names, and one under "" for the others."""
        if fixed := as_list(self.node.get("enum", self.node.get("const"))):
            return fixed[0]
        if "array" in self.types:
            return [self.item.example(texts, name, depth - 1)] if depth else []
        if properties := as_node(self.node.get("properties")):
            return {e: self.field(e).example(texts, e, depth - 1) for e in properties if depth}
        if "object" in self.types:
            further = Shape(self.node.get("additionalProperties"), self.document)
            return (
                {texts["field"]: further.example(texts, "", depth - 1)}
                if further.node and depth
                else {}
            )
        plain = (_EXAMPLES[each] for each in map(str, self.types) if each in _EXAMPLES)
        return next(plain, texts.get(name, texts[""]))

    def _merged(self, given: Any, depth: int) -> Node:
        """Of several alternatives, only one beside null can be told."""
        node = dict(resolved(given, self.document))
        options = as_list(node.get("anyOf")) + as_list(node.get("oneOf"))
        others = [each for each in options if as_node(each).get("type") != "null"]
        parts = as_list(node.get("allOf")) + (others if len(others) == 1 else [])
        for part in (self._merged(each, depth - 1) for each in parts if depth):
            joined = {
                "properties": as_node(part.get("properties")) | as_node(node.get("properties")),
                "required": as_list(part.get("required")) + as_list(node.get("required")),
            }
            node = part | node | {key: each for key, each in joined.items() if each}
        return node | {"nullable": True} if len(others) < len(options) else node
