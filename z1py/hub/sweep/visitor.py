"""Loads the page once for each state, and lets it come to rest.

An app's retries wait on timers, often for many seconds. The visitor fires pending timers early,
in the order in which they are due, whenever the page has nothing else to do.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

from z1py.contract.dom import Click
from z1py.contract.effects import Effects
from z1py.contract.errors import Code, Z1Error
from z1py.contract.navigation import AwaitLoad
from z1py.contract.sweep import EndSweep, GuardWrites, Look, PrepareVisit, State, Sweep, Timer, View
from z1py.core.captures import Capture
from z1py.core.destinations import destination
from z1py.core.sweep.endpoints import Endpoint
from z1py.core.sweep.traffic import SweepTraffic
from z1py.core.sweep.verdicts import Visit
from z1py.hub.document import Document
from z1py.hub.effects import LOAD_SECONDS
from z1py.hub.handlers import dom, going
from z1py.hub.invocation import Invocation, document_of
from z1py.hub.sweep.open_requests import OpenRequests
from z1py.hub.tabs import RETURN_SECONDS, Tab

SHORT_TIMERS_MS = 1500  # Debounces, and spinners that come late or stay a while.
LONG_TIMERS_MS = 45_000  # Retries with backoff.
LATE_START_SECONDS = 3  # For work that nothing announces, such as compiling a large module.
GRACE_SECONDS = 0.15  # Likewise after the reply, such as a slow render.
MAX_FIRINGS = 16
MAX_IDLE_FIRINGS = 2  # Of one kind of timer that sends nothing: a clock would go on for ever.
MAX_POLLS = 2  # Of one kind of timer, while nothing has failed that it could be retrying.
MAX_MOVES = 5  # From one document to the next, with no timer between them.
MAX_LOOKS = 20  # A page that polls quickly is never still for long.


class Visitor:
    def __init__(self, call: Invocation, tab: Tab, asked: Sweep, traffic: SweepTraffic) -> None:
        self.tab = tab
        self.shown_url = tab.url
        self._url: str | None = None  # Unredacted, so never shown.
        self.requests = OpenRequests(call.context, tab)
        self._call = call
        self._context = call.context
        self._asked = asked
        self._traffic = traffic
        self._state: State | None = None
        self._healthy_load_stays = False  # Some pass through a sign-in site on every load.
        self._arrived: Document | None = None  # The first of this visit; it may redirect.
        self._loaded: Document | None = None
        self._dialogs: list[str] = []
        self._deadline = self._looked_at = self._loaded_at = 0.0
        self._console_cursor = self._moves = 0

    async def load(self, subject: Endpoint | None, state: State | None) -> Visit:
        """Reloads, and runs the page's short timers."""
        await self._leave(must_stay=state is not None and self._healthy_load_stays)
        self._traffic.begin_visit(subject, state)
        self.requests.begin_visit()
        self._state, self._arrived, self._dialogs, self._moves = state, None, [], 0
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
        self._traffic.abort_held(up_to=self.requests.cursor)  # Beacons outlive their page.
        self._loaded, self._loaded_at = self.tab.document, time.monotonic()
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

    def may_still_be_starting(self) -> bool:
        """Whether the visit has led to another page, which has yet to send a request."""
        document = self.tab.document
        is_unheard = document is not None and not document.requests.cursor
        patience_end = min(self._loaded_at + LATE_START_SECONDS, self._deadline)
        has_moved = self.tab.has_moved_on_from(self._arrived)
        return has_moved and is_unheard and time.monotonic() < patience_end

    def accept_as_healthy(self) -> None:
        """What the healthy page leaves open or never reports, later visits need not wait for."""
        self._traffic.note_unreported(self.reported())
        self.requests.accept_overdue_as_endless()
        self._healthy_load_stays |= self.requests.count_pages() == 1

    async def finish(self) -> None:
        await document_of(self.tab).ask(EndSweep())

    async def _leave(self, *, must_stay: bool) -> None:
        for _ in range(MAX_LOOKS):
            if not (document := self.tab.document):
                break
            with _unless_navigated():
                if not self._asked.allow_writes and self._traffic.is_disturbed:
                    await document.ask(GuardWrites(everything=True))
                prepared = await document.ask(PrepareVisit(url=self._url, must_stay=must_stay))
                self._url = prepared.url
                break
            await self._context.pulse.until(lambda: self.tab.document, RETURN_SECONDS)
        else:
            raise _keeps_navigating()
        if self.requests.fill_the_connections():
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
        return self._traffic.has_started(self.reported())

    def reported(self) -> set[Capture]:
        """The captures that this visit's documents have named as their own."""
        first = self._arrived.requests.since(0) if self._arrived else []
        requests = (*first, *self.requests.of_the_page())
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
        requests = self.requests
        if fire is not None:
            self._moves = 0  # A page may say that it will reload in a while.
        for _ in range(MAX_LOOKS):
            if fire is None:
                await requests.await_quiet(self._deadline - time.monotonic())
            before = requests.activity()
            view = await self._ask_for_view(fire)
            fire = None
            if self._moves >= MAX_MOVES:
                self._traffic.stop_forcing()  # Or the page could be neither seen nor left.
            is_still = requests.is_quiet() and requests.activity() == before
            if view and (requests.unanswered or is_still):
                break
        if view is None:
            raise _keeps_navigating()
        self._looked_at = time.monotonic()
        view.dialogs += self._dialogs
        visit.views.append(view)
        visit.kept_navigating = self._traffic.has_stopped_forcing
        entries = self._context.console.since(self._console_cursor)
        visit.errors = [entry for entry in entries if entry.uncaught and entry.tab == self.tab.id]
        return view

    async def _ask_for_view(self, fire: int | None) -> View | None:
        """None if the page is moving on, as one that redirects to /login does."""
        document = await self._document()
        with _unless_navigated():
            if document is not self._loaded:
                self._moves += 1
                await document.ask(AwaitLoad())
                self._loaded, self._loaded_at, fire = document, time.monotonic(), None
            view = await document.ask(Look(fire=fire))
            if not view.is_leaving:
                return view
            await self._context.pulse.until(lambda: not document.connected, RETURN_SECONDS)
        return None

    async def _document(self) -> Document:
        await self._context.pulse.until(lambda: self.tab.document, RETURN_SECONDS)
        if self._state and not self.tab.document:
            cause = f"tab {self.tab.id} was closed, or left the app, in the state `{self._state}`"
            remedy = "If it left, bring it back and pass `states` without that one."
            raise Z1Error(Code.NO_TAB, cause, remedy)
        return document_of(self.tab)


@contextmanager
def _unless_navigated() -> Iterator[None]:
    try:
        yield
    except Z1Error as error:
        if error.code != Code.NAVIGATED:
            raise


def _keeps_navigating() -> Z1Error:
    return Z1Error(Code.NAVIGATED, "the page keeps navigating", "Sweep a page that stays.")
