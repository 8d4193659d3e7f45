"""The account of what has left the lanes other than plain reads, and of what has not."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import parse_qsl

from z1py.contract.coverage import Crossing, flag_for
from z1py.core.rules.conditions import Request
from z1py.core.secrets.redaction import redact_text
from z1py.sweep.effects import Effect
from z1py.sweep.endpoints import RecordIds

MAX_ENTRIES = 2000
MAX_NAMED_PARAMETERS = 3


class Ledger:
    def __init__(self) -> None:
        self._sent: dict[str, Crossing] = {}
        self._kept_back: dict[str, Crossing] = {}

    @property
    def sent(self) -> list[Crossing]:
        return _in_order(self._sent.values())

    @property
    def kept_back(self) -> list[Crossing]:
        return _in_order(self._kept_back.values())

    def note_sent(self, match: str, effect: Effect, page: str) -> None:
        if effect.reason:
            reason = "you allowed it" if effect.is_write else effect.reason
            _add(self._sent, Crossing(request=match, kind=effect.kind, reason=reason, page=page))

    def note_kept_back(self, match: str, effect: Effect, page: str) -> None:
        reason, allow = redact_text(effect.reason or ""), flag_for("allow-write", match)
        entry = Crossing(request=match, kind="write", reason=reason, page=page, allow=allow)
        _add(self._kept_back, entry)


def match_for(request: Request, ids: RecordIds) -> str:
    """The parameters of a GET may be all that tells it from a read."""
    address, endpoint = request.address, ids.asked_for(request)
    if address.method == "GET" and not endpoint.operation:
        names = [name for name, _ in parse_qsl(address.query, keep_blank_values=True)]
        query = frozenset((name, "") for name in names[:MAX_NAMED_PARAMETERS])
        endpoint = replace(endpoint, pattern=replace(endpoint.pattern, query=query))
    return endpoint.label(None if address.origin.is_loopback else address.origin)


def _add(entries: dict[str, Crossing], entry: Crossing) -> None:
    if known := entries.get(entry.request):
        known.count += 1
    elif len(entries) < MAX_ENTRIES:
        entries[entry.request] = entry


def _in_order(entries: Iterable[Crossing]) -> list[Crossing]:
    return sorted(entries, key=lambda each: each.request)
