"""Sorting the requests that a page makes into endpoints."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from z1py.contract.origin import Origin
from z1py.core.conditions import Request
from z1py.core.matching import Address, Pattern
from z1py.core.redaction import redact_url

_SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "WS")
_RECORD_ID = re.compile(r"\d+|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{24,}", re.IGNORECASE)
_GRAPHQL_DOCUMENT = re.compile(r"\s*+(#.*+\s*+)*+((query|fragment)\b[^{]*+)?\{")
_GRAPHQL_WRITE = re.compile(r"\bmutation\b")


def is_write(request: Request) -> bool:
    """Any method but the safe ones, GraphQL queries aside. What cannot be read counts as one."""
    if request.address.method in _SAFE_METHODS:
        return False
    posted = request.json if isinstance(request.json, list) else [request.json]
    return request.address.method != "POST" or not posted or not all(map(_is_query, posted))


def _is_query(call: object) -> bool:
    document = call.get("query") if isinstance(call, dict) else None
    return (
        isinstance(document, str)
        and bool(_GRAPHQL_DOCUMENT.match(document))
        and not _GRAPHQL_WRITE.search(document)
    )


@dataclass(frozen=True)
class Endpoint:
    pattern: Pattern
    operation: str | None = None  # GraphQL's.

    @classmethod
    def of(cls, address: Address, operation: str | None = None) -> "Endpoint":
        """`/users/7` and `/users/8` are one endpoint."""
        segments = tuple("*" if _RECORD_ID.fullmatch(each) else each for each in address.segments)
        return cls(Pattern(address.method, address.origin, segments, frozenset(), True), operation)

    @classmethod
    def asked_for(cls, request: Request) -> "Endpoint":
        return cls.of(request.address, next(iter(request.graphql_names), None))

    def covers(self, request: Request) -> bool:
        named = self.operation is None or self.operation in request.graphql_names
        return named and self.pattern.matches(request.address)

    def narrowed_to(self, match: Pattern) -> "Endpoint":
        return replace(self, pattern=replace(self.pattern, query=match.query))

    def label(self, origin: Origin | None = None) -> str:
        """A match for this endpoint. The operation follows a `#`, which a match ignores."""
        pattern = self.pattern
        path = "/".join(
            ":id" if each == "*" else quote(each, safe="@:,") for each in pattern.segments
        )
        query = "&".join(f"{quote(name)}={quote(value)}" for name, value in sorted(pattern.query))
        operation = f"#{self.operation}" if self.operation else ""
        target = f"/{path}?{query}" if query else f"/{path}"
        return f"{pattern.method} {origin or ''}{redact_url(target)}{operation}"
