"""Sorting the requests that a page makes into endpoints."""

import re
from dataclasses import dataclass, field, replace
from http import HTTPMethod
from urllib.parse import quote

from z1py.contract.faults import Side
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern, path_segments
from z1py.core.secrets.redaction import redact_segments, redact_url
from z1py.sweep.protocols import operations_of
from z1py.sweep.records import LOOKS_LIKE_AN_ID, ids_in, is_api_root
from z1py.sweep.routes import route_segments, split_route

_NAMES_A_FORMAT = re.compile(r"\.(data|json)$")


def telling_name(operation: str | None) -> str | None:
    """None for one that only gives the method of a request that a socket carries."""
    return None if operation in HTTPMethod.__members__ else operation


@dataclass(frozen=True)
class Endpoint:
    pattern: Pattern
    operation: str | None = None  # GraphQL's or JSON-RPC's, or a Server Action.
    side: Side = "browser"

    def covers(self, request: Request) -> bool:
        named = self.operation is None or self.operation in operations_of(request)
        return named and self.pattern.matches(request.address)

    def narrowed_to(self, match: Pattern) -> "Endpoint":
        return replace(self, pattern=replace(self.pattern, query=match.query))

    def label(self, origin: Origin | None = None) -> str:
        """A match for this endpoint. The operation follows a `#`, which a match ignores."""
        pattern = self.pattern
        path = "/".join(
            f":id{each[1:]}" if each[:1] == "*" else quote(each, safe="@:,")
            for each in pattern.segments
        )
        query = "&".join(f"{quote(name)}={quote(value)}" for name, value in sorted(pattern.query))
        operation = f"#{self.operation}" if self.operation else ""
        target = f"/{path}?{query}" if query else f"/{path}"
        return f"{pattern.method} {origin or ''}{redact_url(target)}{operation}"


@dataclass
class RecordIds:
    """Tells the ids in a path by their shape, or by the replies that have named them."""

    _named: set[str] = field(default_factory=set)
    _certain: set[str] = field(default_factory=set)

    def learn(self, reply: object) -> None:
        self._named.update(ids_in(reply))

    def learn_page(self, pattern: str, url: str) -> None:
        """What `/orders/:id` says about the URL that it stands for."""
        pairs = zip(route_segments(pattern), route_segments(url), strict=False)
        self._certain.update(segment for general, segment in pairs if general == ":id")

    def merge(self, other: "RecordIds") -> None:
        self._named |= other._named

    def endpoint(
        self, address: Address, operation: str | None = None, side: Side = "browser"
    ) -> Endpoint:
        """`/users/7` and `/users/8` are one endpoint."""
        segments = self._without_ids(address.segments, "*")
        pattern = Pattern(address.method, address.origin, segments, frozenset(), True)
        return Endpoint(pattern, operation, side)

    def asked_for(self, request: Request) -> Endpoint:
        return self.endpoint(
            request.address, next(iter(operations_of(request)), None), request.side
        )

    def page(self, url: str) -> str:
        """Such as `/orders/:id`, or `/#/orders/:id` with a hash router."""
        paths = split_route(url)
        return "#".join("/" + "/".join(self._without_ids(path_segments(p), ":id")) for p in paths)

    def _without_ids(self, segments: tuple[str, ...], mark: str) -> tuple[str, ...]:
        pairs = zip(("api", *segments), redact_segments(segments), strict=False)
        return tuple(self._general(each, before, mark) for before, each in pairs)

    def _general(self, segment: str, before: str, mark: str) -> str:
        stem = _NAMES_A_FORMAT.sub("", segment)
        if stem != segment and mark == "*" and self._is_id(stem, before):
            return mark + segment.removeprefix(stem)
        return mark if self._is_id(segment, before) else segment

    def _is_id(self, segment: str, before: str) -> bool:
        if LOOKS_LIKE_AN_ID.fullmatch(segment) and not is_api_root(segment):
            return True
        if segment in self._certain and not is_api_root(before):
            return True
        if segment not in self._named or is_api_root(before):
            return False
        # A menu may well have the id "users", so a plain word counts only inside a collection.
        return before.endswith("s") or not (segment.isalpha() and segment.islower())
