"""JSON over plain HTTP, which is what any other request is taken for."""

import re
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl

from z1py.core.rules.conditions import Request
from z1py.sweep.protocols import Protocol, Read
from z1py.sweep.records import MAX_RECORDS, NEW_NUMBER, Record, new_id, records_in, topics_of

_MULTIPART_FIELD = re.compile(r'\bname="([^"]+)"\r\n\r\n(.*?)\r\n--', re.DOTALL)


class Rest(Protocol):
    rank = 100
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return True

    def success(self, request: Request, reads: list[Read]) -> Any:
        sent = fields_of(request)
        return sent if isinstance(sent, list) else record_for(request, sent, reads)


def fields_of(request: Request) -> Any:
    if isinstance(request.json, dict | list):
        return request.json
    text = (request.body or b"").decode(errors="replace")
    is_multipart = request.headers.get("content-type", "").startswith("multipart/")
    return dict(_MULTIPART_FIELD.findall(text) if is_multipart else parse_qsl(text))


def record_for(request: Request, sent: Record, reads: list[Read]) -> Record:
    """The record at the top, and again under each name that APIs are known to put it."""
    topics = topics_of(request.address.segments)
    names = {"data", *topics}
    if len(sent) == 1 and isinstance(inner := next(iter(sent.values())), dict):
        names, sent = names | sent.keys(), inner
    template = _template(request, sent, reads)
    record = template | sent
    known = str(template.get("id")) in request.address.segments or "id" in sent
    if request.address.method == "POST" and not known:
        record |= {key: new_id(template.get(key)) for key in ("id", "_id") if key in template}
    record.setdefault("id", NEW_NUMBER)
    return {"ok": True, "success": True} | dict.fromkeys(sorted(names), record) | record


def _template(request: Request, sent: Record, reads: list[Read]) -> Record:
    """The record that the write is about, or one of its kind."""
    segments = request.address.segments
    topics = topics_of(segments)

    def likeness(candidate: tuple[Read, Record]) -> tuple[int, ...]:
        read, record = candidate
        is_related = bool(topics & topics_of(read.segments))
        is_the_one = any(str(record.get(key)) in segments for key in ("id", "_id", "slug"))
        is_record = not record.keys().isdisjoint(("id", "_id", "slug"))
        return is_related and is_the_one, len(sent.keys() & record.keys()), is_related, is_record

    candidates = [(r, each) for r in reads for each in islice(records_in([r.value]), MAX_RECORDS)]
    best = max(candidates, key=likeness, default=None)
    return best[1] if best and any(likeness(best)[:3]) else {}


PROTOCOL = Rest()
