"""Sorting the requests that a page makes into endpoints."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlsplit

from z1py.contract.faults import Side
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, Pattern, path_segments
from z1py.core.secrets.redaction import redact_segments, redact_url

# A number, an email address, a date, a long word with digits in several places, or a token.
LOOKS_LIKE_AN_ID = re.compile(
    r"\d+|.+@.+\..+|[\d-]{8,}|(?=.{8})[^.]*\d[^\d.]+\d[^.]*|[^.]*\d{4}[^.]*"
    r"|eyJ[\w-]+(\.[\w-]*){2,4}|[\da-fA-F]{24,}|\[redacted\]"
)
_NAMES_AN_ID = re.compile(r"(?i:(.*[_-])?(id|uu?id|slug|key|username|handle|login))|.*[a-z]I[dD]")
_API_ROOT = re.compile(r"api|rest|v\d+(\.\d+|(alpha|beta)\d*)?", re.IGNORECASE)


def operations_of(request: Request) -> list[str]:
    if request.action:
        return [request.action]
    calls = (each for each in request.graphql_calls if "jsonrpc" in each and "method" in each)
    return [str(each["method"]) for each in calls] or request.graphql_names


def is_api_root(segment: str) -> bool:
    return bool(_API_ROOT.fullmatch(segment))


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
            ":id" if each == "*" else quote(each, safe="@:,") for each in pattern.segments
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
        parts = urlsplit(url)
        paths = [parts.path, parts.fragment.partition("?")[0]] if parts.fragment else [parts.path]
        return "#".join("/" + "/".join(self._without_ids(path_segments(p), ":id")) for p in paths)

    def _without_ids(self, segments: tuple[str, ...], mark: str) -> tuple[str, ...]:
        pairs = zip(("api", *segments), redact_segments(segments), strict=False)
        return tuple(mark if self._is_id(each, before) else each for before, each in pairs)

    def _is_id(self, segment: str, before: str) -> bool:
        if LOOKS_LIKE_AN_ID.fullmatch(segment) and not _API_ROOT.fullmatch(segment):
            return True
        if segment in self._certain and not _API_ROOT.fullmatch(before):
            return True
        if segment not in self._named or _API_ROOT.fullmatch(before):
            return False
        # A menu may well have the id "users", so a plain word counts only inside a collection.
        return before.endswith("s") or not (segment.isalpha() and segment.islower())


def route_segments(url: str) -> list[str]:
    """Those of the path, and then of a hash router's route."""
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0]
    return [*path_segments(parts.path), *(("#", *path_segments(route)) if route else ())]


def names_an_id(field_name: str) -> bool:
    return bool(_NAMES_AN_ID.fullmatch(field_name))


def ids_in(value: object) -> set[str]:
    return {str(each) for key, each in leaves(value) if names_an_id(key)}


def topics_of(segments: Iterable[str]) -> set[str]:
    """What a path is about: `/api/v1/plants/7` and `/api/plant` are both about "plant"."""
    words = (e for e in segments if not (_API_ROOT.fullmatch(e) or LOOKS_LIKE_AN_ID.fullmatch(e)))
    return {word.partition(".")[0].lower().removesuffix("s") for word in words}


def leaves(value: object) -> Iterator[tuple[str, str | float]]:
    """Each text and number in a JSON value, with the name of the field that holds it."""
    unread: list[tuple[str, object]] = [("", value)]
    while unread:
        name, item = unread.pop()
        if isinstance(item, dict):
            unread += reversed(item.items())
        elif isinstance(item, list):
            unread += ((name, each) for each in reversed(item))
        elif isinstance(item, str | int | float) and not isinstance(item, bool):
            yield name, item
