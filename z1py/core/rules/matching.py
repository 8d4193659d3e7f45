"""The `match` language: which requests a rule or a filter means."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, unquote, urlsplit

from z1py.contract.errors import Code, Z1Error
from z1py.contract.model import nearest
from z1py.contract.origin import Origin
from z1py.core.secrets.paths import SHORTEST_TOKEN
from z1py.core.secrets.redaction import REDACTED

WEBSOCKET = "WS"
MAX_MATCH_LENGTH = 2000
_METHODS = (
    *("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY", WEBSOCKET),
    *("PROPFIND", "PROPPATCH", "MKCOL", "COPY", "MOVE", "LOCK", "UNLOCK", "REPORT", "SEARCH"),
)
_FORMS = 'Write it as "GET /api/users", "/api/users/:id" or "http://localhost:8080/api".'
_WITH_METHOD = re.compile(r"([A-Za-z]+|\*)\s+(.+)", re.DOTALL)
_BARE_AUTHORITY = re.compile(r"(localhost|127\.0\.0\.1|\[::1\]):\d+(/|$)", re.IGNORECASE)


def path_segments(path: str) -> tuple[str, ...]:
    """Decoded, so that `/José` means `/Jos%C3%A9`; a trailing slash makes no difference."""
    segments = filter(None, path.split("/"))
    return tuple(map(unquote, segments) if "%" in path else segments)


def query_pairs(query: str) -> frozenset[tuple[str, str]]:
    return frozenset(parse_qsl(query, keep_blank_values=True))


@dataclass(frozen=True, slots=True)
class Address:
    """Where a request goes, in the terms that a pattern asks about."""

    method: str  # WS for a WebSocket upgrade.
    origin: Origin
    segments: tuple[str, ...]
    query: str

    @classmethod
    def of(cls, method: str, origin: Origin, target: str) -> "Address":
        path, _, query = target.partition("?")
        return cls(method, origin, path_segments(path), query)

    @property
    def procedures(self) -> list[str]:
        """Those that this calls, if it is a batch of tRPC's."""
        is_batch = self.segments and "batch=1" in self.query.split("&")
        return self.segments[-1].split(",") if is_batch else []

    def ending_in(self, segment: str) -> "Address":
        return replace(self, segments=(*self.segments[:-1], segment))


@dataclass(frozen=True, slots=True)
class Pattern:
    method: str | None
    origin: Origin | None
    segments: tuple[str, ...]
    query: frozenset[tuple[str, str]]
    exact: bool

    @classmethod
    def parse(cls, text: str, *, exact: bool = False) -> "Pattern":
        if len(text) > MAX_MATCH_LENGTH:
            raise Z1Error(Code.LIMIT, f"match is over {MAX_MATCH_LENGTH} characters", _FORMS)
        method, location = _split_method(text.strip())
        origin, target = _split_origin(location)
        path, _, query = target.partition("#")[0].partition("?")
        parts = path_segments(path)
        segments = tuple("*" if part[0] == ":" or part == REDACTED else part for part in parts)
        return cls(method, origin, segments, query_pairs(query), exact)

    def matches(self, address: Address) -> bool:
        return (
            self._matches_method(address.method)
            and self.matches_path(address.segments)
            and (self.origin is None or self.origin.same_server(address.origin))
            and (not self.query or self._matches_query(address.query))
        )

    def covers(self, address: Address) -> bool:
        """Whether it matches the request, or one of the calls in it."""
        return any(map(self.matches, (address, *map(address.ending_in, address.procedures))))

    def matches_path(self, path: tuple[str, ...]) -> bool:
        if "**" not in self.segments:
            extra = len(path) - len(self.segments)
            is_long_enough = extra == 0 if self.exact else extra >= 0
            return is_long_enough and all(map(_fits, self.segments, path))
        # Tracking every position at once keeps several `**` from backtracking.
        positions = [0]
        for wanted in self.segments:
            if wanted == "**":
                positions = list(range(positions[0], len(path) + 1))
            else:
                positions = [
                    at + 1 for at in positions if at < len(path) and _fits(wanted, path[at])
                ]
            if not positions:
                return False
        return not self.exact or positions[-1] == len(path)

    @property
    def required_text(self) -> str:
        """Text that every matching path holds: the longest, as it is likely the rarest."""
        return max(reversed(re.split(r"[/*?]", "/".join(self.segments))), key=len)

    @property
    def length(self) -> tuple[int, int]:
        """How much of a path this pins down; a named segment outranks a wildcard."""
        named = sum("*" not in segment for segment in self.segments)
        return len(self.segments) - self.segments.count("**"), named

    def _matches_method(self, method: str) -> bool:
        return method == self.method or (self.method is None and method != WEBSOCKET)

    def _matches_query(self, query: str) -> bool:
        present = query_pairs(query)
        names = {name for name, _ in present}
        return all(
            (name, value) in present or (value in ("", "*") and name in names)
            for name, value in self.query
        )


def _fits(wanted: str, segment: str) -> bool:
    if "*" not in wanted:
        # A capture no longer has the token that a filter may name.
        return wanted == segment or (segment == REDACTED and len(wanted) >= SHORTEST_TOKEN)
    return wanted == "*" or fnmatchcase(segment, wanted.replace("[", "[[]"))


def _split_method(text: str) -> tuple[str | None, str]:
    found = _WITH_METHOD.fullmatch(text)
    if not found:
        return None, text
    method = found[1].upper()
    if method != "*" and method not in _METHODS:
        meant = nearest(method, [known.lower() for known in _METHODS])
        hint = f" (did you mean {meant.upper()}?)" if meant else ""
        raise Z1Error(Code.INVALID_ARGUMENT, f"{found[1]!r} is not a method{hint}", _FORMS)
    return (None if method == "*" else method), found[2]


def _split_origin(location: str) -> tuple[Origin | None, str]:
    if location.startswith(("/", "**/")) or location in ("*", "**"):
        return None, "/" if location == "*" else location
    url = f"http://{location}" if _BARE_AUTHORITY.match(location) else location
    origin = Origin.of(re.sub(r"^ws", "http", url, flags=re.IGNORECASE))
    if origin is None:
        cause = f"{location!r} is neither a path that starts with / nor a URL"
        raise Z1Error(Code.INVALID_ARGUMENT, cause, _FORMS)
    parts = urlsplit(url)
    return origin, f"{parts.path}?{parts.query}"
