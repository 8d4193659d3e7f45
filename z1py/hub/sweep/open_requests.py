"""Tells when a visit has no request left that is worth waiting for."""

from itertools import filterfalse

from z1py.core.captures import Capture
from z1py.core.joining import PageRequest
from z1py.core.sweep.endpoints import Endpoint
from z1py.hub.context import Context
from z1py.hub.notices import BROWSER_CONNECTIONS
from z1py.hub.tabs import Tab


class OpenRequests:
    def __init__(self, context: Context, tab: Tab) -> None:
        self.unanswered: list[Capture] = []  # What kept the current visit from coming to rest.
        self.cursor = 0  # The newest capture from before this visit.
        self._context = context
        self._tab = tab
        self._endless: set[Endpoint] = set()  # Long polls.
        self._overdue: list[Capture | PageRequest] = []  # Also those that never left the browser.

    def begin_visit(self) -> None:
        self.cursor = self._context.captures.cursor
        self.unanswered, self._overdue = [], []

    def accept_overdue_as_endless(self) -> None:
        self._endless.update(Endpoint.of(request.address) for request in self._overdue)
        self.unanswered, self._overdue = [], []

    async def await_quiet(self, seconds: float) -> None:
        if not await self._context.pulse.until(self.is_quiet, seconds):
            self.unanswered = self._under_way()
            waiting = filterfalse(self._has_come_to_rest, self.of_the_page())
            self._overdue = [*self.unanswered, *waiting]

    def is_quiet(self) -> bool:
        return not self._under_way() and all(map(self._has_come_to_rest, self.of_the_page()))

    def fill_the_connections(self) -> bool:
        return len(self._stalled()) >= BROWSER_CONNECTIONS

    def of_the_page(self) -> list[PageRequest]:
        return [each for document in self._tab.documents for each in document.requests.since(0)]

    def count_pages(self) -> int:
        """Those that the browser has asked for in this visit, frames aside."""
        captures = self._context.captures.all(self.cursor)
        return sum(each.request.header(b"sec-fetch-dest") == "document" for each in captures)

    def activity(self) -> tuple[int, int]:
        return self._context.captures.cursor, len(self.of_the_page())

    def _under_way(self) -> list[Capture]:
        return [
            capture
            for capture in self._context.captures.open.values()
            if capture.id > self.cursor
            and capture.tab in (None, self._tab.id)
            and not capture.stalled
            and capture.kind not in ("websocket", "events")
            and Endpoint.of(capture.address) not in self._endless
        ]

    def _has_come_to_rest(self, request: PageRequest) -> bool:
        if request.answered or Endpoint.of(request.address) in self._endless:
            return True
        if request.capture:
            return request.capture.stalled is not None
        # The browser keeps it back: behind an identical GET, or for want of a connection.
        is_twin = any(capture.target == request.target for capture in self._stalled())
        return is_twin or self.fill_the_connections()

    def _stalled(self) -> list[Capture]:
        return [capture for capture in self._context.captures.open.values() if capture.stalled]
