"""The calls of one visit."""

from collections import Counter
from collections.abc import Hashable

from z1py.core.rules.conditions import Request
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.protocols import operations_of
from z1py.sweep.safety.sessions import ends_the_session

MAX_CALLS = 2000
MAX_BODY_LENGTH = 64 * 1024
_MOST_OF_THE_SAME = 120  # In one step. No poll gets so many turns.


class SentLog:
    def __init__(self) -> None:
        self.calls: list[Sent] = []
        self.flood: Sent | None = None  # The call that the page sends without end.
        self.most_repeats = 0  # Of one call, until they make a flood.
        self._same: Counter[Hashable] = Counter()
        self._now = 0.0
        self._unstamped: list[Sent] = []

    def add(self, sent: Sent) -> None:
        sent.at = self._now
        if len(self.calls) < MAX_CALLS:
            self.calls.append(sent)
            self._unstamped.append(sent)

    def is_one_too_many(self, sent: Sent) -> bool:
        self._same[same := (sent.step, sent.name, sent.query, sent.body)] += 1
        is_too_many = self._same[same] > _MOST_OF_THE_SAME
        self.most_repeats = min(max(self.most_repeats, self._same[same]), _MOST_OF_THE_SAME)
        self.flood = self.flood or (sent if is_too_many else None)
        return is_too_many

    def stamp(self, seconds: float) -> None:
        """The page's clock stops at a request, so this is also the time of those since the last."""
        self._now = seconds
        while self._unstamped:
            self._unstamped.pop().at = seconds


def describe(request: Request, step: int, *, is_write: bool) -> Sent:
    address, headers = request.address, request.headers
    keys = (value for name, value in headers.items() if "idempoten" in name.lower())
    return Sent(
        method=address.method,
        segments=list(address.segments),
        query=address.query,
        operation=next(iter(operations_of(request)), None),
        step=step,
        is_write=is_write,
        ends_session=ends_the_session(request),
        body=(request.body or b"")[:MAX_BODY_LENGTH].decode(errors="replace") if is_write else "",
        idempotency_key=next(keys, None),
        credential_length=len(headers.get("authorization", "")),
    )
