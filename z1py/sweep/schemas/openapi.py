"""OpenAPI 3, and Swagger 2."""

from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import path_segments
from z1py.sweep.schemas.shapes import Node, Shape, as_node, resolved


class OpenApi:
    def __init__(self, document: Node) -> None:
        self._document = document

    def reply_shape(self, request: Request, status: int) -> Shape | None:
        replies = as_node(self._operation(request).get("responses"))
        named = {str(key): each for key, each in replies.items()}
        reply = resolved(named.get(str(status)) or named.get(f"{status // 100}XX"), self._document)
        kinds = (e for kind, e in as_node(reply.get("content")).items() if "json" in str(kind))
        schema = as_node(next(kinds, reply)).get("schema")
        return Shape(schema, self._document) if schema else None

    def _operation(self, request: Request) -> Node:
        """A path may lack the base that the API is served at."""
        own, method = request.address.segments, request.address.method.lower()
        found = []
        for path, operations in as_node(self._document.get("paths")).items():
            parts = path_segments(str(path))
            pairs = zip(reversed(parts), reversed(own), strict=False)
            fits = 0 < len(parts) <= len(own) and all(a == b or "{" in a for a, b in pairs)
            named = sum("{" not in each for each in parts)
            if fits and named and (operation := as_node(as_node(operations).get(method))):
                found.append(((len(parts), named), operation))
        return max(found, key=lambda each: each[0])[1] if found else {}
