"""Tells when a visit has no request left that is worth waiting for."""

from itertools import filterfalse

from z1py.core.rules.matching import Address
from z1py.core.traffic.captures import Capture
from z1py.core.traffic.joining import PageRequest
from z1py.page.rest import holding_connections, is_at_rest, stays_open
from z1py.sweep.evidence.visit import FailedCode
from z1py.sweep.lanes.lane import Lane
from z1py.sweep.traffic.recording import Recording


class OpenRequests:
    def __init__(self, lane: Lane, recording: Recording) -> None:
        self._hub = lane.hub
        self._tab = lane.tab
        self._recording = recording
        self._cursor = lane.hub.captures.cursor  # The newest capture from before this visit.
        self._for_workers = 0

    def give_up(self) -> Capture | PageRequest:
        """Gives one of those that are still open. None of them is waited for again."""
        waiting = filterfalse(self._has_come_to_rest, self._of_the_page())
        overdue: list[Capture | PageRequest] = [*self._under_way(), *waiting]
        self._recording.endless.update(_path_of(each.address) for each in overdue)
        return overdue[0]

    def is_quiet(self) -> bool:
        return not self._under_way() and all(map(self._has_come_to_rest, self._of_the_page()))

    def activity(self) -> tuple[int, int]:
        return self._hub.captures.cursor, len(self._of_the_page())

    def captures(self) -> list[Capture]:
        return self._hub.captures.all(self._cursor)

    def failed_code(self) -> list[FailedCode]:
        """Of the last document: Vite fails a page's modules while it bundles, and then reloads."""
        captures = self.captures()
        begun = max((each.id for each in captures if each.destination == "document"), default=0)
        return [
            FailedCode(
                path=each.target.partition("?")[0],
                status=each.status,
                is_module=each.request.header(b"sec-fetch-mode") == "cors",
            )
            for each in captures
            if each.id > begun and each.destination == "script"
            if each.status and each.status >= 400 and each.origin.is_loopback
        ]

    def has_open_call(self) -> bool:
        return any(each.kind in ("api", "events") and not each.stalled for each in self._open())

    def has_endless_reply(self) -> bool:
        return any(each.status and each.kind in ("api", "events") for each in self._open())

    def has_answered_a_worker(self) -> bool:
        """Since this was last asked. No page tells of a worker's calls."""
        calls = (each for each in self.captures() if each.kind == "api" and each.side == "browser")
        known, self._for_workers = self._for_workers, sum(not (e.tab or e.pending) for e in calls)
        return self._for_workers > known

    def waits_for_the_page(self) -> bool:
        """A mock that a service worker asks, as MSW's does, may wait on the page's own timers."""
        under_way = self._under_way()
        return bool(under_way) and all(each.intercepted for each in under_way)

    def latest(self) -> str:
        """For the debug log."""
        return ", ".join(
            f"{e.method} {e.target} {e.error or e.status}" for e in self.captures()[-8:]
        )

    def _of_the_page(self) -> list[PageRequest]:
        return [each for document in self._tab.documents for each in document.requests.since(0)]

    def _open(self) -> list[Capture]:
        """What only the page has witnessed is counted among the page's own."""
        opened = self._hub.captures.open.values()
        return [each for each in opened if each.id > self._cursor and not each.witnessed]

    def _under_way(self) -> list[Capture]:
        return [
            each
            for each in self._open()
            if not stays_open(each) and _path_of(each.address) not in self._recording.endless
        ]

    def _has_come_to_rest(self, request: PageRequest) -> bool:
        is_endless = _path_of(request.address) in self._recording.endless
        return is_endless or is_at_rest(request, holding_connections(self._open()))


def _path_of(address: Address) -> tuple[str, ...]:
    return address.method, *address.segments
