"""The calls of one visit, and whether its retries have become a storm."""

import time
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from z1py.core.rules.conditions import Request
from z1py.sweep.evidence.visit import Sent
from z1py.sweep.protocols import operations_of
from z1py.sweep.safety.sessions import ends_the_session

MAX_CALLS = 2000
MAX_BODY_LENGTH = 64 * 1024
BRISK_SECONDS = 2.5  # A retry that keeps this pace for ever is no backoff and no polling.
NO_PAUSE_SECONDS = 0.1
_LAST_PAUSES = 9


@dataclass(frozen=True)
class StormLimit:
    requests: int  # No app that bounds its retries sends as many.
    pause: float
    at_once: int  # The healthy page sends so many, and each has retries of its own.

    @classmethod
    def beside(cls, healthy: list[Sent]) -> "StormLimit":
        """From the healthy page's calls of the endpoint. One that polls may keep its pace."""
        polls = any(each.is_late for each in healthy) or _repeats(healthy)
        count = max(1, len(healthy))
        pause, at_once = (NO_PAUSE_SECONDS, 1) if polls else (BRISK_SECONDS, count)
        return cls(21 + 15 * count, pause, at_once)


def _repeats(calls: list[Sent]) -> bool:
    """React's StrictMode sends two, and a focus or a mount may add one."""
    exactly = [(each.name, each.query, each.body) for each in calls]
    return any(exactly.count(each) > 3 for each in exactly[:20])


class SentLog:
    def __init__(self) -> None:
        self.calls: list[Sent] = []
        self.count = self.times_forced = 0
        self.is_late = False
        self._skipped = 0.0
        self._forced_at: list[float] = []

    def skip(self, seconds: float) -> None:
        """A timer has been fired this much early."""
        self._skipped += max(0, seconds)

    def add(self, request: Request, step: int, *, is_write: bool) -> None:
        self.count += 1
        if len(self.calls) < MAX_CALLS:
            sent = describe(request, step, self._now(), is_write=is_write, is_late=self.is_late)
            self.calls.append(sent)

    def add_forced(self) -> None:
        self.times_forced += 1
        self._forced_at.append(self._now())

    def begin_document(self) -> None:
        """A page that keeps reloading is another fault."""
        self._forced_at.clear()

    @property
    def tries(self) -> int:
        return len(self._forced_at)

    def brisk_pause(self, limit: StormLimit) -> float | None:
        """The usual pause between the latest forced requests, if it is too short."""
        rounds = self._forced_at[:: -limit.at_once][: _LAST_PAUSES + 1]
        pauses = [later - earlier for later, earlier in pairwise(rounds)]
        return median(pauses) if pauses and median(pauses) < limit.pause else None

    def _now(self) -> float:
        return time.monotonic() + self._skipped


def describe(
    request: Request, step: int, at: float = 0, *, is_write: bool, is_late: bool = False
) -> Sent:
    address, headers = request.address, request.headers
    keys = (value for name, value in headers.items() if "idempoten" in name.lower())
    return Sent(
        method=address.method,
        segments=list(address.segments),
        query=address.query,
        operation=next(iter(operations_of(request)), None),
        step=step,
        at=at,
        is_write=is_write,
        ends_session=ends_the_session(request),
        is_late=is_late,
        body=(request.body or b"")[:MAX_BODY_LENGTH].decode(errors="replace") if is_write else "",
        idempotency_key=next(keys, None),
        credential_length=len(headers.get("authorization", "")),
    )
