"""Loads the page once for each state, and lets it come to rest.

An app's retries wait on timers, often for many seconds. The visitor fires pending timers early,
in the order in which they are due, whenever the page has nothing else to do.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from itertools import filterfalse

from z1py.contract.dom import Click
from z1py.contract.effects import Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.navigation import AwaitLoad
from z1py.contract.sweep import EndSweep, GuardWrites, Look, PrepareVisit, State, Sweep, Timer, View
from z1py.core.captures import Capture
from z1py.core.destinations import destination
from z1py.core.joining import PageRequest
from z1py.core.sweep.endpoints import Endpoint
from z1py.core.sweep.traffic import SweepTraffic
from z1py.core.sweep.verdicts import Visit
from z1py.hub.document import Document
from z1py.hub.effects import LOAD_SECONDS
from z1py.hub.handlers import dom, going
from z1py.hub.invocation import Invocation, document_of
from z1py.hub.notices import BROWSER_CONNECTIONS
from z1py.hub.tabs import RETURN_SECONDS, Tab

SHORT_TIMERS_MS = 1500  # Debounces, and spinners that come late or stay a while.
LONG_TIMERS_MS = 45_000  # Retries with backoff.
LATE_START_SECONDS = 3  # For work that nothing announces, such as compiling a large module.
GRACE_SECONDS = 0.15  # Likewise after the reply, such as a slow render.
MAX_FIRINGS = 16
MAX_IDLE_FIRINGS = 2  # Of one kind of timer that sends nothing: a clock would go on for ever.
MAX_POLLS = 2  # Of one kind of timer, while nothing has failed that it could be retrying.
MAX_LOOKS = 20  # A page that polls quickly is never still for long.


class Visitor:
    def __init__(self, call: Invocation, tab: Tab, asked: Sweep, traffic: SweepTraffic) -> None:
        self.tab = tab
        self.shown_url = tab.url
        self._url: str | None = None  # Unredacted, so never shown.
        self.unanswered: list[Capture] = []  # What kept the current visit from coming to rest.
        self._call = call
        self._context = call.context
        self._asked = asked
        self._traffic = traffic
        self._endless: set[Endpoint] = set()  # Long polls.
        self._overdue: list[Capture | PageRequest] = []  # Also those that never left the browser.
        self._arrived: Document | None = None  # The first of this visit; it may redirect.
        self._loaded: Document | None = None
        self._dialogs: list[str] = []
        self._deadline = self._looked_at = 0.0
        self._capture_cursor = self._console_cursor = 0

    async def load(self, subject: Endpoint | None, state: State | None) -> Visit:
        """Reloads, and runs the page's short timers."""
        await self._leave()
        self._traffic.begin_visit(subject, state)
        self._capture_cursor = self._context.captures.cursor
        self._dialogs, self.unanswered, self._overdue = [], [], []
        self._arrived = None
        arrival = asyncio.create_task(self._note_arrival(self.tab.document))
        try:
            if self.tab.document:
                await going.reload(self._call, self.tab)
            else:  # The last state led it out of the app.
                path = destination(
                    self._url or "/", self._context.own, self._context.settings.target
                )
                await going.go_to(self._call, self.tab, path)
        finally:
            arrival.cancel()
        self._traffic.abort_held(up_to=self._capture_cursor)  # Beacons outlive their page.
        self._loaded = self.tab.document
        return await self._settle()

    async def trigger(self, selector: str) -> Visit:
        if not self._asked.allow_writes:
            await document_of(self.tab).ask(GuardWrites())
        self._traffic.begin_trigger()
        effects = await dom.handle(self._call.aside(), Click(selector=selector))
        assert isinstance(effects, Effects)
        self._dialogs = effects.dialogs
        return await self._settle()

    async def go_on(self, visit: Visit, *, retrying: bool) -> AsyncIterator[View]:
        """Runs the long timers too, and gives each view that they lead to."""
        async for view in self._fire_timers(visit, LONG_TIMERS_MS, retrying=retrying):
            yield view

    async def look_again(self, visit: Visit) -> bool:
        """Gives the page a moment more. True if it has set new timers, whose short ones now ran."""
        known = {timer.kind for view in visit.views for timer in view.timers}
        await asyncio.sleep(self._looked_at + GRACE_SECONDS - time.monotonic())
        visit.settled = await self._look(visit)
        if all(timer.kind in known for timer in visit.settled.timers):
            return False
        await self._run_short_timers(visit)
        return True

    def accept_as_healthy(self) -> None:
        """What the healthy page leaves open or never reports, later visits need not wait for."""
        self._traffic.note_unreported(self._reported())
        self._endless.update(Endpoint.of(request.address) for request in self._overdue)
        self.unanswered, self._overdue = [], []

    async def finish(self) -> None:
        await document_of(self.tab).ask(EndSweep())

    async def _leave(self) -> None:
        if document := self.tab.document:
            if not self._asked.allow_writes and self._traffic.is_disturbed:
                await document.ask(GuardWrites(everything=True))
            self._url = (await document.ask(PrepareVisit(url=self._url))).url
        if len(self._stalled()) >= BROWSER_CONNECTIONS:
            self._traffic.abort_held()  # Or the reload would find no connection.

    async def _note_arrival(self, left: Document | None) -> None:
        """The errors of a page that is being torn down belong to no state."""
        await self._context.pulse.until(lambda: self.tab.has_moved_on_from(left), LOAD_SECONDS)
        self._arrived, self._console_cursor = self.tab.document, self._context.console.cursor

    async def _settle(self) -> Visit:
        visit = await self._come_to_rest()
        if self._has_started():
            return visit
        await self._context.pulse.until(self._has_started, LATE_START_SECONDS)
        return await self._come_to_rest()

    def _has_started(self) -> bool:
        return self._traffic.has_started(self._reported())

    def _reported(self) -> set[Capture]:
        """The captures that this visit's documents have named as their own."""
        first = self._arrived.requests.since(0) if self._arrived else []
        requests = (*first, *self._page_requests())
        return {hop for each in requests for hop in (each.first_hop, each.capture) if hop}

    async def _come_to_rest(self) -> Visit:
        self._deadline = time.monotonic() + self._asked.timeout_ms / 1000
        visit = Visit()
        visit.settled = await self._look(visit)
        await self._run_short_timers(visit)
        return visit

    async def _run_short_timers(self, visit: Visit) -> None:
        async for view in self._fire_timers(visit, SHORT_TIMERS_MS, retrying=False):
            visit.settled = view

    async def _fire_timers(
        self, visit: Visit, horizon_ms: float, *, retrying: bool
    ) -> AsyncIterator[View]:
        fired: Counter[str] = Counter()
        idle: Counter[str] = Counter()

        def is_worth_firing(timer: Timer) -> bool:
            return (
                timer.due_in_ms <= horizon_ms
                and idle[timer.kind] < MAX_IDLE_FIRINGS
                and (retrying or fired[timer.kind] < MAX_POLLS)
            )

        while fired.total() < MAX_FIRINGS and time.monotonic() < self._deadline:
            timer = next(filter(is_worth_firing, visit.views[-1].timers), None)
            if timer is None:
                return
            sent_before = len(self._traffic.sightings)
            view = await self._look(visit, timer.id)
            fired[timer.kind] += 1
            idle[timer.kind] += len(self._traffic.sightings) == sent_before
            yield view

    async def _look(self, visit: Visit, fire: int | None = None) -> View:
        """Waits until no request is under way and the page has rendered."""
        for _ in range(MAX_LOOKS):
            if fire is None:
                await self._await_quiet()
            before = self._activity()
            view = await self._ask_for_view(fire)
            fire = None
            if view and (self.unanswered or (self._is_quiet() and self._activity() == before)):
                break
        if view is None:
            raise Z1Error(Code.NAVIGATED, "the page keeps navigating", "Sweep a page that stays.")
        self._looked_at = time.monotonic()
        view.dialogs += self._dialogs
        visit.views.append(view)
        entries = self._context.console.since(self._console_cursor)
        visit.errors = [entry for entry in entries if entry.uncaught and entry.tab == self.tab.id]
        return view

    async def _ask_for_view(self, fire: int | None) -> View | None:
        """None if the page moved on meanwhile, as one that redirects to /login does."""
        await self._context.pulse.until(lambda: self.tab.document, RETURN_SECONDS)
        document = document_of(self.tab)
        try:
            if document is not self._loaded:
                await document.ask(AwaitLoad())
                self._loaded, fire = document, None
            return await document.ask(Look(fire=fire))
        except Z1Error as error:
            if error.code != Code.NAVIGATED:
                raise
            return None

    async def _await_quiet(self) -> None:
        if not await self._context.pulse.until(self._is_quiet, self._deadline - time.monotonic()):
            self.unanswered = self._under_way()
            waiting = filterfalse(self._has_come_to_rest, self._page_requests())
            self._overdue = [*self.unanswered, *waiting]

    def _is_quiet(self) -> bool:
        return not self._under_way() and all(map(self._has_come_to_rest, self._page_requests()))

    def _under_way(self) -> list[Capture]:
        return [
            capture
            for capture in self._context.captures.open.values()
            if capture.id > self._capture_cursor
            and capture.tab in (None, self.tab.id)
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
        stalled = self._stalled()
        return len(stalled) >= BROWSER_CONNECTIONS or any(
            c.target == request.target for c in stalled
        )

    def _stalled(self) -> list[Capture]:
        return [capture for capture in self._context.captures.open.values() if capture.stalled]

    def _page_requests(self) -> list[PageRequest]:
        return [each for document in self.tab.documents for each in document.requests.since(0)]

    def _activity(self) -> tuple[int, int]:
        return self._context.captures.cursor, len(self._page_requests())
