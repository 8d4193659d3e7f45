"""The replies of a HAR file, Z1's or a browser's, by the request that each was for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address, query_pairs
from z1py.core.secrets.redaction import REDACTED, redact_segments
from z1py.core.traffic.har_file import SAVE_AGAIN, Entry, HarRequest, HarResponse, read_entries
from z1py.core.traffic.likeness import likenesses

_OF_ONE_TRANSFER = re.compile(
    r":.*|content-(length|encoding)|transfer-encoding|connection|keep-alive|access-control-.*"
    r"|server-timing|etag|last-modified|cache-control|date"
)
_A_DATE = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?")
_RANDOM_ID = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w-]{8,}")


@dataclass(frozen=True)
class Kept:
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    turn: int = 0  # How many writes the file has up to it, itself included.
    is_write: bool = False


@dataclass
class Position:
    """How far a user has come in a recording."""

    turn: int = 0
    reads: Counter[Hashable] = field(default_factory=Counter)  # Since the last write or load.


class Replay:
    def __init__(self, name: str, entries: list[Entry]) -> None:
        self.name = name
        self._kept: dict[Hashable, list[Kept]] = defaultdict(list)
        self._cut: set[Hashable] = set()
        turn = 0
        for entry in entries:
            origin, response = Origin.of(entry.request.url), entry.response
            if origin is None or entry.rule or not _is_an_answer(response):
                continue
            request = _request_in(entry.request, origin)
            keys, is_write = (
                [*likenesses(request), _loosely(request, lambda _: True)],
                _writes(request),
            )
            turn += is_write
            if response.content.is_whole:
                reply = replace(_reply_in(response), turn=turn, is_write=is_write)
                for key in set(keys):
                    self._kept[key].append(reply)
            else:
                self._cut.update(keys)

    def __bool__(self) -> bool:
        return any(each.body for replies in self._kept.values() for each in replies)

    def reply_to(self, request: Request, position: Position) -> Kept | None:
        """In the recorded order. A failure counts only alone: a try may have lacked a sign-in."""
        keys = [*_keys_to_try(request), _loosely(request, lambda e: e.encode() not in self._bodies)]
        if (key := next((each for each in keys if each in self._kept), None)) is None:
            return None
        replies = [each for each in self._kept[key] if each.status < 400] or self._kept[key]
        if replies[0].is_write:
            reply = next((each for each in replies if each.turn > position.turn), replies[-1])
            position.turn = max(position.turn, reply.turn)
            position.reads.clear()
            return reply
        now = [each for each in replies if each.turn == position.turn]
        earlier = [each for each in replies if each.turn < position.turn]
        position.reads[key] += 1
        return (now[: position.reads[key]] or earlier or replies[:1])[-1]

    @cached_property
    def _bodies(self) -> bytes:
        return b"".join({each.body for replies in self._kept.values() for each in replies})

    def lacks_the_body_for(self, request: Request) -> bool:
        return not self._cut.isdisjoint(_keys_to_try(request))


@cache
def read_replay(path: Path) -> Replay:
    if replay := Replay(path.name, read_entries(path)):
        return replay
    raise Z1Error(Code.INVALID_FILE, f"{path} holds no reply's whole body", SAVE_AGAIN)


def _request_in(given: HarRequest, origin: Origin) -> Request:
    url = urlsplit(given.url)
    address = Address.of(given.method.upper(), origin, f"{url.path}?{url.query}")
    return Request(address, {}, given.post_data.body)


def _is_an_answer(response: HarResponse) -> bool:
    return 200 <= response.status < 600 and bool(response.status != 304 or response.content.text)


def _reply_in(response: HarResponse) -> Kept:
    content = response.content
    headers = [
        (each.name, each.value)
        for each in response.headers
        if each.name
        and not _OF_ONE_TRANSFER.fullmatch(each.name.lower())
        and REDACTED not in each.value
    ]
    if content.mime_type and all(name.lower() != "content-type" for name, _ in headers):
        headers.append(("Content-Type", content.mime_type))
    return Kept(200 if response.status == 304 else response.status, headers, content.body)


def _keys_to_try(request: Request) -> list[Hashable]:
    """Z1's own files lack the tokens in a path."""
    masked = replace(request.address, segments=redact_segments(request.address.segments))
    others = [] if masked == request.address else likenesses(replace(request, address=masked))
    return likenesses(request) + others


def _writes(request: Request) -> bool:
    if request.is_graphql:
        return any("mutation" in str(each.get("query")) for each in request.graphql_calls)
    return request.address.method not in ("GET", "HEAD", "OPTIONS")


def _loosely(request: Request, is_made_by_the_page: Callable[[str], bool]) -> Hashable:
    """With no date, and no random id. One that a reply has named is a record's, and stays."""
    address = request.address
    segments = tuple(_A_DATE.sub("", each) for each in address.segments)
    query = (
        (
            name,
            ""
            if _RANDOM_ID.fullmatch(value) and is_made_by_the_page(value)
            else _A_DATE.sub("", value),
        )
        for name, value in sorted(query_pairs(address.query))
    )
    general = replace(address, segments=segments, query=urlencode(list(query)))
    return "loosely", likenesses(replace(request, address=general))[-1]
