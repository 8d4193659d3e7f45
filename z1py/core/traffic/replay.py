"""The replies of a HAR file, Z1's or a browser's, by the request that each was for."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from z1py.contract.errors import Code, Z1Error
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.secrets.redaction import REDACTED, redact_segments
from z1py.core.traffic.har_file import SAVE_AGAIN, Entry, HarRequest, HarResponse, read_entries
from z1py.core.traffic.likeness import likenesses

_OF_ONE_TRANSFER = re.compile(
    r":.*|content-(length|encoding)|transfer-encoding|connection|keep-alive|access-control-.*"
    r"|server-timing|etag|last-modified|cache-control|date"
)


@dataclass(frozen=True)
class Kept:
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Replay:
    def __init__(self, name: str, entries: list[Entry]) -> None:
        self.name = name
        self._kept: dict[Hashable, list[Kept]] = defaultdict(list)
        self._cut: set[Hashable] = set()
        for entry in entries:
            origin, response = Origin.of(entry.request.url), entry.response
            if origin is None or entry.rule or not _is_an_answer(response):
                continue
            keys = likenesses(_request_in(entry.request, origin))
            if response.content.is_whole:
                reply = _reply_in(response)
                for key in keys:
                    self._kept[key].append(reply)
            else:
                self._cut.update(keys)

    def __bool__(self) -> bool:
        return any(each.body for replies in self._kept.values() for each in replies)

    def reply_to(self, request: Request) -> Kept | None:
        """The last good one: an earlier try may have lacked a sign-in."""
        replies = next(filter(None, map(self._kept.get, _keys_to_try(request))), [])
        good = (each for each in reversed(replies) if each.status < 400)
        return next(good, replies[-1] if replies else None)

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
